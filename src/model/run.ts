import type { CaseFacts } from '../suite/cases.ts';
import type { RuledQuestion } from '../suite/rules.ts';
import type { Draws } from './answer.ts';

export interface AnsweredCase extends CaseFacts {
  /** One per question, in the questions' order; undefined where there is no valid answer. */
  answers: (Draws | undefined)[];
}

/** One version of a suite with its answers: today's side of a comparison, or the baseline's. */
export interface Run {
  endpoint: string;
  /** The model that was asked for, which may be an alias. */
  requestedModel: string;
  /** The model that answered; null when nothing did. */
  model: string | null;
  /** Whether every request carried all the questions, for a server that decides them jointly. */
  wholeRequests: boolean;
  tolerance: number;
  questions: RuledQuestion[];
  cases: AnsweredCase[];
}

export const OFFLINE_MODEL = 'offline';

/** Whether a model name stands for one fixed model, so that its answers keep. */
export function isVersion(model: string | null): boolean {
  return model === OFFLINE_MODEL || /jev[-_ :@/]?v?\d/i.test(model ?? '');
}

/** Its number goes up whenever the built-in model would answer differently, so that old answers are not reused. */
export const OFFLINE_ENDPOINT = 'built-in/1';
