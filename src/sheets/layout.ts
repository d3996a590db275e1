import { didYouMean, type Message, message } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { InputError } from '../suite/problems.ts';
import { shellWord } from '../text/strings.ts';
import { isTextName, stateCandidates, suitsField } from './guesses.ts';
import {
  type CaseField,
  FIELD_NAMES,
  FIELDS,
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
export interface SheetLayout {
  state: StatePart[];
  labels: Map<Question, Column>;
  fields: Map<CaseField, Column>;
  /** Columns that hold something, and are none of the above. */
  unused: Column[];
  /** The unused columns of a file in the shape of cases.jsonl. They are the user's own fields, and stay with the case. */
  ownFields: Column[];
}

interface ColumnChoices {
  map: readonly (readonly [target: string, column: string])[];
  ignore: readonly string[];
}

/** Whether the file is JSON in the shape of cases.jsonl. */
function hasLabelsObject({ unit, columns }: Sheet): boolean {
  return unit !== 'Row' && columns.some(({ name }) => isPrefixed(name, LABEL_PREFIX));
}

function refuse(sheet: Sheet, cause: Message, fix: Message): never {
  throw new InputError({ file: sheet.file, cause, fix });
}

/** The one column of this name, spelt exactly or else loosely. */
function columnNamed(sheet: Sheet, among: Iterable<Column>, name: string): Column | undefined {
  const alike = [...among].filter((column) => loosely(column.name) === loosely(name));
  const exact = alike.filter((column) => column.name === name);
  const found = exact.length > 0 ? exact : alike;
  if (found.length > 1) refuse(sheet, message('columns.nameUsedTwice', { name }), message('columns.rename'));
  return found[0];
}

function requiredColumn(sheet: Sheet, name: string): Column {
  const names = sheet.columns.map((column) => column.name);
  return (
    columnNamed(sheet, sheet.columns, name) ??
    columnNamed(sheet, sheet.columns, LABEL_PREFIX + name) ??
    refuse(sheet, message('columns.missing', { name }), didYouMean(name, names))
  );
}

function applyMap(sheet: Sheet, questions: readonly Question[], map: ColumnChoices['map']): SheetLayout {
  const layout: SheetLayout = { state: [], labels: new Map(), fields: new Map(), unused: [], ownFields: [] };
  const byId = new Map(questions.map((question) => [question.id, question]));
  const wholeStates = map.filter(([target]) => target === 'state').length;
  const targets = new Map<Column, string>();
  for (const [given, name] of map) {
    const isTarget = (word: string): boolean => byId.has(word) || isReserved(word);
    if (!isTarget(given) && isTarget(name) && columnNamed(sheet, sheet.columns, given)) {
      const fix = message('columns.targetFirst', { mapping: shellWord(`${name}=${given}`) });
      refuse(sheet, message('columns.isAColumn', { name: given }), fix);
    }
    const column = requiredColumn(sheet, name);
    const target = given === 'state' && wholeStates > 1 ? STATE_PREFIX + column.name : given;
    const keepOne = message('common.keepOne');
    if ([...targets.values()].includes(target)) refuse(sheet, message('columns.targetTwice', { target }), keepOne);
    const earlier = targets.get(column);
    if (earlier !== undefined) refuse(sheet, message('columns.mappedTwice', { name, earlier, target }), keepOne);
    targets.set(column, target);
    const field = FIELDS.find((each) => each === target && (each === 'id' || each === 'note' || !byId.has(each)));
    const question = byId.get(isPrefixed(target, LABEL_PREFIX) ? target.slice(LABEL_PREFIX.length) : target);
    if (target === 'state') layout.state.push({ column });
    else if (isPrefixed(target, STATE_PREFIX)) layout.state.push({ field: target.slice(STATE_PREFIX.length), column });
    else if (field) layout.fields.set(field, column);
    else if (question) layout.labels.set(question, column);
    else {
      const fix = didYouMean(target, [...byId.keys(), 'state', 'state.FIELD', ...FIELDS]);
      refuse(sheet, message('columns.unknownTarget', { target }), fix);
    }
  }
  return layout;
}

function findState(sheet: Sheet, layout: SheetLayout, free: Set<Column>, questions: readonly Question[]): StatePart[] {
  const fields = [...free].filter(({ name }) => isPrefixed(name, STATE_PREFIX));
  const whole = columnNamed(sheet, free, 'state');
  const parts: StatePart[] = fields.map((column) => ({ field: column.name.slice(STATE_PREFIX.length), column }));
  if (fields.length > 0) return whole ? [{ column: whole }, ...parts] : parts;
  const candidates = stateCandidates(sheet, [...free], questions);
  // A ticket system's `state` says open or closed, beside the column with the text.
  if (whole) return candidates.some(isTextName) && sheet.unit === 'Row' ? [] : [{ column: whole }];
  // With no known name at all, the row taken for the header may be a case.
  const hasKnownName = candidates.some(isTextName) || layout.labels.size + layout.fields.size > 0;
  return candidates.length === 1 && hasKnownName ? candidates.map((column) => ({ column })) : [];
}

/** A database's export holds whole states as JSON in a column that does not say so. */
function withJsonNoticed(sheet: Sheet, part: StatePart): StatePart {
  if (part.field !== undefined || part.column.isJson) return part;
  const values = valuesOf(sheet, part.column);
  const isJson = values.filter(isJsonStructure).length * 2 > values.length;
  return { column: { ...part.column, isJson } };
}

/** Gives each column its part: first as the user chose, then by its name. */
export function layoutOf(sheet: Sheet, questions: readonly Question[], choices: ColumnChoices): SheetLayout {
  const layout = applyMap(sheet, questions, choices.map);
  const free = new Set(sheet.columns);
  for (const name of choices.ignore) free.delete(requiredColumn(sheet, name));
  for (const column of [...layout.labels.values(), ...layout.fields.values()]) free.delete(column);
  for (const { column } of layout.state) free.delete(column);

  function assign<Key>(found: Map<Key, Column>, key: Key, name: string, among: Iterable<Column> = free): void {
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
        assign(layout.labels, question, name, isExact ? [...free].filter((column) => column.name === name) : free);
      }
    }
  }
  for (const field of FIELDS) {
    const suitable = [...free].filter(
      (column) => FIELD_NAMES[field].includes(loosely(column.name)) && suitsField(field, valuesOf(sheet, column)),
    );
    for (const name of FIELD_NAMES[field]) assign(layout.fields, field, name, suitable);
  }
  if (layout.state.length === 0) layout.state = findState(sheet, layout, free, questions);
  for (const { column } of layout.state) free.delete(column);

  const fields = layout.state.map(({ field }) => field);
  if (fields.length > 1 && (fields.includes(undefined) || new Set(fields).size < fields.length)) {
    refuse(sheet, message('columns.stateTwice'), message('columns.useStateOrFields'));
  }
  const state = layout.state.map((part) => withJsonNoticed(sheet, part));
  const unused = [...free].filter((column) => valuesOf(sheet, column, 1).length > 0);
  const isOwn = ({ name }: Column): boolean => name !== 'logged' && !isPrefixed(name, LABEL_PREFIX);
  return { ...layout, state, unused, ownFields: hasLabelsObject(sheet) ? unused.filter(isOwn) : [] };
}
