import {
  compact,
  elements,
  isObject,
  type JsonText,
  members,
  objectText,
  parseOrNothing,
} from '../../text/json-text.ts';
import { type FieldPath, type LogField, type LogMapping, parsePath } from './mappings.ts';

export type LogLine = Record<string, unknown>;

/** Loggers often write a body as a string of JSON. */
export function unwrapped(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  return parseOrNothing(value) ?? value;
}

/** `Object.fromEntries` takes several times as long. */
export function objectOf(fields: readonly [string, unknown][]): LogLine {
  const object: LogLine = {};
  for (const [key, value] of fields) if (key !== '__proto__') object[key] = value;
  return object;
}

const inResponse = (...keys: string[]): string[] =>
  ['response', 'response.body', 'result'].flatMap((parent) => keys.map((key) => `${parent}.${key}`));

/** Where a line that holds a request and its response keeps the fields. The first that is there counts. */
const IN_PAIR: Record<LogField, string[]> = {
  id: ['id', 'request_id', 'requestId'],
  time: ['time', 'timestamp'],
  state: ['request.state', 'request.body.state', 'state'],
  model: [...inResponse('model', 'modelId'), 'result.response.modelId', 'model', 'request.model', 'request.body.model'],
  answers: ['answers', ...inResponse('answers')],
  actual: ['actual'],
  error: ['error', ...inResponse('error', 'detail')],
};

const isPair = (line: LogLine): boolean =>
  line.request !== undefined || line.response !== undefined || line.result !== undefined;

/** Paths are followed through parsed values, which is quick, or through JSON text, which is exact. */
interface Navigator<Node> {
  child(node: Node, key: string): Node | undefined;
  withParts(whole: Node | undefined, parts: [string, Node][]): Node;
}

/** Several paths in a row go through the same string, which is parsed once. */
let lastString: { text: string; value: unknown } | undefined;

const IN_VALUES: Navigator<unknown> = {
  child(node, key) {
    if (typeof node === 'string' && node !== lastString?.text) lastString = { text: node, value: unwrapped(node) };
    const parent = typeof node === 'string' ? lastString?.value : node;
    if (typeof parent !== 'object' || parent === null || !Object.hasOwn(parent, key)) return undefined;
    return Reflect.get(parent, key) ?? undefined;
  },
  withParts(whole, parts) {
    const base = unwrapped(whole);
    return objectOf(isObject(base) ? [...Object.entries(base), ...parts] : parts);
  },
};

const IN_TEXT: Navigator<JsonText> = {
  child(node, key) {
    const isWrapped = node[0] === '"' && typeof unwrapped(JSON.parse(node)) === 'object';
    const parent: JsonText = isWrapped ? JSON.parse(node).trim() : node;
    const found = parent[0] === '{' ? new Map(members(parent)).get(key) : undefined;
    const text = parent[0] === '[' ? elements(parent)[Number(key)] : found;
    return text === 'null' ? undefined : text;
  },
  withParts: (whole, parts) => objectText(new Map([...(whole?.[0] === '{' ? members(whole) : []), ...parts])),
};

function follow<Node>(node: Node, path: FieldPath, navigator: Navigator<Node>): Node | undefined {
  for (const { key, rest } of path) {
    const next = navigator.child(node, key);
    const found = next === undefined || rest === undefined ? next : follow(next, rest, navigator);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Where to look for one field: by its mappings first, and then where it usually is. */
interface FieldSearch {
  mappings: LogMapping[];
  inLine: FieldPath;
  inPair: FieldPath;
}

/** Finds the fields of log lines. */
export class LogLayout {
  /** The paths of the mappings that have found something, as they were written. */
  readonly usedPaths = new Set<string>();
  readonly #searches: Record<LogField, FieldSearch>;
  readonly #isMapped: boolean;

  constructor(all: readonly LogMapping[]) {
    const search = (field: LogField): FieldSearch => {
      const mappings = all.filter((mapping) => mapping.field === field);
      // A log whose state is mapped may use the word `state` for something else.
      if (field === 'state' && mappings.length > 0) return { mappings, inLine: [], inPair: [] };
      return { mappings, inLine: parsePath(field), inPair: IN_PAIR[field].flatMap(parsePath) };
    };
    this.#isMapped = all.length > 0;
    this.#searches = {
      id: search('id'),
      time: search('time'),
      state: search('state'),
      model: search('model'),
      answers: search('answers'),
      actual: search('actual'),
      error: search('error'),
    };
  }

  /** The line as if it were in jevreg's own format. Key order and long numbers do not survive: see `text`. */
  values(line: LogLine): LogLine {
    const inPair = isPair(line);
    if (!this.#isMapped && !inPair) return line;
    const find = (search: FieldSearch): unknown => this.#find(search, inPair, line, IN_VALUES);
    const { id, time, state, model, answers, actual, error } = this.#searches;
    return {
      id: find(id),
      time: find(time),
      state: find(state),
      model: find(model),
      answers: find(answers),
      actual: find(actual),
      error: find(error),
      retryable: line.retryable,
    };
  }

  /** One field, exactly as it is written in the line. */
  text(field: LogField, line: LogLine, text: JsonText): JsonText | undefined {
    const found = this.#find(this.#searches[field], isPair(line), text, IN_TEXT);
    return found && compact(found);
  }

  #find<Node>(search: FieldSearch, inPair: boolean, root: Node, navigator: Navigator<Node>): Node | undefined {
    let whole: Node | undefined;
    const parts: [string, Node][] = [];
    for (const { part, path, written } of search.mappings) {
      const found = follow(root, path, navigator);
      if (found === undefined) continue;
      this.usedPaths.add(written);
      if (part === undefined) whole ??= found;
      else parts.push([part, found]);
    }
    whole ??= follow(root, inPair ? search.inPair : search.inLine, navigator);
    return parts.length === 0 ? whole : navigator.withParts(whole, parts);
  }
}
