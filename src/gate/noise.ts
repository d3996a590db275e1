import { signTest } from '../metrics/statistics.ts';
import { type Answer, probabilityOf, REPEATS } from '../model/answer.ts';
import { confidenceOf, decide, isEscalated } from '../model/decision.ts';
import type { Answered } from '../model/observation.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { probabilityOfYes } from '../model/types/noul.ts';
import { sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import type { Renaming } from './options.ts';

// The one rule that tells noise from change. A wobble is a change that identical requests also make.

/** A near-tie has a pick of at most this, or lies this close to its threshold. */
const NEAR_TIE_PICK = 0.6;
const NEAR_MARGIN = 0.1;
/** No probability moves further than this in a wobble. */
export const WOBBLE_MOVE = 0.2;
const LEAN_P = 0.01;

export type Firmness = 'same' | 'wobble' | 'firm';

/** Something that an answer falls on one side of: the decision, or the escalation to a person. */
export interface Boundary {
  sideOf(question: RuledQuestion, answer: Answer): string | boolean;
  isNear(question: RuledQuestion, answer: Answer): boolean;
}

const isNear = (value: number, bound: number | undefined): boolean =>
  bound !== undefined && Math.abs(value - bound) <= NEAR_MARGIN + EPSILON;

export const DECISION: Boundary = {
  sideOf: decide,
  isNear: (question, answer) =>
    question.rules.threshold === undefined
      ? probabilityOf(answer, decide(question, answer)) <= NEAR_TIE_PICK + EPSILON
      : isNear(probabilityOfYes(answer), question.rules.threshold),
};

export const ESCALATION: Boundary = {
  sideOf: isEscalated,
  isNear: (question, answer) => isNear(confidenceOf(question, answer) ?? 1, question.rules.minConfidence),
};

/** Whether a request was repeated, and fell on the same side every time. */
export function isSteady({ sideOf }: Boundary, { question, answers }: Answered): boolean {
  const side = sideOf(question, answers[0]);
  return answers.length > REPEATS && answers.every((answer) => sideOf(question, answer) === side);
}

/** One case on two sides that decide it differently. */
export interface Crossing {
  before: Answered;
  after: Answered;
  beforeRepeated: boolean;
}

/** For each side, the names under which the options are compared. A side without one keeps its own. */
export type Renamings = [before: Renaming | undefined, after: Renaming | undefined];

function largestMove({ before, after }: Crossing, [beforeNames, afterNames]: Renamings): number {
  const moves = new Map<string, number>();
  const add = ({ settled }: Answered, names: Renaming | undefined, sign: number): void => {
    for (const [option, probability] of settled.answer.probabilities) {
      // A removed option is kept apart from any option that has taken its name since.
      const name = names ? (names.get(option) ?? `\0${option}`) : option;
      moves.set(name, (moves.get(name) ?? 0) + sign * probability);
    }
  };
  add(after, afterNames, 1);
  add(before, beforeNames, -1);
  return Math.max(...Array.from(moves.values(), Math.abs));
}

/** Whether one case, taken by itself, crossed the boundary for a reason or by chance. */
export function firmnessOf(boundary: Boundary, crossing: Crossing, renamings: Renamings): 'wobble' | 'firm' {
  const { before, after, beforeRepeated } = crossing;
  const sides = [before, after];
  const sideUnder = ({ question, settled }: Answered, { question: { rules } }: Answered): string | boolean =>
    boundary.sideOf({ ...question, rules }, settled.answer);
  const isCausedBySetting = sides.some((side) => sideUnder(side, before) !== sideUnder(side, after));
  const isConfirmed = beforeRepeated && sides.every((side) => isSteady(boundary, side));
  const isSmall =
    sides.every(({ question, settled }) => boundary.isNear(question, settled.answer)) &&
    largestMove(crossing, renamings) <= WOBBLE_MOVE + EPSILON;
  return isSmall && !isCausedBySetting && !isConfirmed ? 'wobble' : 'firm';
}

/** Noise has no direction, so wobbles that mostly go the wrong way are a change after all. */
export function leansWrong<T>(wobbles: readonly T[], lossOf: (wobble: T) => number): boolean {
  const losses = sumOf(wobbles, (wobble) => lossOf(wobble) > 0);
  const gains = sumOf(wobbles, (wobble) => lossOf(wobble) < 0);
  return signTest(losses, gains) < LEAN_P;
}
