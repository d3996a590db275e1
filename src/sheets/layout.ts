import { didYouMean } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { InputError } from '../suite/problems.ts';
import { quote, shellWord } from '../text/strings.ts';
import { isTextName, stateCandidates, suitsField } from './guesses.ts';
import {
  FIELD_NAMES,
  FIELDS,
  type Field,
  isPrefixed,
  isReserved,
  LABEL_PREFIX,
  loosely,
  STATE_PREFIX,
} from './names.ts';
import { type Column, isJsonStructure, type Sheet, valuesOf } from './sheet.ts';

/** The whole state, or with `field` one field of it. */
export interface StatePart {
  field?: string;
  column: Column;
}

/** What each column of a sheet is. */
export interface Layout {
  state: StatePart[];
  labels: Map<Question, Column>;
  fields: Map<Field, Column>;
  /** Columns that hold something, and are none of the above. */
  unused: Column[];
}

interface ColumnChoices {
  map: readonly (readonly [target: string, column: string])[];
  ignore: readonly string[];
}

/** Whether the file is JSON in the shape of cases.jsonl. */
export function hasLabelsObject({ unit, columns }: Sheet): boolean {
  return unit !== 'Row' && columns.some(({ name }) => isPrefixed(name, LABEL_PREFIX));
}

function refuse(sheet: Sheet, cause: string, fix: string): never {
  throw new InputError({ file: sheet.file, cause, fix });
}

/** The one column of this name, spelt exactly or else loosely. */
function columnNamed(sheet: Sheet, among: Iterable<Column>, name: string): Column | undefined {
  const alike = [...among].filter((column) => loosely(column.name) === loosely(name));
  const exact = alike.filter((column) => column.name === name);
  const found = exact.length > 0 ? exact : alike;
  if (found.length > 1) refuse(sheet, `More than one column is called ${quote(name)}.`, 'Rename all but one.');
  return found[0];
}

function requiredColumn(sheet: Sheet, name: string): Column {
  const names = sheet.columns.map((column) => column.name);
  return (
    columnNamed(sheet, sheet.columns, name) ??
    columnNamed(sheet, sheet.columns, LABEL_PREFIX + name) ??
    refuse(sheet, `There is no column ${quote(name)}.`, didYouMean(name, names))
  );
}

function applyMap(sheet: Sheet, questions: readonly Question[], map: ColumnChoices['map']): Layout {
  const layout: Layout = { state: [], labels: new Map(), fields: new Map(), unused: [] };
  const byId = new Map(questions.map((question) => [question.id, question]));
  const wholeStates = map.filter(([target]) => target === 'state').length;
  const targets = new Map<Column, string>();
  for (const [given, name] of map) {
    const isTarget = (word: string): boolean => byId.has(word) || isReserved(word);
    if (!isTarget(given) && isTarget(name) && columnNamed(sheet, sheet.columns, given)) {
      refuse(sheet, `${quote(given)} is a column.`, `The target comes first: --map ${shellWord(`${name}=${given}`)}.`);
    }
    const column = requiredColumn(sheet, name);
    const target = given === 'state' && wholeStates > 1 ? STATE_PREFIX + column.name : given;
    if ([...targets.values()].includes(target)) refuse(sheet, `--map names ${quote(target)} twice.`, 'Keep one.');
    if (targets.has(column)) {
      const cause = `--map takes the column ${quote(name)} for both ${quote(targets.get(column)!)} and ${quote(target)}.`;
      refuse(sheet, cause, 'Keep one.');
    }
    targets.set(column, target);
    const isField = target === 'id' || target === 'note' || (FIELDS.includes(target as Field) && !byId.has(target));
    const question = byId.get(isPrefixed(target, LABEL_PREFIX) ? target.slice(LABEL_PREFIX.length) : target);
    if (target === 'state') layout.state.push({ column });
    else if (isPrefixed(target, STATE_PREFIX)) layout.state.push({ field: target.slice(STATE_PREFIX.length), column });
    else if (isField) layout.fields.set(target as Field, column);
    else if (question) layout.labels.set(question, column);
    else {
      const fix = didYouMean(target, [...byId.keys(), 'state', 'state.FIELD', ...FIELDS]);
      refuse(sheet, `--map names ${quote(target)}, which is no question and no part of a case.`, fix);
    }
  }
  return layout;
}

function findState(sheet: Sheet, layout: Layout, free: Set<Column>, questions: readonly Question[]): StatePart[] {
  const fields = [...free].filter(({ name }) => isPrefixed(name, STATE_PREFIX));
  const whole = columnNamed(sheet, free, 'state');
  const parts: StatePart[] = fields.map((column) => ({ field: column.name.slice(STATE_PREFIX.length), column }));
  if (fields.length > 0) return whole ? [{ column: whole }, ...parts] : parts;
  const candidates = stateCandidates(sheet, [...free], questions);
  // A ticket system's `state` says open or closed, beside the column with the text.
  if (whole) return candidates.some(isTextName) && sheet.unit === 'Row' ? [] : [{ column: whole }];
  const [only] = candidates;
  // With no known name at all, the row taken for the header may be a case.
  const isClear = candidates.length === 1 && (isTextName(only!) || layout.labels.size + layout.fields.size > 0);
  return isClear ? [{ column: only! }] : [];
}

/** A database's export holds whole states as JSON in a column that does not say so. */
function withJsonNoticed(sheet: Sheet, part: StatePart): StatePart {
  if (part.field !== undefined || part.column.isJson) return part;
  const values = valuesOf(sheet, part.column);
  const isJson = values.filter(isJsonStructure).length * 2 > values.length;
  return { column: { ...part.column, isJson } };
}

/** Gives each column its part: first as the user chose, then by its name. */
export function layoutOf(sheet: Sheet, questions: readonly Question[], choices: ColumnChoices): Layout {
  const layout = applyMap(sheet, questions, choices.map);
  const free = new Set(sheet.columns);
  for (const name of choices.ignore) free.delete(requiredColumn(sheet, name));
  for (const column of [...layout.labels.values(), ...layout.fields.values()]) free.delete(column);
  for (const { column } of layout.state) free.delete(column);

  function claim<Key>(found: Map<Key, Column>, key: Key, name: string, among: Iterable<Column> = free): void {
    const column = found.has(key) ? undefined : columnNamed(sheet, among, name);
    if (column && free.delete(column)) found.set(key, column);
  }
  // In JSON with a `labels` object, a key beside it is not a label, whatever its name.
  const prefixes = hasLabelsObject(sheet) ? [LABEL_PREFIX] : [LABEL_PREFIX, ''];
  // Exact names go first, since two question ids may differ only in letter case.
  for (const isExact of [true, false]) {
    for (const prefix of prefixes) {
      for (const question of questions) {
        const name = prefix + question.id;
        claim(layout.labels, question, name, isExact ? [...free].filter((column) => column.name === name) : free);
      }
    }
  }
  for (const field of FIELDS) {
    const suitable = [...free].filter(
      (column) => FIELD_NAMES[field].includes(loosely(column.name)) && suitsField(field, valuesOf(sheet, column)),
    );
    for (const name of FIELD_NAMES[field]) claim(layout.fields, field, name, suitable);
  }
  if (layout.state.length === 0) layout.state = findState(sheet, layout, free, questions);
  for (const { column } of layout.state) free.delete(column);

  const fields = layout.state.map(({ field }) => field);
  if (fields.length > 1 && (fields.includes(undefined) || new Set(fields).size < fields.length)) {
    refuse(sheet, 'The state, or one of its fields, is given twice.', 'Use `state`, or one `state.FIELD` per field.');
  }
  const state = layout.state.map((part) => withJsonNoticed(sheet, part));
  return { ...layout, state, unused: [...free].filter((column) => valuesOf(sheet, column, 1).length > 0) };
}
