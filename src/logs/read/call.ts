import type { Labels } from '../../model/label.ts';
import { ANY_VALUE, WRONG_VALUE } from '../../model/output.ts';
import type { Period } from '../../model/traffic.ts';
import type { JsonText } from '../../text/json-text.ts';

/** One call, or one run of the application, with its texts as the log has them. */
export interface LoggedCall {
  id: string | undefined;
  /** What a case of it would give: in an application suite its `input` if it has one, and otherwise its state. */
  state: JsonText;
  hasInput: boolean;
  time: unknown;
  model: unknown;
  answerTo(questionId: string): unknown;
  /** The digest of each question's text, by id, if the log has it. */
  wordings: ReadonlyMap<string, string>;
  /** What the application returned, as the name of an option by output. Undeclared values are left out. */
  outputs: ReadonlyMap<string, string>;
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

/** What a call says of one question or output. */
export interface QuestionSummary {
  readonly question: string;
  readonly decision: string | undefined;
  readonly actual: string | undefined;
  readonly isNearTie: boolean;
  readonly isEscalated: boolean;
  /** It has an answer, from which no option of the suite's can be read. */
  readonly isUnreadable: boolean;
  /** Its values are not listed beforehand, so they can be compared, but a rare one is `isUnnamed`. */
  readonly isUnlisted: boolean;
}

/** Stands for a value of which only the hash was kept. */
export const unnamedValue = (hash: number): string => `\0${hash}`;
export const isUnnamed = (value: string): boolean => value[0] === '\0';

/** Values that are not listed could be countless, so they are one class, and right or wrong. */
export function inClasses(summary: QuestionSummary): QuestionSummary {
  if (!summary.isUnlisted) return summary;
  const { decision, actual } = summary;
  const isWrong = actual !== undefined && actual !== decision;
  return { ...summary, decision: decision && (isWrong ? WRONG_VALUE : ANY_VALUE), actual: actual && ANY_VALUE };
}

/** Two states with the same hash are near-duplicates. */
export interface StateHashes {
  /** The same for most states that differ only in spacing, letter case, e-mail addresses or identifying numbers. */
  likeness: number;
  /** As `likeness`, but of the numbers only plain quantities count. */
  template: number;
}

/** All that counting and drawing need of a call, without its texts. `Logs.fetch` gives those. */
export interface CallSummary extends StateHashes {
  /** An id is known by two hashes, since a million ids would collide in one. */
  idHash: number;
  secondIdHash: number;
  /** Of the id, the state and the time, and of how many calls with the same came before it. */
  contentHash: number;
  /** It lacks an id or a time, so another call may have the very same content. */
  mayRepeat: boolean;
  /** False only before the join, for a line that gives another line's call its `actual`, `outputs` or `error`. */
  hasState: boolean;
  /** It is a run of the application, in a suite that runs it. */
  hasInput: boolean;
  /** Its state refers to images that the log does not hold, so it cannot be asked again. */
  hasAssets: boolean;
  hasAnswers: boolean;
  /** It failed for a transient reason, and the caller may have tried again. */
  isFailedAttempt: boolean;
  period: Period | undefined;
  place: LinePlace;
  /** The line that gives its `error`, if it has one. */
  errorPlace: LinePlace | undefined;
  /** The other lines that were joined to it, in the order of the logs. */
  laterPlaces: readonly LinePlace[];
  /** The questions for which it has an answer or an `actual`. */
  questions: readonly QuestionSummary[];
}
