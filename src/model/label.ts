import { isObject } from '../text/json-text.ts';
import { isNonEmpty, mapNonEmpty, type NonEmpty, unique } from '../text/lists.ts';
import { fold } from '../text/strings.ts';
import { message, type Problem } from './message.ts';
import { hasOption, type Question, REMOVED } from './question.ts';
import { TYPES } from './types/index.ts';

/** What is right for a case: one option, any of several, or any but some. */
export type Label = string | NonEmpty<string> | { not: NonEmpty<string> };

/** By question id. A question that has no label is left out. */
export type Labels = ReadonlyMap<string, Label>;

/** A label as a case's line holds it. */
export type LabelValue = string | number | (string | number)[] | { not: string | number | (string | number)[] };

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

/** A label in any of its forms: `"billing"`, `["billing", "technical"]` or `{"not": "sales"}`. */
export function readAnyLabel(question: Question, value: unknown): Label | undefined {
  const isNegated = isObject(value) && Object.keys(value).join() === 'not';
  if (!isNegated && !Array.isArray(value)) return readLabel(question, value);
  const read = [isNegated ? value.not : value].flat().map((each) => readLabel(question, each));
  const options = unique(read.filter((option) => option !== undefined));
  // A label that makes every option right, or none, tests nothing.
  if (
    read.includes(undefined) ||
    !isNonEmpty(options) ||
    (options.length > 1 && options.length === question.options.length)
  )
    return undefined;
  if (isNegated) return options.length < question.options.length ? { not: options } : undefined;
  return options.length === 1 ? options[0] : options;
}

export function labelValue({ type }: Question, label: Label): LabelValue {
  const { labelValue: spelt } = TYPES[type];
  if (typeof label === 'string') return spelt(label);
  if (!('not' in label)) return label.map(spelt);
  return { not: label.not.length === 1 ? spelt(label.not[0]) : label.not.map(spelt) };
}

/** The options that a label makes right, of those that this question offers. */
export function rightOptions({ options }: Question, label: Label): NonEmpty<string> {
  if (typeof label === 'string') return [label];
  if (!('not' in label)) return label;
  const [first = REMOVED, ...others] = options.filter((option) => !label.not.includes(option));
  return [first, ...others];
}

/** The same label with each option under another name. */
export function mapLabel(label: Label, nameOf: (option: string) => string): Label {
  if (typeof label === 'string') return nameOf(label);
  return 'not' in label ? { not: mapNonEmpty(label.not, nameOf) } : mapNonEmpty(label, nameOf);
}

/** A label on one line, and the same text for equal labels: `billing`, `billing/technical`, `!sales`. */
export function labelText(label: Label): string {
  if (typeof label === 'string') return label;
  return 'not' in label ? `!${label.not.join('/')}` : label.join('/');
}

export function isSameLabel(a: Label | undefined, b: Label | undefined): boolean {
  return a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));
}
