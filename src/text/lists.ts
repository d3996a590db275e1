export type NonEmpty<T> = readonly [T, ...T[]];

export function isNonEmpty<T>(items: readonly T[] | undefined): items is NonEmpty<T> {
  return items !== undefined && items.length > 0;
}

export function mapNonEmpty<From, To>(items: NonEmpty<From>, convert: (item: From) => To): NonEmpty<To> {
  const first = convert(items[0]);
  return items.length === 1 ? [first] : [first, ...items.slice(1).map((item) => convert(item))];
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function sumOf<T>(items: readonly T[], read: (item: T) => number | boolean): number {
  let sum = 0;
  // A plain loop, since every figure passes through here before the engine has warmed up.
  for (let at = 0; at < items.length; at++) sum += +read(items[at] as T);
  return sum;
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

export function idsOf(items: readonly { id: string }[]): string[] {
  return items.map(({ id }) => id);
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

/** The same function, which works out the result for each key once. */
export function remembering<Key, Value>(resultOf: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = resultOf(key);
      known.set(key, value);
    }
    return value;
  };
}

/** The start of a list that may be too long to show or store. */
export interface Shortlist {
  first: string[];
  total: number;
}

export function shortlist(items: readonly string[], most = 5): Shortlist {
  return { first: items.slice(0, most), total: items.length };
}
