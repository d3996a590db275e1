import type { Prompt } from '../../answers/plan.ts';
import { readLoggedAnswer } from '../../logs/read/logged-values.ts';
import type { Answer } from '../../model/answer.ts';
import { confidenceOf } from '../../model/decision.ts';
import { isMessage } from '../../model/message.ts';
import { certainAnswer } from '../../model/output.ts';
import type { Baseline } from '../../model/release.ts';
import { isSameModel } from '../../model/run.ts';
import type { DrawnCall } from './draw.ts';
import type { MatchedQuestion } from './sides.ts';

export type SideName = 'before' | 'after';

export interface PromptedQuestion extends MatchedQuestion {
  prompts: Record<SideName, Prompt>;
  /** The digest of the baseline's wording. */
  wording: string;
}

/** What a log has for the baseline's side. */
interface LoggedSide {
  answer: Answer;
  /** False where the log keeps the decision and little else. */
  isWhole: boolean;
  /** The log names the baseline's model and wording. Otherwise it only says nothing against them. */
  isKnown: boolean;
}

/** One call, put to one question. */
export interface PutCall {
  call: DrawnCall;
  matched: PromptedQuestion;
  logged: LoggedSide | undefined;
}

function loggedSide(
  call: DrawnCall,
  { before, wording }: PromptedQuestion,
  { model, traces }: Baseline,
): LoggedSide | undefined {
  const isModel = typeof call.model === 'string' && model !== null ? isSameModel(call.model, model) : undefined;
  // An application's baseline may keep only an outline of a question.
  const isWording = call.wordings.has(before.id) && !traces ? call.wordings.get(before.id) === wording : undefined;
  const given = call.answerTo(before.id);
  if (isModel === false || isWording === false || given === undefined || given === null) return undefined;
  const read = readLoggedAnswer(before, given);
  if (isMessage(read)) return undefined;
  const { answer = certainAnswer(read.decision) } = read;
  const isWhole =
    answer === read.answer && (before.rules.minConfidence === undefined || confidenceOf(before, answer) !== undefined);
  return { answer, isWhole, isKnown: isModel === true && isWording === true };
}

/** Each call with each question, and what the log has for the baseline's side. */
export function putCalls(
  calls: readonly DrawnCall[],
  questions: readonly PromptedQuestion[],
  baseline: Baseline,
): PutCall[] {
  return calls.flatMap((call) =>
    questions.map((matched) => ({ call, matched, logged: loggedSide(call, matched, baseline) })),
  );
}

/** Whether the log's answer is as good as asking the baseline. */
export const isFullyLogged = ({ logged }: PutCall): boolean => logged?.isKnown === true && logged.isWhole;
