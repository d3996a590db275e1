import { GONE, mistakeCost } from '../metrics/cost.ts';
import { signTest } from '../metrics/statistics.ts';
import { type Answer, type Draws, REPEATS } from '../model/answer.ts';
import { confidenceOf, decide, isEscalated, settle } from '../model/decision.ts';
import type { Option } from '../model/question.ts';
import type { Rules } from '../model/rules.ts';
import type { Run } from '../model/run.ts';
import { groupBy, sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import type { Pair, PairedQuestion } from './pairing.ts';

/** A wobble is a change that identical requests also make: between near-ties, with no probability moving far. */
const WOBBLE_PICK = 0.6;
const WOBBLE_MARGIN = 0.1;
export const WOBBLE_MOVE = 0.2;
/** Identical requests have been seen to differ by 0.3 at most. */
const BEYOND_NOISE = 0.5;
const LEAN_P = 0.01;
/** A pick under this is close enough to a tie that `accept` repeats it. */
const UNSURE_PICK = 0.7;

export type Shift = 'same' | 'wobble' | 'firm';

/** A case whose two sides differ. Decisions are among today's options, on each side's mean probabilities. */
export interface Change {
  pair: Pair;
  was: Option;
  now: Option;
  decision: Shift;
  escalation: Shift;
  nowEscalated: boolean;
  /** Today's cost less the baseline's. It counts only if the change is firm. */
  cost: number;
}

export const isFirm = (change: Change): boolean => change.decision === 'firm' || change.escalation === 'firm';
export const turnedWrong = ({ pair, was, now }: Change): boolean => was === pair.label && now !== pair.label;
export const turnedRight = ({ pair, was, now }: Change): boolean => was !== pair.label && now === pair.label;
export const isBroken = (change: Change): boolean => change.decision === 'firm' && turnedWrong(change);
export const isFixed = (change: Change): boolean => change.decision === 'firm' && turnedRight(change);
export const isHarm = (change: Change): boolean => isBroken(change) || change.cost > 0;

/** Whether a side was repeated, and said the same every time. */
export function agrees<T>(draws: Draws, read: (answer: Answer) => T): boolean {
  return draws.length > REPEATS && draws.every((answer) => read(answer) === read(draws[0]!));
}

const isNear = (value: number, bound: number | undefined): boolean =>
  bound !== undefined && Math.abs(value - bound) <= WOBBLE_MARGIN + EPSILON;

export function isNearTie(rules: Rules, answer: Answer): boolean {
  if (rules.threshold !== undefined) return isNear(answer.probabilities[1]!, rules.threshold);
  return answer.probabilities[decide(rules, answer)]! <= WOBBLE_PICK + EPSILON;
}

export function isNearEscalation(rules: Rules, answer: Answer): boolean {
  return isNear(confidenceOf(answer) ?? 1, rules.minConfidence);
}

/** Whether another draw could well be decided otherwise. */
export function isUnsure(rules: Rules, answer: Answer): boolean {
  return (
    answer.probabilities[decide(rules, answer)]! < UNSURE_PICK - EPSILON ||
    isNearTie(rules, answer) ||
    isNearEscalation(rules, answer)
  );
}

/** A pinned case is repeated when it is wrong or close, whatever the baseline said. */
export function isPinInDoubt({ questions, cases }: Run, at: number, position: number, answer: Answer): boolean {
  const { rules } = questions[position]!;
  return cases[at]!.pinned && (decide(rules, answer) !== cases[at]!.labels[position] || isUnsure(rules, answer));
}

export interface Retest {
  rules: Rules;
  archived: Draws | undefined;
  repeats: Draws;
}

/**
 * Whether today's repeats of the baseline's side can stand for it. If the service has changed behind its version's
 * name, they are as wrong as today's answers, and their mean would hide the loss.
 */
export function isReproduced(retests: readonly Retest[]): boolean {
  const moves = retests.flatMap(({ rules, archived, repeats }) => {
    if (!archived || repeats.length < REPEATS) return [];
    const was = settle(archived);
    const pick = decide(rules, was);
    return repeats.some((answer) => decide(rules, answer) === pick)
      ? []
      : [was.probabilities[pick]! - settle(repeats).probabilities[pick]!];
  });
  return moves.every((move) => move < BEYOND_NOISE) && sumOf(moves, (move) => move > WOBBLE_MOVE + EPSILON) < REPEATS;
}

function largestMove({ heir }: PairedQuestion, before: Answer, after: Answer): number {
  const moves = [...after.probabilities];
  let lost = 0;
  for (const [from, probability] of before.probabilities.entries()) {
    if (heir[from] === GONE) lost = Math.max(lost, probability);
    else moves[heir[from]!]! -= probability;
  }
  return Math.max(lost, ...moves.map(Math.abs));
}

type Read<T> = (rules: Rules, answer: Answer) => T;

/** Tells a firm crossing from a wobble. `read` gives the side of the line that an answer falls on. */
function shiftOf<T>(question: PairedQuestion, pair: Pair, read: Read<T>, isClose: Read<boolean>): Shift {
  const [oldRules, rules] = [question.before.rules, question.after.rules];
  const [before, after] = [settle(pair.before), settle(pair.after)];
  const isCausedBySetting = [before, after].some((answer) => read(oldRules, answer) !== read(rules, answer));
  const isConfirmed =
    pair.beforeRepeated &&
    agrees(pair.before, (answer) => read(oldRules, answer)) &&
    agrees(pair.after, (answer) => read(rules, answer));
  const isNoise =
    isClose(oldRules, before) && isClose(rules, after) && largestMove(question, before, after) <= WOBBLE_MOVE + EPSILON;
  return isNoise && !isCausedBySetting && !isConfirmed ? 'wobble' : 'firm';
}

/** The baseline's decision among today's options. A relabelled case can break, but earns no fix. */
export function earlierDecision(
  { before, same, heir }: PairedQuestion,
  pair: Pair,
  answer: Answer,
  now: Option,
): Option {
  const pick = decide(before.rules, answer);
  if (!pair.relabelled) return heir[pick]!;
  return pick === pair.beforeLabel && same[pick] !== now ? pair.label : now;
}

/** Both sides are priced at today's costs. Only an escalation that today has no price for keeps its old one. */
export function costToday(
  { before, after }: Pick<PairedQuestion, 'before' | 'after'>,
  label: Option,
  decision: Option,
  escalated: boolean,
): number {
  return escalated ? (after.rules.escalationCost ?? before.rules.escalationCost!) : mistakeCost(after, label, decision);
}

export function changeOf(question: PairedQuestion, pair: Pair): Change | undefined {
  const oldRules = question.before.rules;
  const { rules } = question.after;
  const before = settle(pair.before);
  const after = pair.after === pair.before ? before : settle(pair.after);
  const now = decide(rules, after);
  const was = earlierDecision(question, pair, before, now);
  const wasEscalated = isEscalated(oldRules, before);
  const nowEscalated = isEscalated(rules, after);
  let decision: Shift = 'same';
  if (was !== now) decision = shiftOf(question, pair, decide, isNearTie);
  else if (pair.before.length > 1 || pair.after.length > 1) {
    // The first answers, which the readings use, may differ where the repeats then agree.
    const first = decide(rules, pair.after[0]!);
    if (first !== earlierDecision(question, pair, pair.before[0]!, first)) decision = 'wobble';
  }
  const escalation = wasEscalated === nowEscalated ? 'same' : shiftOf(question, pair, isEscalated, isNearEscalation);
  if (decision === 'same' && escalation === 'same') return undefined;
  const cost = costToday(question, pair.label, now, nowEscalated) - costToday(question, pair.label, was, wasEscalated);
  return { pair, was, now, decision, escalation, nowEscalated, cost };
}

/** Noise has no direction. Of these wobbles, gives those in a question or class that leans the wrong way. */
function leaning(
  wobbles: readonly Change[],
  isLoss: (change: Change) => boolean,
  isGain: (change: Change) => boolean,
): Set<Change> {
  const groups = [wobbles, ...groupBy(wobbles, ({ pair }) => pair.label).values()];
  return new Set(groups.filter((group) => signTest(sumOf(group, isLoss), sumOf(group, isGain)) < LEAN_P).flat());
}

export function changesOf(question: PairedQuestion): Change[] {
  const changes: Change[] = [];
  for (const pair of question.pairs) {
    const change = changeOf(question, pair);
    if (change) changes.push(change);
  }
  const decisions = leaning(
    changes.filter(({ decision, was, now }) => decision === 'wobble' && was !== now),
    turnedWrong,
    turnedRight,
  );
  const escalations = leaning(
    changes.filter(({ escalation }) => escalation === 'wobble'),
    ({ cost }) => cost > 0,
    ({ cost }) => cost < 0,
  );
  return changes.map((change) => ({
    ...change,
    decision: decisions.has(change) ? 'firm' : change.decision,
    escalation: escalations.has(change) ? 'firm' : change.escalation,
  }));
}
