import { isObject, type JsonText, objectText } from '../text/json-text.ts';
import { quote } from '../text/words.ts';
import { optionNamed } from './label.ts';
import type { Option, Question } from './question.ts';

/** One valid answer to one question. */
export interface Answer {
  /** One per option; for a Noul, no and then yes. */
  probabilities: number[];
  /** A Choice's `choice` field, which is not always the most probable option. */
  choice: Option | undefined;
  /** A Score's expected level. */
  score: number | undefined;
  confidence: number | undefined;
}

/** Every answer that one request got: the first, then any repeats. Never empty. */
export type Draws = readonly Answer[];

/** How often an answer is asked again to settle it. */
export const REPEATS = 3;

const FLOAT_TAIL = 1e-6;
/** The service rounds each field on its own, so they disagree a little. Far more than that is a garbled answer. */
const CHOICE_SLACK = 0.05;
const SCORE_SLACK = 0.25;

const isProbability = (value: unknown): value is number =>
  typeof value === 'number' && value >= -FLOAT_TAIL && value <= 1 + FLOAT_TAIL;

function readProbabilities(question: Question, given: unknown): number[] | string {
  if (!isObject(given)) return 'it has no probabilities';
  const probabilities = new Array<number>(question.options.length).fill(0);
  for (const name in given) {
    const option = optionNamed(question, name);
    const value = given[name];
    if (option === undefined) return `it gives a probability to ${quote(name)}, which is not an option`;
    if (!isProbability(value)) return `the probability of ${quote(name)} is not a number from 0 to 1`;
    probabilities[option] = value;
  }
  return probabilities;
}

/** How the numbers of a Choice's or a Score's answer contradict each other, if they do. */
export function contradiction({ probabilities, choice, score }: Answer): string | undefined {
  let sum = 0;
  let top = 0;
  let expected = 0;
  for (let option = 0; option < probabilities.length; option++) {
    sum += probabilities[option]!;
    top = Math.max(top, probabilities[option]!);
    expected += probabilities[option]! * option;
  }
  const slack = Math.min(0.1, Math.max(0.02, 0.005 * probabilities.length));
  if (Math.abs(sum - 1) > slack + FLOAT_TAIL) return `its probabilities add up to ${sum.toFixed(2)}`;
  if (choice !== undefined && top - probabilities[choice]! > CHOICE_SLACK)
    return '`choice` contradicts the probabilities';
  if (score !== undefined && Math.abs(score - expected) > SCORE_SLACK) return '`score` contradicts the probabilities';
  return undefined;
}

/** Reads an answer in the wire format. Text in place of an answer says what is wrong with it. */
export function readAnswer(question: Question, given: unknown): Answer | string {
  if (!isObject(given)) return given === undefined ? 'it is missing' : 'it is not an object';
  // The Vercel AI SDK says `boolean` and `probability` for a Noul.
  const type = given.type === 'boolean' ? 'noul' : (given.type ?? question.type);
  if (type !== question.type) return `it is not of type ${question.type}`;
  if (type === 'noul') {
    const yes = given.noul ?? given.probability;
    if (!isProbability(yes)) return '`noul` is not a number from 0 to 1';
    return { probabilities: [1 - yes, yes], choice: undefined, score: undefined, confidence: undefined };
  }
  const probabilities = readProbabilities(question, given.probabilities);
  if (typeof probabilities === 'string') return probabilities;
  const confidence = given.confidence ?? undefined;
  if (confidence !== undefined && (typeof confidence !== 'number' || !Number.isFinite(confidence)))
    return '`confidence` is not a number';
  if (type === 'choice') {
    const choice = typeof given.choice === 'string' ? optionNamed(question, given.choice) : undefined;
    if (choice === undefined) return '`choice` is not one of the options';
    const answer = { probabilities, choice, score: undefined, confidence };
    return contradiction(answer) ?? answer;
  }
  const { score } = given;
  if (typeof score !== 'number') return '`score` is not a number';
  const answer = { probabilities, choice: undefined, score, confidence };
  return contradiction(answer) ?? answer;
}

/** The wire format without what can be derived: the type, the legend and the zeros. */
export function answerText(question: Question, { probabilities, choice, score, confidence }: Answer): JsonText {
  if (question.type === 'noul') return `{"noul":${probabilities[1]}}`;
  const given: [string, JsonText][] = [];
  probabilities.forEach((probability, option) => {
    if (probability !== 0) given.push([question.options[option]!, String(probability)]);
  });
  const decision = choice === undefined ? `"score":${score}` : `"choice":${JSON.stringify(question.options[choice])}`;
  return `{${decision},"probabilities":${objectText(given)}${confidence === undefined ? '' : `,"confidence":${confidence}`}}`;
}
