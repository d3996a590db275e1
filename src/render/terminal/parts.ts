import { editName, editSummary } from '../../commands/report/phrases.ts';
import type { Edit } from '../../gate/edits.ts';
import type { Verdict } from '../../model/reason.ts';
import { clip, plain } from '../../text/strings.ts';
import { elided, wordDiff } from '../../text/word-diff.ts';
import { fit, pad, type Screen, table, widthOf, wrap } from '../layout.ts';
import type { NextStep } from '../next-steps.ts';
import { excerpt } from '../phrases.ts';

const BADGES = {
  green: 'bgGreen',
  red: 'bgRed',
  tradeoff: 'bgYellow',
  review: 'bgYellow',
  incomplete: 'bgMagenta',
  'no-baseline': 'bgCyan',
} as const satisfies Record<Verdict, string>;

export function badge(verdict: Verdict, { colors }: Screen): string {
  const word = verdict.toUpperCase();
  return colors.isColorSupported ? colors[BADGES[verdict]](colors.black(colors.bold(` ${word} `))) : word;
}

/** A heading over its lines; nothing if there are none. */
export function section(heading: string, lines: readonly string[], { colors }: Screen): string[] {
  return lines.length === 0 ? [] : ['', colors.bold(plain(heading)), ...lines];
}

/** A sentence that may hold users' text, wrapped under a mark. */
export function bullet(mark: string, text: string, screen: Screen, indent = '  '): string[] {
  return wrap(plain(text), screen, `${indent}  `, `${indent}${mark} `);
}

export function more(hidden: number, noun: string, { colors }: Screen, indent = '  '): string[] {
  const what = hidden === 1 ? noun.replace(/(?<=ss)es$|s$/, '') : noun;
  return hidden > 0 ? [colors.dim(`${indent}… ${hidden} more ${what} with --verbose`)] : [];
}

/** An edit with its word diff. The marks are git's, so that it reads without colour too. */
export function editLines(edit: Edit, screen: Screen, isWhole: boolean): string[] {
  const { colors } = screen;
  if (edit.kind === 'changed' || edit.kind === 'unknown') return wrap(plain(editSummary(edit)), screen, '    ', '  ');
  const segments = wordDiff(edit.before, edit.after);
  const diff = (isWhole ? segments : elided(segments, 20)).map(({ kind, text }) => {
    const shown = plain(isWhole ? text : clip(text, 120));
    return kind === 'same' ? shown : kind === 'added' ? colors.green(`{+${shown}+}`) : colors.red(`[-${shown}-]`);
  });
  const name = plain(edit.kind === 'reworded' ? editName(edit) : editSummary(edit));
  const lines = wrap(
    `${colors.cyan(name)}  ${diff.join('')}`,
    { ...screen, columns: screen.columns - 2 },
    '    ',
    '  ',
  );
  return isWhole || lines.length <= 2 ? lines : [lines[0]!, `${lines[1]}${colors.reset(' …')}`];
}

export function nextLines(steps: readonly NextStep[], screen: Screen): string[] {
  const rows = steps.map(({ command, purpose }) => [plain(command), screen.colors.dim(plain(`# ${purpose}`))]);
  const beside = table(rows, 'l');
  const fits = beside.every((line) => widthOf(line) <= screen.columns);
  const above = rows.flatMap(([command, purpose]) => [`  ${purpose}`, `  ${command}`]);
  return section('Next', fits ? beside : above, screen);
}

/** A table of cases, with each one's own text beside its row, or under it where there is no room. */
export function withTexts(rows: readonly string[][], texts: readonly string[], { columns, colors }: Screen): string[] {
  const lines = table(rows, 'l', '    ');
  const width = lines.reduce((widest, line) => Math.max(widest, widthOf(line)), 0);
  const room = columns - width - 2;
  return lines.flatMap((line, row) =>
    room >= 36
      ? [`${pad(line, width)}  ${colors.dim(fit(excerpt(texts[row]!), room))}`]
      : [line, `      ${colors.dim(fit(excerpt(texts[row]!), columns - 6))}`],
  );
}
