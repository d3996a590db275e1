import type { SampleResult } from '../commands/sample.ts';
import { labelName } from '../model/question.ts';
import { describeProblem } from '../suite/problems.ts';
import { percent, thousands } from '../text/numbers.ts';
import { plain } from '../text/strings.ts';
import { count, some } from '../text/words.ts';
import { fit, type Screen, table, wrap } from './layout.ts';
import { maskingLine } from './masking.ts';
import { nextCommand } from './next-command.ts';

const MOST_SHOWN = 8;
const NAME = 30;

function reading(result: SampleResult, screen: Screen): string[] {
  const { logs, lines, calls, errors, failedAttempts, unreadable, unmatched } = result;
  const errorPart = errors > 0 ? `, ${thousands(errors)} with an error` : '';
  const attempts = failedAttempts > 0 ? `, and ${count(failedAttempts, 'failed attempt')}` : '';
  const said = wrap(
    `Read ${count(lines, 'line')} in ${count(logs.length, 'file')}: ${count(calls, 'call')}${errorPart}${attempts}.`,
    screen,
  );
  if (unreadable > 0) {
    const examples = logs.flatMap(({ file, examples }) => examples.map(({ line, cause }) => ({ file, line, cause })));
    said.push(
      screen.colors.yellow(`Passed over ${count(unreadable, 'torn or unreadable line')}:`),
      ...examples.slice(0, MOST_SHOWN).flatMap((example) => wrap(describeProblem(example), screen, '    ', '  ')),
    );
  }
  if (unmatched > 0) said.push(`${count(unmatched, 'id has', 'ids have')} an \`actual\` or an error but no call.`);
  return said;
}

function reconciliation({ questions, disagreements }: SampleResult, { colors }: Screen): string[] {
  const all = Object.entries(questions);
  if (all.every(([, { compared }]) => compared === 0)) {
    return ['No call has both an answer and an `actual`, so there is nothing to reconcile.'];
  }
  const rows = all.map(([id, { answered, compared, agreement }]) => [
    fit(id, NAME),
    thousands(answered),
    thousands(compared),
    percent(agreement),
  ]);
  const lines = [
    colors.bold('Jev against `actual`'),
    ...table([['question', 'answered', 'compared', 'agreement'], ...rows]),
  ];
  if (disagreements.length === 0) return lines;
  const kinds = disagreements.slice(0, MOST_SHOWN).map(({ question, actual, decision, n }) => {
    const { type } = questions[question]!;
    return [
      ...[question, labelName(type, actual), labelName(type, decision)].map((name) => fit(name, NAME)),
      thousands(n),
    ];
  });
  return [
    ...lines,
    '',
    colors.bold('Commonest disagreements'),
    ...table([['question', 'actual', 'Jev', 'calls'], ...kinds], 'lllr'),
  ];
}

function shortfalls({ mix, questions, known }: SampleResult): string[] {
  const short = (source: 'disagreement' | 'hard'): number => mix[source].places - mix[source].drawn;
  const hasActual = Object.values(questions).some(({ compared }) => compared > 0);
  const why = hasActual ? 'the logs have no more that are new' : 'the logs have no `actual` to disagree with';
  const filled = mix.shadow.drawn - mix.shadow.places;
  const empty = short('disagreement') + short('hard') - filled;
  return [
    short('disagreement') > 0 && `disagreement ran ${short('disagreement')} short: ${why}.`,
    short('hard') > 0 && `hard ran ${short('hard')} short: the logs have no more errors or near-ties that are new.`,
    filled < 0 && `shadow ran ${-filled} short.`,
    filled > 0 && `${count(filled, 'more shadow case')} filled the gap.`,
    empty > 0 &&
      `${count(empty, 'place stays', 'places stay')} empty: the logs have no more new states. A difference in spacing, case or digits does not count.`,
    known > 0 &&
      `Left out ${count(known, 'call')} that the set or the inbox already covers, or that a person discarded.`,
  ].filter((line) => line !== false);
}

function drawing(result: SampleResult, screen: Screen): string[] {
  const { mix, reasons, toInbox, toCases, seed, needed, questions } = result;
  const from = {
    shadow: `all traffic${reasons.rare > 0 ? `; ${reasons.rare} for rare classes, tagged \`rare\`` : ''}`,
    disagreement: 'spread over the kinds of disagreement',
    hard: `${count(reasons.error, 'error')}, ${count(reasons.nearTie, 'near-tie')}`,
    constructed: 'left open for you to write',
  };
  const rows = Object.entries(mix).map(([source, { drawn, places }]) => [
    source,
    `${thousands(drawn)} of ${thousands(places)}`,
    from[source as keyof typeof from],
  ]);
  const classes = needed.map(
    ({ question, label, n }) => `${question}: ${labelName(questions[question]!.type, label)} (${n})`,
  );
  const advice =
    mix.constructed.places > 0
      ? [`Write the constructed cases for the classes with the fewest: ${some(classes, 10)}.`]
      : [];
  return [
    screen.colors.bold(`Drew ${count(toInbox + toCases, 'case')} with seed ${seed}`),
    ...table(rows, 'lrl'),
    ...[...shortfalls(result), ...advice].flatMap((line) => wrap(plain(line), screen)),
  ];
}

function closing({ dryRun, toInbox, toCases, masked }: SampleResult, screen: Screen, folder: string): string[] {
  if (toInbox + toCases === 0) return ['Nothing was written.'];
  const lines = wrap(maskingLine(masked), screen);
  if (dryRun) return [...lines, 'Nothing was written, because of --dry-run.'];
  if (toCases > 0) lines.push(`Added ${count(toCases, 'case')} to cases.jsonl, with \`actual\` as the labels.`);
  if (toInbox > 0) lines.push(`Added ${count(toInbox, 'case')} to inbox.jsonl.`);
  return [...lines, `Next: ${nextCommand(folder, toInbox > 0 ? 'label' : 'check')}`];
}

export function renderSample(result: SampleResult, screen: Screen, folder: string): string[] {
  const notices = result.notices.flatMap(({ message }) =>
    wrap(plain(message), screen, '  ', '! ').map(screen.colors.yellow),
  );
  const parts = [
    reading(result, screen),
    notices,
    reconciliation(result, screen),
    drawing(result, screen),
    closing(result, screen, folder),
  ];
  return parts.filter((part) => part.length > 0).flatMap((part, at) => (at === 0 ? part : ['', ...part]));
}
