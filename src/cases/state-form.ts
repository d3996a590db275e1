import { compact, elements, type JsonText, members, objectText } from '../text/json-text.ts';
import { some } from '../text/words.ts';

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
  const forms = states.map(fieldsOf);
  const shapes = forms.map((form) => JSON.stringify(form.map(({ name }) => name)));
  const counts = shapes.map((shape) => shapes.filter((other) => other === shape).length);
  return forms[counts.indexOf(Math.max(...counts))] ?? [{ name: null, skeleton: null }];
}

/** How a state differs in shape from all the others, if it does. */
export function oddShape(state: JsonText, others: readonly JsonText[]): string | undefined {
  const shapeOf = (form: readonly Field[]): string =>
    form[0]!.name === null
      ? 'no fields'
      : `the fields ${some(
          form.map(({ name }) => name!),
          8,
        )}`;
  const own = shapeOf(fieldsOf(state));
  if (others.length === 0 || others.some((other) => shapeOf(fieldsOf(other)) === own)) return undefined;
  return `This state has ${own}, where the others have ${shapeOf(formFor(others))}. Check that production sends it like this.`;
}

/** The state that the filled boxes spell. Throws a SyntaxError where a box for JSON holds none. */
export function stateFrom(form: readonly Field[], typed: readonly string[]): JsonText {
  const values = form.map(({ skeleton }, at) => {
    const text = typed[at]!.trim();
    if (skeleton === null) return JSON.stringify(text);
    JSON.parse(text);
    return compact(text);
  });
  return form[0]!.name === null ? values[0]! : objectText(form.map(({ name }, at) => [name!, values[at]!]));
}
