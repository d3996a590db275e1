import type { Report } from '../commands/report/types.ts';
import { type Words, wordsIn } from '../messages/say.ts';
import type { Problem } from '../model/message.ts';
import { clip, plain } from '../text/strings.ts';
import { type CaseRow, firstShowing, rowMessage, rowsBehind, rowsWith } from './case-rows.ts';

/** GitHub shows this many of each level per step, and drops the rest in silence. */
const MOST_ANNOTATIONS = 10;

type AnnotationLevel = 'error' | 'warning' | 'notice';

/** Turns a path into the one that GitHub knows the file by. */
export type Locate = (path: string) => string;

function command(
  level: AnnotationLevel,
  message: string,
  properties: { title: string; file?: string; line?: number },
): string {
  const escaped = (text: string, special: RegExp): string => plain(text).replace(special, encodeURIComponent);
  const pairs = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escaped(String(value), /[%:,]/g)}`);
  return `::${level} ${pairs.join(',')}::${escaped(clip(message, 2000), /%/g)}`;
}

/** The first of each list, then the second, so that one large class does not use up the annotations. */
function inTurns(lists: readonly CaseRow[][]): CaseRow[] {
  return lists
    .flatMap((list) => list.map((row, turn) => ({ row, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ row }) => row);
}

/** Workflow commands: the verdict, and the cases that went wrong on their lines of cases.jsonl. */
export function annotations(report: Report, passes: boolean, locate: Locate): string[] {
  const { verdict, summary, reasons, standing, notices, run } = report;
  const words = wordsIn(report.language);
  const behindReasons = inTurns(reasons.map((reason) => rowsBehind(report, reason)));
  const rows = [...behindReasons, ...rowsWith(report, 'broken')].filter(firstShowing());
  const shown = rows.slice(0, passes ? MOST_ANNOTATIONS : MOST_ANNOTATIONS - 1);
  const sentences = [
    summary,
    ...(standing?.text ? [standing.text] : []),
    ...(rows.length > shown.length ? [words('github.moreCases', { n: rows.length - shown.length })] : []),
    ...reasons.slice(0, 5).map(({ text }) => text),
    ...notices,
  ];
  const file = locate(run.casesFile);
  return [
    command(passes ? 'notice' : 'error', words('phrase.sentences', { sentences }), { title: `jevreg: ${verdict}` }),
    ...shown.map((row) =>
      command(passes ? 'warning' : 'error', words.say(rowMessage(row, 300)), {
        file,
        line: row.item.line,
        title: clip(words('github.caseTitle', { id: row.item.id }), 200),
      }),
    ),
  ];
}

export function problemAnnotations(problems: readonly Problem[], words: Words, locate: Locate): string[] {
  const title = words('markdown.couldNotRun');
  return problems
    .slice(0, MOST_ANNOTATIONS)
    .map(({ file, line, cause, fix }) =>
      command('error', words('common.problem', { cause, fix }).trimEnd(), { file: file && locate(file), line, title }),
    );
}

/** The step's outputs, as lines of the file that GITHUB_OUTPUT names. */
export function stepOutputs({ verdict, model, baseline }: Report): string {
  const outputs = { verdict, model, 'baseline-model': baseline?.model };
  return Object.entries(outputs)
    .map(([name, value]) => `${name}=${plain(value ?? '')}\n`)
    .join('');
}
