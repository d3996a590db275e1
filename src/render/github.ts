import type { Report } from '../commands/report/types.ts';
import type { Problem } from '../model/message.ts';
import { clip, plain } from '../text/strings.ts';
import { count } from '../text/words.ts';
import { caseRow, caseWords, exhibitsWith, firstShowing } from './case-rows.ts';
import { type Exhibit, exhibitsOf } from './phrases.ts';

/** GitHub shows this many of each level per step, and drops the rest in silence. */
const MOST_ANNOTATIONS = 10;

type Level = 'error' | 'warning' | 'notice';

/** Turns a path into the one that GitHub knows the file by. */
export type Locate = (path: string) => string;

function command(level: Level, message: string, properties: { title: string; file?: string; line?: number }): string {
  const escaped = (text: string, special: RegExp): string => plain(text).replace(special, encodeURIComponent);
  const pairs = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escaped(String(value), /[%:,]/g)}`);
  return `::${level} ${pairs.join(',')}::${escaped(clip(message, 2000), /%/g)}`;
}

/** The first of each list, then the second, so that one large class does not use up the annotations. */
function inTurns(lists: readonly Exhibit[][]): Exhibit[] {
  return lists
    .flatMap((list) => list.map((exhibit, turn) => ({ exhibit, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ exhibit }) => exhibit);
}

/** Workflow commands: the verdict, and the cases that went wrong on their lines of cases.jsonl. */
export function annotations(report: Report, passes: boolean, locate: Locate): string[] {
  const { verdict, summary, reasons, standing, notices, run } = report;
  const behindReasons = inTurns(reasons.map((reason) => exhibitsOf(report, reason)));
  const exhibits = [...behindReasons, ...exhibitsWith(report, 'broken')].filter(firstShowing());
  const shown = exhibits.slice(0, passes ? MOST_ANNOTATIONS : MOST_ANNOTATIONS - 1);
  const hidden = exhibits.length - shown.length;
  const message = [
    summary,
    standing?.text,
    hidden > 0 && `${count(hidden, 'more case')} went wrong than can be annotated; see the job summary.`,
    ...reasons.slice(0, 5).map(({ text }) => text),
    ...notices,
  ];
  const file = locate(run.casesFile);
  return [
    command(passes ? 'notice' : 'error', message.filter(Boolean).join(' '), { title: `jevreg: ${verdict}` }),
    ...shown.map((exhibit) =>
      command(passes ? 'warning' : 'error', `${caseRow(report, exhibit).sentence}: ${caseWords(exhibit, 300)}`, {
        file,
        line: exhibit.item.line,
        title: clip(`jevreg: case ${exhibit.item.id}`, 200),
      }),
    ),
  ];
}

export function problemAnnotations(problems: readonly Problem[], locate: Locate): string[] {
  return problems.slice(0, MOST_ANNOTATIONS).map(({ file, line, cause, fix = '' }) =>
    command('error', `${cause} ${fix}`.trimEnd(), {
      file: file && locate(file),
      line,
      title: 'jevreg could not run',
    }),
  );
}

/** The step's outputs, as lines of the file that GITHUB_OUTPUT names. */
export function stepOutputs({ verdict, model, baseline }: Report): string {
  const outputs = { verdict, model, 'baseline-model': baseline?.model };
  return Object.entries(outputs)
    .map(([name, value]) => `${name}=${plain(value ?? '')}\n`)
    .join('');
}
