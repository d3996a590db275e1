import { className } from '../commands/report/phrases.ts';
import type { ClassShift, Decision, Report } from '../commands/report/types.ts';
import { cellOf } from '../metrics/confusion.ts';
import { isSet } from '../model/label.ts';
import { type Message, message } from '../model/message.ts';
import { isRight } from '../model/observation.ts';
import { own } from '../text/json-text.ts';
import { idsOf, shortlist, sumOf } from '../text/lists.ts';
import { round } from '../text/numbers.ts';
import { type CaseRow, rowsOfClass } from './case-rows.ts';

// The gate counts firm changes after repeats, and the figures count first answers. Where the two differ, these say how.

function costAccount({ questions, costChange }: Report): Message[] {
  if (costChange === null) return [];
  const total = (side: 'before' | 'after'): number =>
    sumOf(Object.values(questions), ({ paired }) => paired?.[side].cost ?? 0);
  const [before, after] = [round(total('before')), round(total('after'))];
  const rest = round(after - before - costChange);
  return rest === 0 ? [] : [message('phrase.costAccount', { before, after, costChange, rest })];
}

function isOverturned({ label, rightLabels = [], before, after }: CaseRow): boolean {
  const isGood = (decision: string): boolean => isRight([label, ...rightLabels], decision);
  const differs = (side: Decision | null): boolean =>
    side?.settled !== undefined && isGood(side.settled.decision) !== isGood(side.decision);
  return differs(before) || differs(after);
}

function classAccount(report: Report, { question, label, rightBefore, rightAfter }: ClassShift): Message[] {
  const asked = own(report.questions, question);
  if (!asked?.paired || isSet(asked)) return [];
  const rightIn = ({ confusion }: Pick<typeof asked, 'confusion'>): number => cellOf(confusion, label, label);
  const [before, after, all] = [rightIn(asked.paired.before), rightIn(asked.paired.after), rightIn(asked)];
  if (before === rightBefore && after === rightAfter && all === after) return [];
  const rows = rowsOfClass(report, question, label);
  const casesWhere = (test: (row: CaseRow) => boolean): string[] => idsOf(rows.filter(test).map(({ item }) => item));
  return [
    message('phrase.classAccount', {
      name: className(report, question, label),
      settled: [rightBefore, rightAfter],
      first: [before, after],
      overturned: shortlist(casesWhere(isOverturned), 3),
      unpaired: all - after,
    }),
  ];
}

/** For the net cost, and for the first `most` classes that lost and that won. */
export function reconciliation(report: Report, most: number): Message[] {
  if (report.verdict === 'incomplete') return [];
  const shifts = [...report.losers.slice(0, most), ...report.winners.slice(0, most)];
  return [...costAccount(report), ...shifts.flatMap((shift) => classAccount(report, shift))];
}
