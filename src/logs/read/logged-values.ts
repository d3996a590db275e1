import type { Answer } from '../../model/answer.ts';
import { readAnswer } from '../../model/answer.ts';
import { decide } from '../../model/decision.ts';
import { readLabel } from '../../model/label.ts';
import type { Option } from '../../model/question.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { isObject } from '../../text/json-text.ts';
import { EPSILON } from '../../text/numbers.ts';
import { fold } from '../../text/strings.ts';
import { unwrapped } from './layout.ts';

/**
 * A logged answer in full; or only its decision, where the log keeps no probabilities or production has other
 * options than the suite; or, as text, why it is neither.
 */
export function readLoggedAnswer(question: RuledQuestion, logged: unknown): Answer | Option | string {
  const given = unwrapped(logged);
  const isBare = typeof given !== 'object';
  // A sheet that was saved in much of Europe has decimal commas.
  const typed = isBare && question.type === 'noul' ? fold(`${given}`).replace(',', '.') : '';
  const answer = readAnswer(question, /^[\d.]/.test(typed) ? { noul: Number(typed) } : given);
  if (typeof answer !== 'string') return answer;
  if (isBare) return readLabel(question, given) ?? 'it is not an option';
  if (!isObject(given) || question.type === 'noul') return answer;
  const hasOnlyScore = question.type === 'score' && !given.probabilities && typeof given.score === 'number';
  return readLabel(question, hasOnlyScore ? Math.round(given.score as number) : given.choice) ?? answer;
}

export function decisionOf(question: RuledQuestion, answer: Answer | Option): Option {
  return typeof answer === 'number' ? answer : decide(question.rules, answer);
}

const NEAR = 0.1;

/** A Noul within 0.1 of its threshold, or two options within 0.2 of each other. */
export function isNearTie({ rules }: RuledQuestion, { probabilities }: Answer): boolean {
  if (rules.threshold !== undefined) return Math.abs(probabilities[1]! - rules.threshold) <= NEAR + EPSILON;
  let top = 0;
  let second = 0;
  for (const probability of probabilities) {
    if (probability <= second) continue;
    second = Math.min(top, probability);
    top = Math.max(top, probability);
  }
  return top - second <= 2 * NEAR + EPSILON;
}

const NO_ERROR = /^\s*(|0|false|null|none|no|否|\{\}|\[\])\s*$/i;

/** What a line's `error` says, if it marks one. */
export function errorText(error: unknown): string | undefined {
  if (!error) return undefined;
  if (isObject(error) && typeof error.message === 'string') return error.message;
  // Only the top of it, which cannot be too deep to write.
  const text =
    typeof error === 'object'
      ? JSON.stringify(error, (key, part) => (key && typeof part === 'object' ? undefined : part))
      : `${error}`;
  return NO_ERROR.test(text) ? undefined : text;
}
