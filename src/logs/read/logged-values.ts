import { type Answer, readAnswer } from '../../model/answer.ts';
import { decide } from '../../model/decision.ts';
import { readLabel } from '../../model/label.ts';
import { isMessage, type Message, message } from '../../model/message.ts';
import type { QuestionType } from '../../model/question.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { probabilityOfYes } from '../../model/types/noul.ts';
import { isObject } from '../../text/json-text.ts';
import { EPSILON } from '../../text/numbers.ts';
import { fold } from '../../text/strings.ts';
import { unwrapped } from './layout.ts';

export interface LoggedAnswer {
  decision: string;
  /** Undefined where the log keeps no probabilities, or production has other options than the suite. */
  answer: Answer | undefined;
}

/** What a log may keep in place of a whole answer. */
interface ShortForms {
  /** The whole answer that a bare value stands for, if it is more than a decision. */
  expand?(bare: unknown): object | undefined;
  /** The decision in an answer that cannot be read whole. */
  decisionIn?(given: Record<string, unknown>): unknown;
}

const SHORT_FORMS: Record<QuestionType, ShortForms> = {
  noul: {
    expand(bare) {
      // A sheet that was saved in much of Europe has decimal commas.
      const typed = fold(`${bare}`).replace(',', '.');
      return /^[\d.]/.test(typed) ? { noul: Number(typed) } : undefined;
    },
  },
  choice: { decisionIn: ({ choice }) => choice },
  score: {
    decisionIn: ({ probabilities, score, choice }) =>
      !probabilities && typeof score === 'number' ? Math.round(score) : choice,
  },
};

/** A message in place of the answer says why not even a decision can be read. */
export function readLoggedAnswer(question: RuledQuestion, logged: unknown): LoggedAnswer | Message {
  const { expand, decisionIn } = SHORT_FORMS[question.type];
  const given = unwrapped(logged);
  const isBare = typeof given !== 'object';
  const answer = readAnswer(question, (isBare && expand?.(given)) || given);
  if (!isMessage(answer)) return { decision: decide(question, answer), answer };
  const decision = readLabel(question, isObject(given) ? decisionIn?.(given) : given);
  if (decision !== undefined) return { decision, answer: undefined };
  return isBare ? message('logs.notAnOption') : answer;
}

const NEAR = 0.1;

/** A Noul within 0.1 of its threshold, or two options within 0.2 of each other. */
export function isNearTie({ rules }: RuledQuestion, answer: Answer): boolean {
  if (rules.threshold !== undefined) return Math.abs(probabilityOfYes(answer) - rules.threshold) <= NEAR + EPSILON;
  let top = 0;
  let second = 0;
  for (const probability of answer.probabilities.values()) {
    second = Math.max(second, Math.min(top, probability));
    top = Math.max(top, probability);
  }
  return top - second <= 2 * NEAR + EPSILON;
}

const NO_ERROR = /^\s*(|0|false|null|none|no|否|\{\}|\[\])\s*$/i;

/** What a line's `error` says, if it marks one. */
export function errorText(error: unknown): string | undefined {
  if (!error) return undefined;
  if (isObject(error) && typeof error.message === 'string') return error.message;
  // Only its top level is written, since the rest may be too deep to write.
  const text =
    typeof error === 'object'
      ? JSON.stringify(error, (key, part) => (key && typeof part === 'object' ? undefined : part))
      : `${error}`;
  return NO_ERROR.test(text) ? undefined : text;
}
