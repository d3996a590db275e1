import type { Question } from '../model/question.ts';
import { loosely } from '../text/fields.ts';
import { LABEL_NAMES } from '../text/headers.ts';
import { groupBy } from '../text/lists.ts';
import { childColumn, isInside, keysOf, lastName } from './derived.ts';
import { holdsLabelsOf } from './guesses.ts';
import { type Column, type Sheet, valuesOf } from './sheet.ts';

// Labels inside objects. Such a column is opened: among the `free` columns, one for each of its keys takes its place.

const namesOne = (key: string, questions: readonly Question[]): boolean =>
  questions.some(({ id }) => loosely(id) === loosely(key));

const childrenOf = (sheet: Sheet, column: Column): Column[] =>
  keysOf(sheet, column).map((key) => childColumn(sheet, column, key));

/** A column that is added to the set is visited too, so objects within objects are opened. */
function openEach(sheet: Sheet, free: Set<Column>, shouldOpen: (column: Column) => boolean): void {
  for (const column of free) {
    if (!shouldOpen(column)) continue;
    free.delete(column);
    for (const child of childrenOf(sheet, column)) free.add(child);
  }
}

/** Opens groups of labels, such as `"expect": {"route": "billing"}`, and objects of which the user has `taken` a part. */
export function openLabelObjects(
  sheet: Sheet,
  free: Set<Column>,
  questions: readonly Question[],
  taken: readonly Column[],
): void {
  openEach(
    sheet,
    free,
    (column) =>
      taken.some((part) => isInside(part, column)) ||
      (LABEL_NAMES.includes(loosely(column.name)) && keysOf(sheet, column).some((key) => namesOne(key, questions))),
  );
}

const DEEPEST = 3;

/** Opens any other object that has labels of these questions in it, so that they are neither missed nor sent as the state. */
export function openOtherObjects(sheet: Sheet, free: Set<Column>, questions: readonly Question[], given: string): void {
  function hasLabels(column: Column, depth: number): boolean {
    return keysOf(sheet, column).some((key) => {
      const asked = LABEL_NAMES.includes(loosely(key)) ? questions : questions.filter((each) => namesOne(key, [each]));
      const values = asked.length > 0 ? valuesOf(sheet, childColumn(sheet, column, key)) : [];
      if (asked.some((question) => question.options.length === 0 || holdsLabelsOf(question, values))) return true;
      return depth < DEEPEST && hasObjectsAt(column, key) && hasLabels(childColumn(sheet, column, key), depth + 1);
    });
  }
  const hasObjectsAt = (column: Column, key: string): boolean =>
    valuesOf(sheet, column).some((value) => value.replace(/\s/g, '').includes(`${JSON.stringify(key)}:{`));
  const isState = ({ name }: Column): boolean => [given, 'state'].includes(loosely(name.replace(/\..*/s, '')));
  if (questions.length > 0) openEach(sheet, free, (column) => !isState(column) && hasLabels(column, 1));
}

/** The id that each column of a group of labels names. `labels.` is always such a group; `gold.` if it names a question. */
export function labelKeys(columns: Iterable<Column>, questions: readonly Question[]): Map<Column, string> {
  const groupOf = ({ name }: Column): string => (lastName({ name }) === name ? '' : loosely(name.replace(/\..*/s, '')));
  const keyOf = ({ name }: Column): string => name.slice(name.indexOf('.') + 1);
  const keys = new Map<Column, string>();
  for (const [group, members] of groupBy(columns, groupOf)) {
    const hasQuestion = LABEL_NAMES.includes(group) && members.some((column) => namesOne(keyOf(column), questions));
    if (group === 'labels' || hasQuestion) for (const column of members) keys.set(column, keyOf(column));
  }
  return keys;
}
