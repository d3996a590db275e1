import { readLoggedAnswer } from '../logs/read/logged-values.ts';
import type { LoggedCall } from '../logs/read/logs.ts';
import { actualIn, type Row } from '../logs/read/row.ts';
import { answerText } from '../model/answer.ts';
import { labelValue } from '../model/label.ts';
import type { Option, Question } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { caseLine, withFields } from '../suite/case-lines.ts';
import { idFromState } from '../text/digest.ts';
import { type JsonText, objectText } from '../text/json-text.ts';
import { clip } from '../text/strings.ts';
import { addMasked, findDetails, type MaskCounts, maskState } from './mask.ts';

/** Masks what goes into committed files, and counts what it masked. */
export class Masker {
  readonly masked: MaskCounts = {};

  constructor(readonly isOn: boolean) {}

  json(text: JsonText): JsonText {
    if (!this.isOn) return text;
    const { state, masked } = maskState(text);
    addMasked(this.masked, masked);
    return state;
  }

  text(text: string): string {
    return JSON.parse(this.json(JSON.stringify(text)));
  }

  /** The id that was given, unless that is itself a personal detail; otherwise one that follows from the state. */
  id(given: string | undefined, maskedState: JsonText): string {
    const isUsable = given !== undefined && !(this.isOn && findDetails(JSON.stringify(given)).length > 0);
    return isUsable ? given : idFromState(maskedState);
  }
}

export function actualsIn(row: Row, questions: readonly Question[]): (Option | undefined)[] {
  return questions.map((_, position) => (actualIn(row, position) < 0 ? undefined : actualIn(row, position)));
}

export function labelsText(questions: readonly Question[], labels: readonly (Option | undefined)[]): JsonText {
  return objectText(
    questions.flatMap((question, position): [string, JsonText][] => {
      const label = labels[position];
      return label === undefined ? [] : [[question.id, JSON.stringify(labelValue(question, label))]];
    }),
  );
}

function wireAnswer(question: RuledQuestion, given: unknown): JsonText | undefined {
  const answer = readLoggedAnswer(question, given);
  if (typeof answer === 'string') return undefined;
  const field = question.type;
  const text =
    typeof answer === 'number'
      ? objectText([[field, JSON.stringify(labelValue(question, answer))]])
      : answerText(question, answer);
  return withFields(text, { type: JSON.stringify(question.type) });
}

const MOST_TEXT = 500;

/** An inbox line's `logged`. Answers and `actual` are written anew, so they hold nothing but the suite's own words. */
export function loggedText(call: LoggedCall, row: Row, questions: readonly RuledQuestion[], masker: Masker): JsonText {
  const text = (value: unknown): JsonText | undefined =>
    typeof value === 'string' ? JSON.stringify(clip(masker.text(value), MOST_TEXT)) : undefined;
  const unlessEmpty = (object: JsonText): JsonText | undefined => (object === '{}' ? undefined : object);
  const answers = questions.flatMap((question): [string, JsonText][] => {
    const answer = wireAnswer(question, call.answerTo(question.id));
    return answer === undefined ? [] : [[question.id, answer]];
  });
  return caseLine({
    time: typeof call.time === 'number' ? JSON.stringify(call.time) : text(call.time),
    model: text(call.model),
    answers: unlessEmpty(objectText(answers)),
    actual: unlessEmpty(labelsText(questions, actualsIn(row, questions))),
    error: text(call.error),
  });
}
