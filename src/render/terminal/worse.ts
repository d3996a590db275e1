import { className } from '../../commands/report/phrases.ts';
import type { CaseChange, ClassShift, Report } from '../../commands/report/types.ts';
import { labelName } from '../../model/question.ts';
import { signed } from '../../text/numbers.ts';
import { plain } from '../../text/strings.ts';
import { count } from '../../text/words.ts';
import { exhibitsWith } from '../case-rows.ts';
import { fit, pad, type Screen, table, widthOf, wrap } from '../layout.ts';
import { costPhrase, decisionPhrase, type Exhibit, exhibitsOf } from '../phrases.ts';
import { more, withTexts } from './parts.ts';

export function exhibitLines(
  report: Report,
  exhibits: readonly Exhibit[],
  screen: Screen,
  hasLabel: boolean,
): string[] {
  const rows = exhibits.map(({ item, question: id }) => {
    const question = report.questions[id]!;
    const { label, before, after } = item.questions[id]!;
    const move = `${before ? `${decisionPhrase(question, before)} → ` : ''}${decisionPhrase(question, after)}`;
    return [
      fit(item.id, 20),
      ...(hasLabel ? [fit(`${id} is ${labelName(question.type, label)}`, 30)] : []),
      fit(move, 56),
    ];
  });
  return withTexts(
    rows,
    exhibits.map(({ item }) => item.text),
    screen,
  );
}

const HEADINGS: Record<string, string> = { pinned: ', pinned', other: ' wins wrongly', wobbles: ', near-ties' };

/** The cases behind each reason, with their own text. */
export function worseLines(report: Report, screen: Screen, mostReasons: number, mostCases: number): string[] {
  const shown = new Set<string>();
  const groups = report.reasons.flatMap((reason) => {
    const exhibits = exhibitsOf(report, reason).filter(({ item, question }) => !shown.has(`${question} ${item.id}`));
    for (const { item, question } of exhibits) shown.add(`${question} ${item.id}`);
    return exhibits.length === 0 ? [] : [{ reason, exhibits }];
  });
  const lines = groups.slice(0, mostReasons).flatMap(({ reason: { kind, question, label }, exhibits }) => {
    const heading =
      question === null || label === null
        ? 'other changes in cost'
        : `${className(report, question, label)}${HEADINGS[kind] ?? ''}`;
    const size =
      exhibits.length > mostCases
        ? `${mostCases} of ${count(exhibits.length, 'case')}`
        : count(exhibits.length, 'case');
    return [
      `  ${screen.colors.cyan(fit(heading, 70))} ${screen.colors.dim(`(${size})`)}`,
      ...exhibitLines(report, exhibits.slice(0, mostCases), screen, kind === 'other' || kind === 'cost'),
    ];
  });
  return [...lines, ...more(groups.length - mostReasons, 'classes', screen)];
}

/** The other cases that changed, for --verbose. */
export function changeLines(report: Report, change: CaseChange, screen: Screen): string[] {
  return exhibitLines(report, exhibitsWith(report, change), screen, true);
}

function shiftLines(
  report: Report,
  heading: string,
  shifts: readonly ClassShift[],
  most: number,
  screen: Screen,
): string[] {
  const rows = shifts
    .slice(0, most)
    .map(({ question, label, n, rightBefore, rightAfter, costChange, systematic }) => [
      fit(className(report, question, label), 23),
      `${rightBefore}→${rightAfter}/${n}`,
      signed(costChange),
      systematic ? '!' : '',
    ]);
  const header = [heading, 'right', 'cost'].map(screen.colors.dim);
  return [
    ...table([header, ...rows], 'lrrl'),
    ...(shifts.length > most ? [screen.colors.dim(`  … and ${shifts.length - most} more`)] : []),
  ];
}

/** Losers and winners side by side, and the net cost. */
export function tradeLines(report: Report, screen: Screen, most: number): string[] {
  const { losers, winners, questions } = report;
  const wobbles = Object.values(questions).reduce((sum, { wobbles: ids }) => sum + ids.length, 0);
  const noise = wobbles > 0 ? ` ${count(wobbles, 'wobble')} set aside as noise: in the counts, not in the cost.` : '';
  if (losers.length + winners.length === 0) return noise ? [`  No class won or lost.${noise}`] : [];
  const [left, right] = [
    losers.length > 0 ? shiftLines(report, 'lost', losers, most, screen) : [],
    winners.length > 0 ? shiftLines(report, 'won', winners, most, screen) : [],
  ];
  const width = Math.max(0, ...left.map(widthOf));
  const fits = width + Math.max(0, ...right.map(widthOf)) + 2 <= screen.columns;
  const beside = (row: number): string => `${pad(left[row] ?? '', width && width + 2)}${right[row] ?? ''}`.trimEnd();
  const sides = fits
    ? Array.from({ length: Math.max(left.length, right.length) }, (_, row) => beside(row))
    : [...left, ...right];
  const key = [...losers, ...winners].some(({ systematic }) => systematic)
    ? ' ! is systematic: three or more cases on net.'
    : ' Each is a case or two.';
  return [...sides, ...wrap(plain(`${costPhrase(report)}.${key}${noise}`), screen, '  ')];
}
