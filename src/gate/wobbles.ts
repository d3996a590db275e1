import { signTest } from '../metrics/statistics.ts';
import { sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import type { CrossingFacts } from './noise.ts';

// Any rewording tips a few near-ties, in no direction. What tells harm from that is the rest of the class.

const HARMFUL_SHIFT = -2.6;
/**
 * Where chance has more tries: an output's shift is that of the probability that fell most, and a mere rerun tests
 * every class of every question at once.
 */
export const STRONG_SHIFT = -3;
const LEAN_P = 0.01;
const LARGE_MOVE = 0.1;
const LARGE_MOVES_LOST = 3;

/** A changed decision that is not firm by itself. */
export interface Wobble {
  /** 1 if it turned wrong, -1 if it turned right, and otherwise 0. */
  loss: number;
  /** What the settings say that its mistake costs, or 1. */
  weight: number;
  facts: CrossingFacts;
}

/** What is known of one class beside its wobbles. */
export interface ClassEvidence {
  /** For each of its cases, the change in the probability of the right labels. */
  moves: readonly number[];
  /** Default: HARMFUL_SHIFT. */
  harmfulShift?: number;
  rightBefore: number;
  /** Whether the wobbles of the whole question lean wrong. */
  questionLeans: boolean;
  /** False where the earlier side's model cannot be asked, and so cannot confirm anything. */
  canConfirm: boolean;
}

/** Why a class's wobbles count. `unconfirmed` does not make them count, but asks a person to look. */
export type WobbleCause = 'shift' | 'lean' | 'questionLean' | 'share' | 'moves' | 'unconfirmed';

/** Near 0 for moves in no direction, and about minus the root of their number where all go down alike. */
export function shiftOf(moves: readonly number[]): number {
  const size = Math.sqrt(sumOf(moves, (move) => move ** 2));
  return size < EPSILON ? 0 : sumOf(moves, (move) => move) / size;
}

/** Noise has no direction, so wobbles that mostly go the wrong way are a change after all. */
export function leansWrong(losses: readonly number[]): boolean {
  const [lost, gained] = [sumOf(losses, (loss) => loss > 0), sumOf(losses, (loss) => loss < 0)];
  return signTest(lost, gained) < LEAN_P;
}

/** A shift cannot show in a class with under seven moving cases, so a large share of a small class counts too. */
export function isLargeShare(lost: number, rightBefore: number): boolean {
  return lost >= 2 && 3 * lost >= rightBefore;
}

/** Undefined if this class's wobbles are noise. */
export function whyWobblesCount(wobbles: readonly Wobble[], evidence: ClassEvidence): WobbleCause | undefined {
  const { moves, rightBefore, questionLeans, canConfirm, harmfulShift = HARMFUL_SHIFT } = evidence;
  const lostWhere = (test: (facts: CrossingFacts) => boolean, isWeighted = false): number =>
    sumOf(wobbles, ({ loss, weight, facts }) => (test(facts) ? loss * (isWeighted ? weight : 1) : 0));
  if (lostWhere(() => true) <= 0) return undefined;
  if (shiftOf(moves) < harmfulShift) return 'shift';
  if (leansWrong(wobbles.map(({ loss }) => loss))) return 'lean';
  if (questionLeans) return 'questionLean';
  const confirmed = lostWhere(({ isConfirmed }) => isConfirmed);
  if (isLargeShare(confirmed, rightBefore)) return 'share';
  const movedFar = lostWhere(({ move, isConsistent }) => move >= LARGE_MOVE - EPSILON && isConsistent, true);
  if (movedFar >= LARGE_MOVES_LOST - EPSILON) return canConfirm ? 'moves' : 'unconfirmed';
  const held = lostWhere(({ isOneSided, isConsistent }) => isOneSided && isConsistent);
  return !canConfirm && isLargeShare(held, rightBefore) ? 'unconfirmed' : undefined;
}
