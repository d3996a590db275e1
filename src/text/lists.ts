export type NonEmpty<T> = readonly [T, ...T[]];

export function isNonEmpty<T>(items: readonly T[] | undefined): items is NonEmpty<T> {
  return items !== undefined && items.length > 0;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function sumOf<T>(items: readonly T[], read: (item: T) => number | boolean): number {
  return items.reduce((sum, item) => sum + +read(item), 0);
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function byId<T extends { id: string }>(items: Iterable<T>): Map<string, T> {
  const found = new Map<string, T>();
  for (const item of items) found.set(item.id, item);
  return found;
}

/** The value under `key`, which `create` makes the first time. */
export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

/** The start of a list that may be too long to show or store. */
export interface Shortlist {
  first: string[];
  total: number;
}

export function shortlist(items: readonly string[], most = 5): Shortlist {
  return { first: items.slice(0, most), total: items.length };
}
