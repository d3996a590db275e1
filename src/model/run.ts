import { getOrCreate } from '../text/lists.ts';
import type { Answers } from './answer.ts';
import type { CaseFacts } from './case.ts';
import { type Observation, observe, rightLabels } from './observation.ts';
import type { Question } from './question.ts';
import type { RuledQuestion } from './rules.ts';
import type { Trace } from './trace.ts';

/** One version of a suite with its answers: the candidate that is being judged, or a baseline. */
export interface Run<Item extends CaseFacts = CaseFacts> {
  endpoint: string;
  /** The model that was asked for, which may be an alias. */
  requestedModel: string;
  /** The model that answered; null when nothing did. */
  model: string | null;
  /** Whether every request carried all the questions, for a server that decides them jointly. */
  wholeRequests: boolean;
  tolerance: number;
  questions: readonly RuledQuestion[];
  cases: readonly Item[];
  /** By question id and then case id, in the order of the cases, for those that have a label and a valid answer. */
  observations: Map<string, Map<string, Observation<Item>>>;
  /** Set for an application: what it did, by case id. The observations follow from these. */
  traces?: Map<string, Trace>;
}

const newMap = <Key, Value>(): Map<Key, Value> => new Map();

export function observationOf<Item extends CaseFacts>(
  { observations }: Run<Item>,
  question: string,
  id: string,
): Observation<Item> | undefined {
  return observations.get(question)?.get(id);
}

export function observationsOf<Item extends CaseFacts>(run: Run<Item>, question: string): Observation<Item>[] {
  return [...(run.observations.get(question)?.values() ?? [])];
}

/** Puts a case's answers into a run that is being built, in place of any that it had. */
export function setAnswers<Item extends CaseFacts>(
  run: Run<Item>,
  item: Item,
  question: RuledQuestion,
  answers: Answers,
): void {
  const labels = rightLabels(item, question, answers[0].choice === undefined ? undefined : [answers[0].choice]);
  if (!labels) return;
  getOrCreate(run.observations, question.id, newMap).set(item.id, observe(item, question, labels, answers));
}

/** The other questions that an answer depends on, as text: none, unless the server decides them jointly. */
export function jointQuestionsText({
  wholeRequests,
  questions,
}: {
  wholeRequests: boolean;
  questions: readonly Question[];
}): string {
  return wholeRequests ? questions.map(({ text }) => text).join() : '';
}

export const OFFLINE_MODEL = 'offline';

/** Its number goes up whenever the built-in model would answer differently, so that old answers are not reused. */
export const OFFLINE_ENDPOINT = 'built-in/1';

const JEV_VERSION = /^([\w.-]+\/)?jev-\d+\.\d+\.\d+$/i;
const ENDS_IN_A_DATE = /(?<!\d)20\d\d(-?)(0[1-9]|1[0-2])\1(0[1-9]|[12]\d|3[01])$/;

/** Whether a model name stands for one fixed model, so that its answers can be reused. A size or a tag does not. */
export function isVersion(model: string | null): boolean {
  return model !== null && (model === OFFLINE_MODEL || JEV_VERSION.test(model) || ENDS_IN_A_DATE.test(model));
}

/** A gateway adds its own prefix and a date to the name that was asked for. */
export function isSameModel(answering: string, asked: string): boolean {
  const bare = (name: string): string => name.trim().replace(/^.*\//, '');
  const added = bare(answering).startsWith(bare(asked)) ? bare(answering).slice(bare(asked).length) : undefined;
  return added === '' || (isVersion(asked) && /^([-.]\d+)+$/.test(added ?? ''));
}

/** What the gate needs to know of where the candidate's answers came from. */
export interface Provenance {
  /** Set for answers recorded elsewhere, with the questions whose answers show another wording than the suite's. */
  recorded?: { mismatched: readonly string[] };
}
