import type { Case } from '../model/case.ts';
import { labelValue } from '../model/label.ts';
import type { Question } from '../model/question.ts';
import { type JsonText, members, stringOf } from '../text/json-text.ts';
import { isReserved, JSON_SUFFIX, LABEL_PREFIX, STAMP, STATE_PREFIX } from './names.ts';
import { isJsonStructure } from './sheet.ts';
import { stampOf } from './stamp.ts';

/** One column of an export, with a cell for each case. */
export interface TableColumn {
  name: string;
  /** Set if the cells are this question's labels. */
  question?: Question;
  cells: (string | number)[];
}

/** Cases laid out for a spreadsheet. */
export interface Table {
  columns: TableColumn[];
  rows: (string | number)[][];
}

const MOST_STATE_COLUMNS = 30;

/** Plain text where every value is text; otherwise JSON, in which an empty cell is a field that the state lacks. */
function stateColumn(name: string, values: readonly JsonText[]): TableColumn {
  const texts = values.every((value) => value[0] === '"') ? values.map(stringOf) : undefined;
  return texts && !texts.some(isJsonStructure)
    ? { name, cells: texts }
    : { name: name + JSON_SUFFIX, cells: [...values] };
}

/** The fields of the fullest state, if every state has some of them in that order, so that columns lose nothing. */
function sharedFields(states: readonly (readonly [string, JsonText][])[]): string[] | undefined {
  const fullest = states.reduce((most, fields) => (fields.length > most.length ? fields : most), []);
  const names = fullest.map(([name]) => name);
  const isInOrder = (fields: readonly [string, JsonText][]): boolean =>
    fields.length > 0 &&
    fields.map(([name]) => names.lastIndexOf(name)).every((place, at, all) => place > (all[at - 1] ?? -1));
  const fitsHeader = (name: string): boolean => /^\S(\P{Cc}*\S)?$/u.test(name) && !name.endsWith(JSON_SUFFIX);
  const canSplit = names.length > 0 && names.length <= MOST_STATE_COLUMNS && names.every(fitsHeader);
  return canSplit && states.every(isInOrder) ? names : undefined;
}

function stateColumns(cases: readonly Case[]): TableColumn[] {
  const states = cases.map(({ state }) => state);
  const split = states.map((state) => (state[0] === '{' ? members(state) : []));
  return (
    sharedFields(split)?.map((field) =>
      stateColumn(
        STATE_PREFIX + field,
        split.map((fields) => fields.find(([name]) => name === field)?.[1] ?? ''),
      ),
    ) ?? [stateColumn('state', states)]
  );
}

export function tableOf(cases: readonly Case[], questions: readonly Question[]): Table {
  const column = (name: string, read: (item: Case) => string | number | undefined): TableColumn => ({
    name,
    cells: cases.map((item) => read(item) ?? ''),
  });
  const labelColumns = questions.map((question) => ({
    ...column(isReserved(question.id) ? LABEL_PREFIX + question.id : question.id, ({ labels }) => {
      const label = labels.get(question.id);
      return label === undefined ? undefined : labelValue(question, label);
    }),
    question,
  }));
  const optional = [
    column('source', ({ source }) => source),
    column('tags', ({ tags }) => tags.join(', ')),
    column('pinned', ({ pinned }) => (pinned ? 'yes' : undefined)),
    column('skip', ({ skip }) => skip),
  ];
  const columns = [
    column('id', ({ id }) => id),
    ...stateColumns(cases),
    ...labelColumns,
    column('note', ({ note }) => note),
    ...optional.filter(({ cells }) => cells.some((cell) => cell !== '')),
    column(STAMP, (item) => stampOf(item, questions)),
  ];
  return { columns, rows: cases.map((_, at) => columns.map(({ cells }) => cells[at] ?? '')) };
}
