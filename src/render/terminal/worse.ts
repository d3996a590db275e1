import { className } from '../../commands/report/phrases.ts';
import type { CaseChange, ClassShift, Report } from '../../commands/report/types.ts';
import { sumOf } from '../../text/lists.ts';
import { signed } from '../../text/numbers.ts';
import { plain } from '../../text/strings.ts';
import { type CaseRow, moveMessage, rowsByReason, rowsWith } from '../case-rows.ts';
import { fit, pad, type Screen, widthOf, wrap } from '../layout.ts';
import { costMessage } from '../phrases.ts';
import { headedTable, headings, more, withTexts } from './parts.ts';

export function caseLines(rows: readonly CaseRow[], screen: Screen, hasLabel: boolean): string[] {
  const { words } = screen;
  const cellsOf = (row: CaseRow): string[] => [
    fit(row.item.id, 20),
    ...(hasLabel ? [fit(words('terminal.labelled', row), 30)] : []),
    fit(words.say(moveMessage(row)), 56),
  ];
  const shown = rows.map((row) => ({ cells: cellsOf(row), text: row.item.text }));
  return withTexts(shown, screen);
}

/** The cases behind each reason, with their own text. */
export function worseLines(report: Report, screen: Screen, mostReasons: number, mostCases: number): string[] {
  const { colors, words } = screen;
  const groups = rowsByReason(report);
  const lines = groups.slice(0, mostReasons).flatMap(({ reason: { kind, question, label }, rows }) => {
    const heading =
      question === null || label === null
        ? words('terminal.otherCostChanges')
        : words('terminal.worseGroup', { name: className(report, question, label), kind });
    const shown = rows.slice(0, mostCases);
    const size = words('terminal.groupSize', { n: rows.length, shown: shown.length });
    return [
      `  ${colors.cyan(fit(heading, 70))} ${colors.dim(size)}`,
      ...caseLines(shown, screen, kind === 'other' || kind === 'cost'),
    ];
  });
  return [...lines, ...more(groups.length - mostReasons, 'classes', screen)];
}

/** The other cases that changed, for --verbose. */
export function changeLines(report: Report, change: CaseChange, screen: Screen): string[] {
  return caseLines(rowsWith(report, change), screen, true);
}

/** Losers and winners side by side, and the net cost. */
export function tradeLines(report: Report, screen: Screen, most: number): string[] {
  const { losers, winners, questions } = report;
  const { words, colors } = screen;
  const wobbles = sumOf(Object.values(questions), ({ wobbles: ids }) => ids.length);
  const noise = wobbles > 0 ? [words('terminal.wobblesSetAside', { n: wobbles })] : [];
  const note = (...sentences: string[]): string => words('phrase.sentences', { sentences: [...sentences, ...noise] });
  if (losers.length + winners.length === 0) return wobbles > 0 ? [`  ${note(words('terminal.noShift'))}`] : [];

  function side(heading: 'lost' | 'won', shifts: readonly ClassShift[]): string[] {
    if (shifts.length === 0) return [];
    const rows = shifts
      .slice(0, most)
      .map((shift) => [
        fit(words.say(className(report, shift.question, shift.label)), 23),
        `${shift.rightBefore}→${shift.rightAfter}/${shift.n}`,
        signed(shift.costChange),
        shift.systematic ? '!' : '',
      ]);
    return [
      ...headedTable(headings(screen, heading, 'right', 'cost'), rows, screen, 'lrrl'),
      ...(shifts.length > most ? [colors.dim(`  ${words('terminal.andMore', { n: shifts.length - most })}`)] : []),
    ];
  }

  const [left, right] = [side('lost', losers), side('won', winners)];
  const width = Math.max(0, ...left.map(widthOf));
  const fits = width + Math.max(0, ...right.map(widthOf)) + 2 <= screen.columns;
  const beside = (row: number): string => `${pad(left[row] ?? '', width && width + 2)}${right[row] ?? ''}`.trimEnd();
  const sides = fits
    ? Array.from({ length: Math.max(left.length, right.length) }, (_, row) => beside(row))
    : [...left, ...right];
  const isSystematic = [...losers, ...winners].some(({ systematic }) => systematic);
  const key = words(isSystematic ? 'terminal.systematicKey' : 'terminal.smallShifts');
  return [...sides, ...wrap(plain(note(words('phrase.fullStop', { clause: costMessage(report) }), key)), screen, '  ')];
}
