import type { Answer } from '../model/answer.ts';
import type { Option, Question } from '../model/question.ts';
import { isCatchAll } from '../model/rules.ts';
import type { JsonText } from '../text/json-text.ts';
import { round } from '../text/numbers.ts';
import { type Terms, termsOf, textOf } from './offline-terms.ts';

/** The evidence, in matching words, that the fallback option starts with. */
const HEAD_START = 0.7;
/** How fast evidence turns into certainty. */
const SHARPNESS = 2.2;

interface Reading {
  /** For each term, the options that it speaks for. */
  clues: Map<string, [option: Option, weight: number][]>;
  /** What wins when nothing matches: a catch-all option, no, or level 0. */
  fallback: Option;
}

/** An option's name and description, with the part of the instructions that is about it. */
function wordingOf({ type, options, descriptions, instructions }: Question): string[] {
  const described = descriptions.map(textOf);
  const asked = textOf(instructions);
  if (type === 'noul') return [described[0]!, `${described[1]}\n${asked}`];
  const names = options.map((name) => (type === 'score' ? `level ${name}` : name));
  const nameTerms = names.map((name) => [...termsOf(name).keys()]);
  for (const sentence of asked.split(/[.;?!\n。；？！]/)) {
    const terms = termsOf(sentence);
    const named = nameTerms.flatMap((name, option) =>
      name.length > 0 && name.every((term) => terms.has(term)) ? [option] : [],
    );
    if (named.length === 1) described[named[0]!] += `\n${sentence}`;
  }
  return described.map((description, option) => (type === 'score' ? description : `${names[option]}\n${description}`));
}

function read(question: Question): Reading {
  const clues: Reading['clues'] = new Map();
  for (const [option, wording] of wordingOf(question).entries()) {
    for (const [term, weight] of termsOf(wording)) {
      const known = clues.get(term);
      if (known) known.push([option, weight]);
      else clues.set(term, [[option, weight]]);
    }
  }
  return { clues, fallback: question.type === 'choice' ? question.options.findIndex(isCatchAll) : 0 };
}

/** Two decimals that add up to exactly 1: the hundredths left over go to the largest remainders. */
function inHundredths(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight);
  const exact = weights.map((weight) => (100 * weight) / total);
  const whole = exact.map(Math.floor);
  const leftOver = 100 - whole.reduce((sum, hundredths) => sum + hundredths);
  const byRemainder = [...exact.keys()].sort((a, b) => (exact[b]! % 1) - (exact[a]! % 1));
  for (const option of byRemainder.slice(0, leftOver)) whole[option]!++;
  return whole.map((hundredths) => hundredths / 100);
}

function probabilitiesOf({ clues, fallback }: Reading, terms: Terms, options: number): number[] {
  const evidence = Array.from({ length: options }, (_, option): number => (option === fallback ? HEAD_START : 0));
  for (const [term, weight] of terms) {
    const owners = clues.get(term) ?? [];
    // A term that several options share tells them apart less.
    for (const [option, own] of owners) evidence[option]! += Math.min(weight, own) / owners.length;
  }
  // The root makes the tenth matching word count for less than the first. Options with none share one small weight.
  return inHundredths(evidence.map((amount) => Math.expm1(Math.min(50, SHARPNESS * amount ** 0.75)) + 1.5 / options));
}

const readings = new WeakMap<Question, Reading>();
let last: { state: JsonText; terms: Terms } | undefined;

/** The answer of `model: offline`, which counts the words that a state shares with each option. It is not Jev. */
export function offlineAnswer(question: Question, state: JsonText): Answer {
  if (!readings.has(question)) readings.set(question, read(question));
  if (last?.state !== state) last = { state, terms: termsOf(textOf(state)) };
  const options = question.options.length;
  const probabilities = probabilitiesOf(readings.get(question)!, last.terms, options);
  const answer: Answer = { probabilities, choice: undefined, score: undefined, confidence: undefined };
  if (question.type === 'noul') return answer;
  const top = Math.max(...probabilities);
  answer.confidence = options === 1 ? 1 : round((top - 1 / options) / (1 - 1 / options));
  if (question.type === 'choice') answer.choice = probabilities.indexOf(top);
  else answer.score = round(probabilities.reduce((sum, probability, level) => sum + probability * level, 0));
  return answer;
}
