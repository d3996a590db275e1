import { didYouMean, type Problem } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { readQuestion } from '../model/question-text.ts';
import { depthOf, elements, type JsonText, members } from '../text/json-text.ts';
import { quote } from '../text/strings.ts';
import type { Document, Path } from './document.ts';
import { LIMITS } from './limits.ts';
import { InputError } from './problems.ts';

const TYPES = ['noul', 'choice', 'score'];
const FIELDS = ['type', 'instructions', 'criteria'];
const MOST_OPTIONS = 255;
const MOST_LEVELS = 10;

/** Something wrong at a place in a document. */
export interface Complaint {
  path: Path;
  cause: string;
  fix?: string;
}

export async function located(document: Document, complaints: readonly Complaint[]): Promise<Problem[]> {
  const { file } = document;
  return Promise.all(
    complaints.map(async ({ path, cause, fix }) => ({ file, line: await document.lineOf(path), cause, fix })),
  );
}

const isAbsent = (text: JsonText | undefined): text is undefined | 'null' => text === undefined || text === 'null';

function* checkNames(object: JsonText, path: Path): Generator<Complaint> {
  const seen = new Set<string>();
  for (const [name] of members(object)) {
    const at = [...path, name];
    if (seen.has(name)) yield { path: at, cause: `The key ${quote(name)} appears twice.`, fix: 'Keep one.' };
    if (name.trim() === '' || name === '__proto__') {
      yield { path: at, cause: `${quote(name)} cannot be used as a name.`, fix: 'Choose another.' };
    }
    seen.add(name);
  }
}

function* checkWording(text: JsonText | undefined, path: Path): Generator<Complaint> {
  if (isAbsent(text) || '"{['.includes(text[0]!)) return;
  yield {
    path,
    cause: `${path.join('.')} is ${text}, but must be text, an object or a list.`,
    fix: 'Put it in quotes.',
  };
}

function* checkNoul(
  instructions: JsonText | undefined,
  criteria: JsonText | undefined,
  path: Path,
): Generator<Complaint> {
  const at = [...path, 'criteria'];
  if (!isAbsent(criteria) && criteria[0] !== '{') {
    yield { path: at, cause: "A Noul's criteria must be an object.", fix: 'Write {"true": "…", "false": "…"}.' };
    return;
  }
  const sides = isAbsent(criteria) ? [] : members(criteria);
  for (const [side, description] of sides) {
    if (side === 'true' || side === 'false') yield* checkWording(description, [...at, side]);
    else
      yield { path: [...at, side], cause: `A Noul has no criterion ${quote(side)}.`, fix: 'Use "true" and "false".' };
  }
  if ((isAbsent(instructions) || instructions === '""') && sides.every(([, text]) => isAbsent(text))) {
    yield { path, cause: `The Noul ${quote(`${path[0]}`)} asks nothing.`, fix: 'Give it instructions or criteria.' };
  }
}

function* checkChoice(criteria: JsonText | undefined, path: Path): Generator<Complaint> {
  const options = criteria?.[0] === '{' ? members(criteria) : [];
  if (options.length === 0) {
    yield { path, cause: 'A Choice needs options in "criteria".', fix: 'Write {"OPTION": "description or null", …}.' };
    return;
  }
  if (options.length > MOST_OPTIONS) {
    const cause = `There are ${options.length} options, and the service takes at most ${MOST_OPTIONS}.`;
    yield { path, cause, fix: 'Split the question.' };
  }
  yield* checkNames(criteria!, path);
  for (const [option, description] of options) yield* checkWording(description, [...path, option]);
}

function* checkScore(criteria: JsonText | undefined, path: Path): Generator<Complaint> {
  const levels = criteria?.[0] === '[' ? elements(criteria) : [];
  if (levels.length < 2 || levels.length > MOST_LEVELS) {
    const cause = `A Score needs a list of 2 to ${MOST_LEVELS} levels in "criteria", and this has ${levels.length}.`;
    yield { path, cause, fix: 'Write ["level 0", "level 1", …].' };
  }
  for (const [level, description] of levels.entries()) {
    if (description === 'null') yield { path: [...path, level], cause: `Level ${level} is null.`, fix: 'Describe it.' };
    yield* checkWording(description, [...path, level]);
  }
}

function typeOf(text: JsonText): unknown {
  return text[0] === '{' ? JSON.parse(text).type : undefined;
}

/** Everything for which the service would refuse a question. */
function* checkQuestion(id: string, text: JsonText): Generator<Complaint> {
  const type = typeOf(text);
  if (typeof type !== 'string' || !TYPES.includes(type)) {
    const cause = `The question ${quote(id)} has ${typeof type === 'string' ? `the unknown type ${quote(type)}` : 'no "type"'}.`;
    const fix =
      id === 'questions' && type === undefined
        ? 'Give the questions themselves, with no "questions" key around them.'
        : didYouMean(type === 'boolean' ? 'noul' : typeof type === 'string' ? type : '', TYPES);
    yield { path: [id, 'type'], cause, fix };
    return;
  }
  yield* checkNames(text, [id]);
  const fields = new Map(members(text));
  for (const name of fields.keys()) {
    if (FIELDS.includes(name)) continue;
    yield { path: [id, name], cause: `${quote(name)} is not a field of a question.`, fix: didYouMean(name, FIELDS) };
  }
  if (depthOf(text) + 2 > LIMITS.depth) {
    yield { path: [id], cause: `The question is nested deeper than the limit of ${LIMITS.depth} levels.` };
  }
  yield* checkWording(fields.get('instructions'), [id, 'instructions']);
  if (type === 'noul') yield* checkNoul(fields.get('instructions'), fields.get('criteria'), [id]);
  else yield* (type === 'choice' ? checkChoice : checkScore)(fields.get('criteria'), [id, 'criteria']);
}

export interface QuestionSet {
  questions: Question[];
  /** Ids of `box` questions, which jevreg does not cover. */
  leftOut: string[];
}

export async function readQuestions(document: Document): Promise<QuestionSet> {
  const { text } = document;
  const all = text[0] === '{' ? members(text).filter(([id, value]) => id !== '$schema' || value[0] !== '"') : [];
  const covered = all.filter(([, question]) => typeOf(question) !== 'box');
  const complaints: Complaint[] =
    covered.length === 0
      ? [
          {
            path: [],
            cause: 'There is no Noul, Choice or Score question here.',
            fix: 'Write {"ID": {"type": …}}, as production sends it.',
          },
        ]
      : [...checkNames(text, []), ...covered.flatMap(([id, question]) => [...checkQuestion(id, question)])];
  if (complaints.length > 0) throw new InputError(await located(document, complaints));
  return {
    questions: covered.map(([id, question]) => readQuestion(id, question)),
    leftOut: all.filter((entry) => !covered.includes(entry)).map(([id]) => id),
  };
}
