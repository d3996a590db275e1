import { type Answer, probabilityOf, REPEATS } from '../model/answer.ts';
import { confidenceOf, decide, isEscalated } from '../model/decision.ts';
import type { Answered } from '../model/observation.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { probabilityOfYes } from '../model/types/noul.ts';
import { unique } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import type { Renaming } from './options.ts';

// Tells noise from change in one case. wobbles.ts then looks at the rest of its class.

/** A near-tie has a pick of at most this, or lies this close to its threshold. */
const NEAR_TIE_PICK = 0.6;
const NEAR_MARGIN = 0.1;
/** No probability moves further than this in a wobble. */
export const WOBBLE_MOVE = 0.2;
/** Nor do the odds between the old and the new pick, where repeats confirm the change. */
const WOBBLE_ODDS = 2.7;
/** Probabilities come with two decimals, so 0 stands for anything under this. */
const LEAST_PROBABILITY = 0.005;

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
function isSteady({ sideOf }: Boundary, { question, answers }: Answered): boolean {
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

/** What is known of one crossing. */
export interface CrossingFacts {
  /** The largest change in any probability, on each side's mean answer. */
  move: number;
  /** By what factor the odds of the new pick against the old one grew. */
  odds: number;
  isNearTie: boolean;
  isCausedBySetting: boolean;
  /** Both sides were asked again to settle this, and each said the same every time. */
  isConfirmed: boolean;
  /** No side that has repeats disagrees with itself. */
  isConsistent: boolean;
  /** The later side was asked again, and the earlier one could not be. */
  isOneSided: boolean;
}

function settledUnder(
  { settled }: Answered,
  names: Renaming | undefined,
): { pick: string; shares: Map<string, number> } {
  // A removed option is kept apart from any option that has taken its name since.
  const nameOf = (option: string): string => (names ? (names.get(option) ?? `\0${option}`) : option);
  const shares = new Map<string, number>();
  for (const [option, probability] of settled.answer.probabilities)
    shares.set(nameOf(option), (shares.get(nameOf(option)) ?? 0) + probability);
  return { pick: nameOf(settled.decision), shares };
}

export function crossingFacts(boundary: Boundary, crossing: Crossing, renamings: Renamings): CrossingFacts {
  const { before, after, beforeRepeated } = crossing;
  const sides = [before, after];
  const [was, now] = [settledUnder(before, renamings[0]), settledUnder(after, renamings[1])];
  const moves = unique([...was.shares.keys(), ...now.shares.keys()]).map((option) =>
    Math.abs((now.shares.get(option) ?? 0) - (was.shares.get(option) ?? 0)),
  );
  const oddsIn = ({ shares }: typeof was): number =>
    Math.max(shares.get(now.pick) ?? 0, LEAST_PROBABILITY) / Math.max(shares.get(was.pick) ?? 0, LEAST_PROBABILITY);
  const sideUnder = ({ question, settled }: Answered, { question: { rules } }: Answered): string | boolean =>
    boundary.sideOf({ ...question, rules }, settled.answer);
  return {
    move: Math.max(0, ...moves),
    odds: oddsIn(now) / oddsIn(was),
    isNearTie: sides.every(({ question, settled }) => boundary.isNear(question, settled.answer)),
    isCausedBySetting: sides.some((side) => sideUnder(side, before) !== sideUnder(side, after)),
    isConfirmed: beforeRepeated && sides.every((side) => isSteady(boundary, side)),
    isConsistent: sides.every((side) => side.answers.length === 1 || isSteady(boundary, side)),
    isOneSided: !beforeRepeated && after.answers.length > 1,
  };
}

/** By what factor the odds of one option changed, either way. */
export function oddsBetween(was: number, now: number): number {
  const oddsOf = (probability: number): number =>
    Math.max(probability, LEAST_PROBABILITY) / Math.max(1 - probability, LEAST_PROBABILITY);
  return Math.max(oddsOf(now) / oddsOf(was), oddsOf(was) / oddsOf(now));
}

/** Whether a changed decision, taken by itself, is more than any rewording does to a few cases. */
export function isFirmDecision({ move, odds, isCausedBySetting, isConfirmed }: CrossingFacts): boolean {
  return move > WOBBLE_MOVE + EPSILON || isCausedBySetting || (isConfirmed && odds > WOBBLE_ODDS);
}

/** The stricter test, for escalations and limits: whether identical requests could have made this crossing. */
export function isChance({ move, isNearTie, isCausedBySetting, isConfirmed }: CrossingFacts): boolean {
  return isNearTie && move <= WOBBLE_MOVE + EPSILON && !isCausedBySetting && !isConfirmed;
}
