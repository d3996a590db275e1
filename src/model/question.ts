import { elements, type JsonText, members } from '../text/json-text.ts';

export type QuestionType = 'noul' | 'choice' | 'score';

export interface Question {
  id: string;
  type: QuestionType;
  /** The question as it is sent, without its id. */
  text: JsonText;
  instructions: JsonText | undefined;
  /** The labels, in order: `0` and `1` for a Noul, levels from `0` for a Score. */
  options: string[];
  descriptions: (JsonText | undefined)[];
}

/** A position in a question's `options`. Labels and decisions are held as these. */
export type Option = number;

const orNothing = (text: JsonText | undefined): JsonText | undefined => (text === 'null' ? undefined : text);

/** Takes apart a question that is known to be valid. */
export function readQuestion(id: string, text: JsonText): Question {
  const fields = new Map(members(text));
  const type: QuestionType = JSON.parse(fields.get('type')!);
  const criteria = orNothing(fields.get('criteria')) ?? '{}';
  let described: [string, JsonText | undefined][];
  if (type === 'score') described = elements(criteria).map((description, level) => [String(level), description]);
  else if (type === 'choice') described = members(criteria);
  else {
    const sides = new Map(members(criteria));
    described = [
      ['0', sides.get('false')],
      ['1', sides.get('true')],
    ];
  }
  return {
    id,
    type,
    text,
    instructions: orNothing(fields.get('instructions')),
    options: described.map(([option]) => option),
    descriptions: described.map(([, description]) => orNothing(description)),
  };
}

/** A label as a sentence names it: `billing`, `yes`, `level 2`. */
export function labelName(type: QuestionType, label: string): string {
  if (type === 'noul') return label === '1' ? 'yes' : 'no';
  return type === 'score' ? `level ${label}` : label;
}
