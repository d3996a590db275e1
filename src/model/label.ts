import { fold } from '../text/strings.ts';
import { message, type Problem } from './message.ts';
import { hasOption, type Question } from './question.ts';
import { TYPES } from './types/index.ts';

/** The right option by question id. A question that has no label is left out. */
export type Labels = ReadonlyMap<string, string>;

type Advice = Required<Pick<Problem, 'cause' | 'fix'>>;

/** Undefined where two options differ only in letter case or spacing. */
type Spellings = Map<string, string | undefined>;
const known = new WeakMap<Question, Spellings>();

function spellingsOf(question: Question): Spellings {
  let spellings = known.get(question);
  if (spellings) return spellings;
  spellings = new Map();
  for (const option of question.options) {
    for (const spelling of TYPES[question.type].spellings(option))
      spellings.set(spelling, spellings.has(spelling) ? undefined : option);
  }
  known.set(question, spellings);
  return spellings;
}

/** The option that a typed value means: `"Billing "`, `"1"`, `true` and `是` all count. */
export function readLabel(question: Question, value: unknown): string | undefined {
  if (typeof value === 'object' || value === undefined) return undefined;
  const typed = String(value);
  if (hasOption(question, typed)) return typed;
  const spellings = spellingsOf(question);
  return spellings.get(fold(typed)) ?? spellings.get(fold(typed).replace(/^(\d+)\.0+$/, '$1'));
}

/** A parsed JSON value as the user wrote it, without a string's quotes. */
export function asTyped(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function whyNoLabel(question: Question, value: unknown): Advice {
  const typed = asTyped(value);
  return {
    cause: message('label.unknown', { typed, question: question.id }),
    fix: typed.trim() === '' ? message('label.blank') : TYPES[question.type].labelAdvice(question, typed),
  };
}

/** The problem with a Score's values if, taken together, they run from 1 to the number of levels. */
export function countedFromOne({ id, type, options }: Question, values: Iterable<unknown>): Advice | undefined {
  const levels = options.length;
  const seen = new Set(Array.from(values, Number));
  if (TYPES[type].options !== 'numbered' || !seen.has(levels) || seen.has(0)) return undefined;
  return {
    cause: message('label.countedFromOne', { question: id, levels }),
    fix: message('label.subtractOne', { highest: levels - 1 }),
  };
}

/** A label as cases.jsonl spells it. */
export function labelValue({ type }: Question, option: string): string | number {
  return TYPES[type].labelValue(option);
}
