import { compact, elements, type JsonText, members, objectText } from '../text/json-text.ts';
import { groupBy } from '../text/lists.ts';

/** One box of the form in which a person writes a state. */
export interface Field {
  /** Null when the box is the whole state. */
  name: string | null;
  /** For a box that takes JSON and not plain text, an empty value of the right shape. */
  skeleton: JsonText | null;
}

function skeletonOf(value: JsonText): JsonText {
  if (value[0] === '{') return objectText(members(value).map(([key, inner]) => [key, skeletonOf(inner)]));
  if (value[0] === '[') return `[${elements(value).slice(0, 1).map(skeletonOf)}]`;
  if (value[0] === '"') return '""';
  return value === 'null' ? value : /^[tf]/.test(value) ? 'false' : '0';
}

function fieldsOf(state: JsonText): Field[] {
  const parts: [string | null, JsonText][] = state[0] === '{' && state !== '{}' ? members(state) : [[null, state]];
  return parts.map(([name, value]) => ({ name, skeleton: value[0] === '"' ? null : skeletonOf(value) }));
}

/** The commonest shape among these states, so that a written case looks like what production sends. */
export function formFor(states: readonly JsonText[]): Field[] {
  const alike = groupBy(states.map(fieldsOf), (form) => JSON.stringify(form.map(({ name }) => name)));
  return [...alike.values()].sort((a, b) => b.length - a.length)[0]?.[0] ?? [{ name: null, skeleton: null }];
}

/** The state that the filled boxes spell. Throws a SyntaxError where a box for JSON holds none. */
export function stateFrom(form: readonly (Field & { typed: string })[]): JsonText {
  const fields: [string, JsonText][] = [];
  for (const { name, skeleton, typed } of form) {
    const text = typed.trim();
    if (skeleton !== null) JSON.parse(text);
    const value = skeleton === null ? JSON.stringify(text) : compact(text);
    if (name === null) return value;
    fields.push([name, value]);
  }
  return objectText(fields);
}
