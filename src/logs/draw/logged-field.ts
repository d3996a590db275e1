import { type CaseDraft, labelsText, type NewCases } from '../../cases/new-case.ts';
import { answerText } from '../../model/answer.ts';
import { labelValue } from '../../model/label.ts';
import { isMessage } from '../../model/message.ts';
import { isOutput } from '../../model/output.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { caseLine, withFields } from '../../suite/case-lines.ts';
import { type JsonText, objectText } from '../../text/json-text.ts';
import { clip } from '../../text/strings.ts';
import type { LoggedCall } from '../read/call.ts';
import { readLoggedAnswer } from '../read/logged-values.ts';

const MOST_TEXT = 500;

function wireAnswer(question: RuledQuestion, given: unknown): JsonText | undefined {
  const logged = readLoggedAnswer(question, given);
  if (isMessage(logged)) return undefined;
  const text = logged.answer
    ? answerText(question, logged.answer)
    : JSON.stringify({ [question.type]: labelValue(question, logged.decision) });
  return withFields(text, { type: JSON.stringify(question.type) });
}

/** An inbox line's `logged`. Answers are written anew, so they hold nothing that needs masking. */
export function loggedField(
  call: LoggedCall,
  questions: readonly RuledQuestion[],
  newCases: NewCases,
  draft?: CaseDraft,
): JsonText {
  const where = { id: draft?.id, field: 'logged', draft };
  const text = (value: unknown): JsonText | undefined =>
    typeof value === 'string' ? JSON.stringify(clip(newCases.maskText(value, where), MOST_TEXT)) : undefined;
  const answers = questions.flatMap((question): [string, JsonText][] => {
    const answer = isOutput(question) ? undefined : wireAnswer(question, call.answerTo(question.id));
    return answer === undefined ? [] : [[question.id, answer]];
  });
  // An output that declares no values may hold any text.
  const values = (given: LoggedCall['actual']): JsonText | undefined =>
    given.size > 0 ? newCases.maskJson(labelsText(questions, given), where) : undefined;
  return caseLine({
    time: typeof call.time === 'number' ? JSON.stringify(call.time) : text(call.time),
    model: text(call.model),
    answers: answers.length > 0 ? objectText(answers) : undefined,
    outputs: values(call.outputs),
    actual: values(call.actual),
    error: text(call.error),
  });
}
