import { join } from 'node:path';
import type { Started } from '../commands/init.ts';
import { shownPath } from '../suite/problems.ts';
import { plain } from '../text/strings.ts';
import { type Screen, wrap } from './layout.ts';
import { nextCommand } from './next-command.ts';

/** What to do, then what to type. */
type Step = [advice: string, ...lines: string[]];

function exampleSteps(folder: string): Step[] {
  return [
    ['Compare the suite with its baseline. It runs on a built-in model, with no key:', nextCommand(folder, 'check')],
    [`Reword an option in ${join(folder, 'questions.json')}, and check again.`],
  ];
}

function starterSteps(folder: string, { written, sampleCase, hasCases, completion }: Started): Step[] {
  const steps: Step[] = [];
  if (written.includes('questions.json')) {
    steps.push([`Replace ${join(folder, 'questions.json')} with the questions that production sends.`]);
  }
  if (completion) {
    steps.push([`For completion in editors, put this first in ${join(folder, completion.file)}:`, completion.line]);
  }
  if (!hasCases) {
    steps.push(
      [`Put labelled cases in ${join(folder, 'cases.jsonl')}, one a line:`, sampleCase],
      [
        'Or take them from a spreadsheet, or from shadow logs:',
        nextCommand(folder, 'import', 'FILE'),
        nextCommand(folder, 'sample', 'LOG'),
      ],
    );
  }
  if (written.includes('jevreg.yaml')) {
    steps.push([`In ${join(folder, 'jevreg.yaml')}, set model to the version that production uses.`]);
  }
  const advice = 'With TYPESAFE_API_KEY set, read the figures, then make them the baseline:';
  return [...steps, [advice, nextCommand(folder, 'check'), nextCommand(folder, 'accept')]];
}

export function renderStarted(started: Started, screen: Screen): string[] {
  const { kind, written, kept } = started;
  const { bold, cyan, yellow } = screen.colors;
  const folder = shownPath(started.dir);
  const place = folder === '.' ? 'this folder' : plain(folder);
  const headline = `${kind === 'example' ? 'Wrote the example suite' : 'Started a suite'} in ${place}.`;
  const lines = [bold(written.length > 0 ? headline : `There is a suite in ${place} already.`)];
  if (written.length > 0) lines.push(...wrap(written.join(', '), screen, ' '.repeat(9), '  Wrote  '));
  if (kept.length > 0) lines.push(...wrap(`${kept.join(', ')} (already there)`, screen, ' '.repeat(9), '  Kept   '));
  if (kept.includes('CHANGELOG.md')) {
    const warning = '`jevreg accept` adds its entries to that CHANGELOG.md. To keep them apart, use another folder.';
    lines.push(...wrap(yellow(warning), screen, '  '));
  }
  lines.push('', bold('Next'));
  for (const [advice, ...typed] of kind === 'example' ? exampleSteps(folder) : starterSteps(folder, started)) {
    lines.push(...wrap(plain(advice), screen, '  '), ...typed.map((line) => `    ${cyan(plain(line))}`));
  }
  return lines;
}
