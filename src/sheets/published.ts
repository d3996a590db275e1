import type { Question } from '../model/question.ts';
import { loosely } from '../text/fields.ts';
import { LABEL_NAMES } from '../text/headers.ts';
import { isObject, parseOrNothing, readable } from '../text/json-text.ts';
import { getOrCreate, unique } from '../text/lists.ts';
import { addColumn, childColumn, keysOf } from './derived.ts';
import { LABEL_PREFIX } from './names.ts';
import { cellOf, isBlank, type Row, type Sheet, textOf, valuesOf } from './sheet.ts';

// Shapes in which other tools publish labels. Each is given the columns that a plain table would have.

const objectsIn = (list: unknown): Record<string, unknown>[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** What each person chose for a task, by the name of the control. Ground truth overrules the others. */
function choicesIn(annotations: string): Map<string, unknown[]>[] {
  const kept = objectsIn(parseOrNothing(annotations)).filter((each) => !each.was_cancelled && !each.skipped);
  const truths = kept.filter((each) => each.ground_truth);
  return (truths.length > 0 ? truths : kept).map(({ result }) => {
    const choices = new Map<string, unknown[]>();
    for (const { from_name: control = 'label', value } of objectsIn(result)) {
      const typed = isObject(value) && Array.isArray(value.text) ? value.text.join('\n') : undefined;
      if (value !== undefined) getOrCreate(choices, `${control}`, () => []).push(typed ?? value);
    }
    return choices;
  });
}

/** Label Studio's JSON: a task has `data`, and `annotations` by any number of people. Each of those becomes a row. */
function readTasks(sheet: Sheet): void {
  const data = sheet.columns.find(({ name }) => name === 'data');
  const annotations = sheet.columns.find(({ name }) => name === 'annotations' || name === 'completions');
  if (!data || !annotations || !valuesOf(sheet, annotations, Infinity).some((cell) => cell.includes('"result"')))
    return;
  for (const column of sheet.columns) if (column.name !== 'id') column.role = 'bookkeeping';
  for (const key of keysOf(sheet, data)) childColumn(sheet, data, key);
  const chosen = new Map<Row, Map<string, unknown[]>>();
  sheet.rows = sheet.rows.flatMap((task) => {
    const rows = choicesIn(cellOf(task, annotations)).map((choices) => {
      const row = { ...task, cells: [...task.cells] };
      chosen.set(row, choices);
      return row;
    });
    return rows.length > 0 ? rows : task;
  });
  for (const name of unique([...chosen.values()].flatMap((choices) => [...choices.keys()]))) {
    addColumn(sheet, { name, role: 'labels' }, (row) => {
      const values = chosen.get(row)?.get(name);
      return values && JSON.stringify(values.length === 1 ? values[0] : values);
    });
  }
}

const BOOKKEEPING = ['annotation_id', 'annotator', 'created_at', 'updated_at', 'lead_time', 'agreement'];

/** Label Studio's CSV, TSV and JSON-MIN. */
function markBookkeeping({ columns }: Sheet): void {
  if (!columns.some(({ name }) => name === 'annotation_id')) return;
  for (const column of columns) if (BOOKKEEPING.includes(column.name)) column.role = 'bookkeeping';
}

/** One row per state and question, which is named by its id or its instructions. */
function spreadQuestions(sheet: Sheet, questions: readonly Question[]): void {
  const which = sheet.columns.find(({ name }) => ['question', 'questionid'].includes(loosely(name)));
  const [labels, another] = sheet.columns.filter(({ name }) => LABEL_NAMES.includes(loosely(name)));
  if (!which || !labels || another) return;
  const askedIn = (row: Row): Question | undefined => {
    const text = textOf(row, which).trim();
    const [worded, alike] = questions.filter(
      ({ instructions }) => instructions && readable(instructions).trim() === text,
    );
    return questions.find(({ id }) => id === text) ?? (alike ? undefined : worded);
  };
  if (!sheet.rows.every((row) => askedIn(row) || isBlank(textOf(row, labels)))) return;
  const asked = unique(sheet.rows.flatMap((row) => askedIn(row) ?? []));
  for (const question of asked) {
    const name = LABEL_PREFIX + question.id;
    const column = addColumn(sheet, { name }, (row) => (askedIn(row) === question ? cellOf(row, labels) : undefined));
    column.isJson = labels.isJson;
  }
  if (asked.length > 0) for (const column of [which, labels]) column.role = 'bookkeeping';
}

export function readPublishedShapes(sheet: Sheet, questions: readonly Question[]): void {
  readTasks(sheet);
  markBookkeeping(sheet);
  spreadQuestions(sheet, questions);
}
