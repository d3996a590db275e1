import type { Labels } from '../../model/label.ts';
import type { JsonText } from '../../text/json-text.ts';

/** One call, with its texts as the log has them. */
export interface LoggedCall {
  id: string | undefined;
  state: JsonText;
  time: unknown;
  model: unknown;
  answerTo(questionId: string): unknown;
  /** What was really decided, from the call's own line or a later one. Values that are no label are left out. */
  actual: Labels;
  error: string | undefined;
}

/** Where a line is, so that it can be read again. */
export interface LinePlace {
  block: number;
  offset: number;
  length: number;
}

/** What a call says of one question. */
export interface QuestionSummary {
  readonly question: string;
  readonly decision: string | undefined;
  readonly actual: string | undefined;
  readonly isNearTie: boolean;
}

/** All that counting and drawing need of a call, without its texts. `Logs.fetch` gives those. */
export interface CallSummary {
  /** An id is known by two hashes, since a million ids would collide in one. */
  idHash: number;
  secondIdHash: number;
  /** Of the id, the state and the time. */
  contentHash: number;
  /** The same for most states that differ only in spacing, letter case, digits or an e-mail address. */
  likeness: number;
  /** False only before the join, for a line that gives another line's call its `actual` or `error`. */
  hasState: boolean;
  hasAnswers: boolean;
  /** It failed for a transient reason, and the caller may have tried again. */
  isFailedAttempt: boolean;
  place: LinePlace;
  /** The line that gives its `error`, if it has one. */
  errorPlace: LinePlace | undefined;
  /** The questions for which it has a decision or an `actual`. */
  questions: readonly QuestionSummary[];
}
