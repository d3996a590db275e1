import { digestOf } from '../text/digest.ts';
import { type JsonText, objectText } from '../text/json-text.ts';
import { sumOf } from '../text/lists.ts';
import type { Answer, Answers } from './answer.ts';
import { meanAnswer } from './decision.ts';
import { hasOption, type Question } from './question.ts';
import { TYPES } from './types/index.ts';

// What an application did with one case: the calls that it made, their answers, and what it returned.

export interface TracedQuestion {
  /** A baseline keeps only the type and the options of a wording that no other case shares. */
  question: Question;
  /** The digest of its whole text. */
  wording: string;
  answers: Answers;
}

export interface TracedCall {
  /** Of all that was sent, the model aside. */
  digest: string;
  /** The digest of the state and its images. */
  state: string;
  /** Set where the two digests above are of a masked state: that of the real one, which a baseline does not keep. */
  privateState?: string;
  /** The state itself, which a baseline does not keep. */
  stateText?: JsonText;
  requestedModel: string;
  model: string;
  asked: TracedQuestion[];
}

/** The name of each output's value, by output. */
export type Outputs = ReadonlyMap<string, string>;

export interface Trace {
  calls: TracedCall[];
  /** On the mean of each question's answers. */
  outputs: Outputs;
  /** Today's code on the answers of an earlier trace, by that trace. */
  onEarlier?: Map<Trace, Rerun>;
  /** Today's code on each round of repeats. */
  onRepeats?: Outputs[];
}

export interface Rerun extends Trace {
  /** Ids of the questions that the earlier trace has no answer to, and that got today's. */
  borrowed: string[];
}

/** A question in its call. */
export interface PlacedQuestion extends TracedQuestion {
  call: TracedCall;
  /** Of the call, from 0. */
  position: number;
}

export function placedQuestions({ calls }: Trace): PlacedQuestion[] {
  return calls.flatMap((call, position) => call.asked.map((asked) => ({ ...asked, call, position })));
}

export function questionCount({ calls }: Trace): number {
  return sumOf(calls, ({ asked }) => asked.length);
}

export function hasWording({ question, wording }: TracedQuestion): boolean {
  return digestOf(question.text) === wording;
}

export function instructionsDigest(asked: TracedQuestion): JsonText {
  const { instructions = '' } = asked.question;
  return hasWording(asked) ? JSON.stringify(digestOf(instructions)) : instructions;
}

/** A question with none of its words: its type, its options, and the digest of its instructions. */
export function outlineOf(asked: TracedQuestion): JsonText {
  const { type, options } = asked.question;
  const criteria = TYPES[type].criteriaText(
    options.map((option) => ({ option, description: '""' })),
    '{}',
  );
  return objectText([
    ['type', `"${type}"`],
    ['instructions', instructionsDigest(asked)],
    ['criteria', criteria ?? '{}'],
  ]);
}

/** The answer that the application is given. */
export function givenAnswer({ question, answers }: TracedQuestion): Answer {
  return meanAnswer(question, answers);
}

/** All that tells one asking of a question from another. */
export type Asking = Pick<PlacedQuestion, 'question' | 'wording' | 'position'> & {
  call: Pick<TracedCall, 'digest' | 'state' | 'privateState'>;
};

/** Two branches of a tree walk may share a question's id, and little else. */
function isSameQuestion(a: Question, b: Question): boolean {
  const shared = sumOf(a.options, (option) => hasOption(b, option));
  return a.type === b.type && 2 * shared > Math.min(a.options.length, b.options.length);
}

/** The same question among another run's: by its call's digest, then by the state and its id, and last by order. */
export function counterpartOf(asking: Asking, others: readonly PlacedQuestion[]): PlacedQuestion | undefined {
  const { question, wording, call, position } = asking;
  const named = others.filter((other) => other.question.id === question.id);
  const inPlace = (other: PlacedQuestion): boolean => other.position === position;
  // Several calls have one digest if their states mask alike.
  const ofDigest = named.filter((other) => other.call.digest === call.digest);
  const exact =
    ofDigest.find((other) => other.call.privateState === call.privateState) ??
    ofDigest.find(inPlace) ??
    ofDigest[0] ??
    others.find((other) => other.call.state === call.state && other.wording === wording);
  if (exact) return exact;
  const alike = named.filter((other) => isSameQuestion(other.question, question));
  const ofState = alike.filter((other) => other.call.state === call.state);
  return ofState.find(inPlace) ?? ofState[0] ?? alike.find(inPlace) ?? (alike.length === 1 ? alike[0] : undefined);
}

export interface QuestionPair {
  before: PlacedQuestion;
  after: PlacedQuestion;
}

/** The questions that both runs asked. */
export function sharedQuestions(earlier: Trace, later: Trace): QuestionPair[] {
  const others = placedQuestions(earlier);
  return placedQuestions(later).flatMap((after) => {
    const before = counterpartOf(after, others);
    return before ? [{ before, after }] : [];
  });
}

const answerKey = (asked: TracedQuestion): string => {
  const { probabilities, choice, score, confidence } = givenAnswer(asked);
  return JSON.stringify([[...probabilities], choice, score, confidence]);
};

export function hasSameAnswer({ before, after }: Record<'before' | 'after', TracedQuestion>): boolean {
  return before.answers === after.answers || answerKey(before) === answerKey(after);
}

/** The names of the outputs that both have, with other values. */
export function differingOutputs(a: Outputs, b: Outputs): string[] {
  return [...a].filter(([name, value]) => (b.get(name) ?? value) !== value).map(([name]) => name);
}
