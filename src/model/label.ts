import type { Problem } from '../suite/problems.ts';
import { didYouMean, fold } from '../text/suggest.ts';
import { quote } from '../text/words.ts';
import type { Option, Question } from './question.ts';

const NO = ['0', 'false', 'no', 'n', '否', '不是'];
const YES = ['1', 'true', 'yes', 'y', '是'];

interface Spellings {
  exact: Map<string, Option>;
  /** Undefined where two options differ only in letter case or spacing. */
  folded: Map<string, Option | undefined>;
}

const known = new WeakMap<Question, Spellings>();

function spellings(question: Question): Spellings {
  let found = known.get(question);
  if (found) return found;
  found = { exact: new Map(), folded: new Map() };
  for (const [option, name] of question.options.entries()) {
    found.exact.set(name, option);
    for (const spelling of question.type === 'noul' ? [NO, YES][option]! : [fold(name)]) {
      found.folded.set(spelling, found.folded.has(spelling) ? undefined : option);
    }
  }
  known.set(question, found);
  return found;
}

export function optionNamed(question: Question, name: string): Option | undefined {
  return spellings(question).exact.get(name);
}

/** The option that a typed value means: `"Billing "`, `"1"`, `true` and `是` all count. */
export function readLabel(question: Question, value: unknown): Option | undefined {
  if (typeof value === 'object' || value === undefined) return undefined;
  const { exact, folded } = spellings(question);
  const typed = String(value);
  return exact.get(typed) ?? folded.get(fold(typed)) ?? folded.get(fold(typed).replace(/^(\d+)\.0+$/, '$1'));
}

/** A parsed JSON value as the user wrote it, without a string's quotes. */
export function asTyped(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function whyNoLabel(question: Question, value: unknown): Required<Pick<Problem, 'cause' | 'fix'>> {
  const typed = asTyped(value);
  const cause = `${quote(typed)} is not a label of ${quote(question.id)}.`;
  if (typed.trim() === '') return { cause, fix: 'To leave the question unlabelled, remove the key or write null.' };
  if (question.type === 'noul') return { cause, fix: 'Use 1 or 0 (or true/false, yes/no, 是/否).' };
  if (question.type === 'score') return { cause, fix: `Use a level from 0 to ${question.options.length - 1}.` };
  return { cause, fix: didYouMean(typed, question.options) };
}

/** Whether a Score's values, taken together, run from 1 to the number of levels. */
export function looksCountedFromOne(question: Question, values: Iterable<unknown>): boolean {
  const levels = new Set(Array.from(values, Number));
  return question.type === 'score' && levels.has(question.options.length) && !levels.has(0);
}

export function countedFromOne(question: Question): Required<Pick<Problem, 'cause' | 'fix'>> {
  const levels = question.options.length;
  return {
    cause: `The labels of ${quote(question.id)} look counted from 1: they reach ${levels} and none is 0.`,
    fix: `Levels count from 0 to ${levels - 1}, as the API counts; subtract 1 from each.`,
  };
}

/** A label as cases.jsonl spells it. */
export function labelValue(question: Question, option: Option): string | number {
  return question.type === 'choice' ? question.options[option]! : option;
}
