import { isObject, type JsonText, objectText } from '../../text/json-text.ts';
import { EPSILON } from '../../text/numbers.ts';
import type { Answer, Probabilities } from '../answer.ts';
import { type Message, message } from '../message.ts';
import { inOptionOrder, type Question, REMOVED } from '../question.ts';

// What the answers to a Choice and a Score have in common.

const FLOAT_TAIL = 1e-6;

export const isProbability = (value: unknown): value is number =>
  typeof value === 'number' && value >= -FLOAT_TAIL && value <= 1 + FLOAT_TAIL;

/** Reads `probabilities`, whose keys come in any order, and `confidence`. */
export function readProbabilities(question: Question, given: Record<string, unknown>): Answer | Message {
  if (!isObject(given.probabilities)) return message('answer.noProbabilities');
  let probabilities = new Map<string, number>();
  let isInOrder = true;
  let previous = -1;
  for (const option in given.probabilities) {
    const position = question.order.get(option);
    const value = given.probabilities[option];
    if (position === undefined) return message('answer.unknownOption', { option });
    if (!isProbability(value)) return message('answer.badProbability', { option });
    if (value === 0) continue;
    probabilities.set(option, value);
    isInOrder &&= position > previous;
    previous = position;
  }
  if (!isInOrder) {
    const compare = inOptionOrder(question);
    probabilities = new Map([...probabilities].sort(([a], [b]) => compare(a, b)));
  }
  const confidence = given.confidence ?? undefined;
  if (confidence !== undefined && (typeof confidence !== 'number' || !Number.isFinite(confidence)))
    return message('answer.notANumber', { field: 'confidence' });
  return { probabilities, choice: undefined, score: undefined, confidence };
}

/** Each probability is rounded on its own, so their sum may miss 1 by more where there are more options. */
export function checkSum({ options }: Question, probabilities: Probabilities): Message | undefined {
  let sum = 0;
  for (const probability of probabilities.values()) sum += probability;
  const slack = Math.min(0.1, Math.max(0.02, 0.005 * options.length));
  return Math.abs(sum - 1) > slack + FLOAT_TAIL ? message('answer.badSum', { sum }) : undefined;
}

export function topProbability(probabilities: Probabilities): number {
  let top = 0;
  for (const probability of probabilities.values()) top = Math.max(top, probability);
  return top;
}

/** A tie goes to `preferred`, and otherwise to the earlier option. */
export function mostProbable(probabilities: Probabilities, preferred = REMOVED): string {
  let best = preferred;
  let top = probabilities.get(preferred) ?? 0;
  probabilities.forEach((probability, option) => {
    if (probability <= top + EPSILON) return;
    best = option;
    top = probability;
  });
  return best;
}

/** The members `probabilities` and `confidence`, with no braces around them. */
export function probabilitiesText({ probabilities, confidence }: Answer): JsonText {
  const given = objectText(Array.from(probabilities, ([option, probability]) => [option, String(probability)]));
  return `"probabilities":${given}${confidence === undefined ? '' : `,"confidence":${confidence}`}`;
}
