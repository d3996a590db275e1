import type { Language } from '../model/message.ts';
import type { Limits } from '../model/rules.ts';

/** How one question's answers become decisions, and what its mistakes cost. */
export interface QuestionSettings<Label extends string | number = string> {
  /** Noul: the decision is yes from this probability up. Default 0.5. */
  threshold?: number;
  /** Choice: the catch-all options. Default: those named other, unknown, none, 其他 and the like. */
  other?: Label[];
  /** What a mistake costs, by true label, or by true label and then predicted label. */
  costs?: { [Truth in Label]?: number | { [Predicted in Label]?: number } };
  /** Choice or Score: below this `confidence`, a person takes the case. */
  minConfidence?: number;
  /** What it costs when a person takes a case. Required with `minConfidence`. */
  escalationCost?: number;
  limits?: Limits;
}

/**
 * When a stored answer is used again. `auto`: per question, if the service names its version. `questions`: per
 * question, even if it names none. `requests`: likewise, but only whole requests. `never`: not at all.
 */
export type Reuse = 'auto' | 'questions' | 'requests' | 'never';

export interface Settings {
  /** Default: TYPESAFE_DEFAULT_MODEL, then jev-latest. */
  model?: string;
  /** Default: TYPESAFE_BASE_URL, then the vendor's. */
  baseUrl?: string;
  /** A path from the suite folder, with `#name` for a module's named export. */
  questionsFile?: string;
  /** Requests at once. Default 16. */
  concurrency?: number;
  /** Requests a second. Default 40, with no cap for loopback. */
  rate?: number;
  /** Seconds to wait for one reply. Default 20. */
  timeout?: number;
  /** How often a request is tried again after a transient fault. Default 6. */
  retries?: number;
  /** Dollars per million input tokens. Default 0.042. */
  price?: number;
  reuse?: Reuse;
  /** Net cases per class, and cost, that the gate forgives. Default 0. */
  tolerance?: number;
  /** Of everything that jevreg writes. Default: the locale for the terminal, and English for shared files. */
  language?: Language;
  questions?: Record<string, QuestionSettings>;
}
