import { type Answer, probabilityOf, REPEATS } from '../model/answer.ts';
import { decide, meanAnswer } from '../model/decision.ts';
import { type Answered, isFirstRight, type Observation } from '../model/observation.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { isNonEmpty, sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import { DECISION, ESCALATION, WOBBLE_MOVE } from './noise.ts';

// Which answers are worth asking for again, and whether the repeats can be trusted.

/** A pick under this is close enough to a tie that `accept` repeats it. */
const UNSURE_PICK = 0.7;
/** Identical requests have been seen to differ by 0.3 at most. */
const BEYOND_NOISE = 0.5;

/** Whether another answer to the same request could well be decided otherwise. */
export function isUnsure(question: RuledQuestion, answer: Answer): boolean {
  return (
    probabilityOf(answer, decide(question, answer)) < UNSURE_PICK - EPSILON ||
    DECISION.isNear(question, answer) ||
    ESCALATION.isNear(question, answer)
  );
}

/** A pinned case is repeated when it is wrong or close, whatever the baseline said. */
export function isPinInDoubt(observation: Observation): boolean {
  const { item, question, first } = observation;
  return item.pinned && (!isFirstRight(observation) || isUnsure(question, first.answer));
}

/** What the baseline archived for a case, and what the same request gets now. */
export interface Retest {
  archived: Answered | undefined;
  repeats: readonly Answer[];
}

/**
 * Whether new repeats of the baseline's requests can stand for the baseline. If the service has changed behind its
 * version's name, they are as wrong as the candidate's answers, and their mean would hide the loss.
 */
export function isReproduced(retests: readonly Retest[]): boolean {
  const moves = retests.flatMap(({ archived, repeats }) => {
    if (!archived || !isNonEmpty(repeats) || repeats.length < REPEATS) return [];
    const { question, settled } = archived;
    if (repeats.some((answer) => decide(question, answer) === settled.decision)) return [];
    const now = meanAnswer(question, repeats);
    return [probabilityOf(settled.answer, settled.decision) - probabilityOf(now, settled.decision)];
  });
  return moves.every((move) => move < BEYOND_NOISE) && sumOf(moves, (move) => move > WOBBLE_MOVE + EPSILON) < REPEATS;
}
