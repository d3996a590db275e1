import { follow, IN_TEXT_WITH_NULLS, named, parsePath, unwrapped } from '../text/fields.ts';
import { isObject, type JsonText } from '../text/json-text.ts';
import { type Column, cellOf, isJsonText, type Row, type Sheet, valuesOf } from './sheet.ts';

// Columns that a file holds inside others, such as `data.text`. Each is added to the sheet when it is first named.

export function addColumn(
  sheet: Sheet,
  column: Pick<Column, 'name' | 'parent' | 'role'>,
  read: (row: Row) => JsonText | undefined,
): Column {
  const added = { ...column, at: sheet.columns.length, isJson: true };
  for (const row of sheet.rows) row.cells[added.at] = read(row);
  sheet.columns.push(added);
  return added;
}

function jsonOf(row: Row, column: Column): JsonText {
  const cell = cellOf(row, column);
  return column.isJson && isJsonText(cell) ? cell : JSON.stringify(cell);
}

/** The column that a path such as `annotations[0].result` leads to, if any row has something there. */
export function columnAtPath(sheet: Sheet, path: string): Column | undefined {
  for (const { key, rest } of parsePath(path).toReversed()) {
    const [parent, another] = named(sheet.columns, key, ({ name }) => name);
    if (!parent || another) continue;
    if (!rest) return parent;
    const read = (row: Row): JsonText | undefined => follow(jsonOf(row, parent), rest, IN_TEXT_WITH_NULLS);
    if (sheet.rows.some((row) => read(row) !== undefined)) return addColumn(sheet, { name: path, parent }, read);
  }
  return undefined;
}

const MOST_KEYS = 300;

/** The keys of the objects that a column holds. None if they are so many that they must be data. */
export function keysOf(sheet: Sheet, column: Column): string[] {
  const keys = new Set<string>();
  for (const value of valuesOf(sheet, column, Infinity)) {
    const object = unwrapped(value);
    if (isObject(object)) for (const key of Object.keys(object)) keys.add(key);
    if (keys.size > MOST_KEYS) return [];
  }
  return [...keys];
}

export function childColumn(sheet: Sheet, parent: Column, key: string): Column {
  const name = `${parent.name}.${key}`;
  return (
    sheet.columns.find((column) => column.name === name) ??
    addColumn(sheet, { name, parent }, (row) => IN_TEXT_WITH_NULLS.child(jsonOf(row, parent), key, false))
  );
}

export function isInside({ parent }: Column, outer: Column): boolean {
  return parent !== undefined && (parent.at === outer.at || isInside(parent, outer));
}

/** For `expect.route`, `route`. */
export function lastName({ name }: Pick<Column, 'name'>): string {
  return name.slice(name.lastIndexOf('.') + 1) || name;
}
