import { isRight, type RightLabels } from '../../model/observation.ts';
import { ABSENT, ANY_VALUE, membersOf, WRONG_VALUE } from '../../model/output.ts';
import { unique } from '../../text/lists.ts';
import type { ListedAnswer } from './case-data.ts';

// Where a case stands in a confusion matrix, by the rules of metrics/confusion.ts.

export type AnswerSide = 'before' | 'after';

export interface MatrixCell {
  label: string;
  decision: string;
}

/** The labels that are right for one side, its class first; undefined if the baseline's figures leave the case out. */
function labelsOn(answer: ListedAnswer, side: AnswerSide): RightLabels | undefined {
  const { label, rightLabels = [], beforeLabel, beforeRightLabels = rightLabels } = answer;
  if (side === 'after') return [label, ...rightLabels];
  return beforeLabel === null ? undefined : [beforeLabel, ...beforeRightLabels];
}

export function isRightOn(answer: ListedAnswer, side: AnswerSide): boolean {
  const [labels, shown] = [labelsOn(answer, side), answer[side]];
  return labels !== undefined && shown !== null && isRight(labels, shown.decision);
}

/** One cell, or for a set one for each member. */
export function cellsOn(answer: ListedAnswer, side: AnswerSide): MatrixCell[] {
  const [label, decision] = [labelsOn(answer, side)?.[0], answer[side]?.decision];
  if (label === undefined || decision === undefined) return [];
  if (!answer.question.hasMembers)
    return [{ label, decision: isRightOn(answer, side) ? label : label === ANY_VALUE ? WRONG_VALUE : decision }];
  const { ruledOut } = answer;
  const got = membersOf(decision);
  const wanted = ruledOut ? got.filter((member) => !ruledOut.includes(member)) : membersOf(label);
  const named = (members: string[], member: string): string => (members.includes(member) ? member : ABSENT);
  return unique([...wanted, ...got]).map((member) => ({ label: named(wanted, member), decision: named(got, member) }));
}

const isSameCell = (a: MatrixCell, b: MatrixCell): boolean => a.label === b.label && a.decision === b.decision;

/** The cells that a case came into, and those that it left. */
export function movesOf(answer: ListedAnswer): Record<'came' | 'left', MatrixCell[]> {
  if (answer.before === null || answer.beforeLabel === null) return { came: [], left: [] };
  const [before, after] = [cellsOn(answer, 'before'), cellsOn(answer, 'after')];
  const without = (cells: MatrixCell[], others: MatrixCell[]): MatrixCell[] =>
    cells.filter((cell) => !others.some((other) => isSameCell(cell, other)));
  return { came: without(after, before), left: without(before, after) };
}
