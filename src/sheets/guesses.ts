import { SOURCES } from '../model/case.ts';
import { readLabel } from '../model/label.ts';
import type { Question } from '../model/question.ts';
import { fold } from '../text/strings.ts';
import { nearest } from '../text/suggest.ts';
import { type CaseField, LABEL_NAMES, loosely, OPINION, TEXT_NAMES } from './names.ts';
import { type Column, isJsonStructure, type Sheet, valuesOf } from './sheet.ts';

const YES = ['1', 'true', 'yes', 'y', '是'];
const NO = ['0', 'false', 'no', 'n', '否'];

export function yesOrNo(text: string): boolean | undefined {
  return YES.includes(fold(text)) || (NO.includes(fold(text)) ? false : undefined);
}

/** A column called `source` or `skip` in someone's own sheet often means something else. */
export function suitsField(field: CaseField, values: readonly string[]): boolean {
  if (field === 'source')
    return values.length === 0 || values.some((value) => SOURCES.some((source) => source === fold(value)));
  if (field === 'skip') return values.every((value) => value === 'false' || yesOrNo(value) === undefined);
  return true;
}

export function holdsLabelsOf(question: Question, values: readonly string[]): boolean {
  const valid = values.filter((value) => value.length < 300 && readLabel(question, value) !== undefined);
  return valid.length > 0 && valid.length >= 0.8 * values.length;
}

/** The question whose labels a column seems to hold, going by its name and its values. */
export function likelyQuestion(sheet: Sheet, column: Column, questions: readonly Question[]): Question | undefined {
  const values = valuesOf(sheet, column);
  if (values.length === 0) return undefined;
  const fitting = questions.filter((question) => holdsLabelsOf(question, values));
  const near = (among: readonly Question[]): Question | undefined => {
    const id = nearest(
      column.name,
      among.map((question) => question.id),
    );
    return among.find((question) => question.id === id);
  };
  if (fitting.length > 0) return near(fitting) ?? fitting[0];
  if (isProse(values)) return undefined;
  return near(questions) ?? (questions.length === 1 && isLabelName(column) ? questions[0] : undefined);
}

function isLabelName({ name }: Column): boolean {
  return LABEL_NAMES.includes(loosely(name));
}

/** Mostly different, and mostly sentences or JSON. */
function isProse(values: readonly string[]): boolean {
  const isSentence = (value: string): boolean =>
    /\p{L}\S{0,40}\s+\S{0,40}\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{5}/u.test(
      value.slice(0, 300),
    ) || isJsonStructure(value);
  return new Set(values).size * 2 > values.length && values.filter(isSentence).length * 2 > values.length;
}

/** The columns that could be the state: those named like a text, and any that read like a longer one. */
export function stateCandidates(sheet: Sheet, free: readonly Column[], questions: readonly Question[]): Column[] {
  const possible = free.filter((column) => {
    const values = valuesOf(sheet, column);
    const isOpinion = OPINION.test(loosely(column.name)) || isLabelName(column);
    return values.length > 0 && !isOpinion && !questions.some((question) => holdsLabelsOf(question, values));
  });
  const named = possible.filter(isTextName);
  const lengthOf = (column: Column): number => valuesOf(sheet, column).join('').length;
  const longest = Math.max(0, ...named.map(lengthOf));
  return possible.filter(
    (column) => named.includes(column) || (isProse(valuesOf(sheet, column)) && lengthOf(column) > longest),
  );
}

export function isTextName({ name }: Column): boolean {
  return TEXT_NAMES.includes(loosely(name));
}
