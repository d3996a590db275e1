import { type JsonText, members, objectText } from '../text/json-text.ts';
import type { Criterion, Question, QuestionType } from './question.ts';
import { TYPES } from './types/index.ts';

const orNothing = (text: JsonText | undefined): JsonText | undefined => (text === 'null' ? undefined : text);

/** The Vercel AI SDK says `boolean` for a Noul. */
export const typeNamed = <Name>(name: Name): Name | 'noul' => (name === 'boolean' ? 'noul' : name);

/** Takes apart a question that is known to be valid. */
export function readQuestion(id: string, text: JsonText): Question {
  const fields = new Map(members(text));
  const type: QuestionType = typeNamed(JSON.parse(text).type);
  const criteria = TYPES[type].readCriteria(orNothing(fields.get('criteria')) ?? '{}');
  const descriptions = new Map<string, JsonText>();
  for (const { option, description } of criteria) {
    if (description !== undefined && description !== 'null') descriptions.set(option, description);
  }
  const options = criteria.map(({ option }) => option);
  const order = new Map(options.map((option, position) => [option, position]));
  return { id, type, text, instructions: orNothing(fields.get('instructions')), options, descriptions, order };
}

/** The same question with its current `instructions` and these options. All else keeps its place in the text. */
export function withCriteria(question: Question, criteria: readonly Criterion[]): Question {
  const fields = new Map(members(question.text));
  const changes = {
    instructions: question.instructions,
    criteria: TYPES[question.type].criteriaText(criteria, orNothing(fields.get('criteria')) ?? '{}'),
  };
  for (const [name, text] of Object.entries(changes)) {
    if (text !== undefined) fields.set(name, text);
    else if (fields.get(name) !== 'null') fields.delete(name);
  }
  return readQuestion(question.id, objectText(fields));
}
