import { didYouMean } from '../../model/message.ts';
import { InputError } from '../../suite/problems.ts';
import { compact, elements, isObject, type JsonText, members, objectText, own } from '../../text/json-text.ts';
import { quote } from '../../text/strings.ts';

const FIELDS = ['id', 'time', 'state', 'model', 'answers', 'actual', 'error'] as const;
export type Field = (typeof FIELDS)[number];

/** The ways to take a first step. There are several, because a key may itself hold dots. */
type Path = { key: string; rest: Path | undefined }[];

function pathOf(steps: readonly string[]): Path {
  const paths: Path[] = [];
  for (let from = steps.length - 1; from >= 0; from--) {
    paths[from] = steps
      .slice(from)
      .map((_, more) => ({ key: steps.slice(from, from + more + 1).join('.'), rest: paths[from + more + 1] }));
  }
  return paths[0]!;
}

const parsePath = (text: string): Path =>
  pathOf(
    text
      .replace(/^\$?\./, '')
      .replace(/\[(\d+)\]/g, '.$1')
      .split('.'),
  );

/** One `--map`. `part` is the name in `state.NAME`, `answers.NAME` or `actual.NAME`. */
export interface Mapping {
  field: Field;
  part: string | undefined;
  written: string;
  path: Path;
}

export function readMappings(flags: readonly string[], questionIds: readonly string[]): Mapping[] {
  return flags.map((flag) => {
    const [, name = '', part, written] = /^([^.=]+)(?:\.([^=]+))?=(.+)$/s.exec(flag) ?? [];
    const refuse = (cause: string, fix: string): never => {
      throw new InputError({ cause: `--map ${quote(flag)}: ${cause}`, fix });
    };
    if (written === undefined) return refuse('this is not FIELD=PATH.', 'Write, for example, state=payload.ticket.');
    const field = FIELDS.find((known) => known === name);
    if (!field && questionIds.includes(name))
      refuse('say which side this is.', `Write actual.${name} or answers.${name}.`);
    if (!field) return refuse(`${quote(name)} is not a field of a log.`, didYouMean(name, FIELDS));
    if (part !== undefined && field !== 'state') {
      if (field !== 'answers' && field !== 'actual') refuse(`${field} has no parts.`, `Write ${field}=PATH.`);
      if (!questionIds.includes(part)) refuse(`${quote(part)} names no question.`, didYouMean(part, questionIds));
    }
    return { field, part, written, path: parsePath(written) };
  });
}

const inResponse = (...keys: string[]): string[] =>
  ['response', 'response.body', 'result'].flatMap((parent) => keys.map((key) => `${parent}.${key}`));

/** Where a line that holds a request and its response keeps the fields. The first that is there counts. */
const IN_PAIR: Record<Field, string[]> = {
  id: ['id', 'request_id', 'requestId'],
  time: ['time', 'timestamp'],
  state: ['request.state', 'request.body.state', 'state'],
  model: [...inResponse('model', 'modelId'), 'result.response.modelId', 'model', 'request.model', 'request.body.model'],
  answers: ['answers', ...inResponse('answers')],
  actual: ['actual'],
  error: ['error', ...inResponse('error', 'detail')],
};

const PAIR_PATHS = new Map(FIELDS.map((field) => [field, IN_PAIR[field].flatMap(parsePath)]));

export type Line = Record<string, unknown>;

const isPair = (line: Line): boolean =>
  line.request !== undefined || line.response !== undefined || line.result !== undefined;

function follow<T>(node: T, path: Path, child: (node: T, key: string) => T | undefined): T | undefined {
  for (const { key, rest } of path) {
    const next = child(node, key);
    const found = next === undefined || rest === undefined ? next : follow(next, rest, child);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Loggers often write a body as a string of JSON. */
export function unwrapped(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

let last: { text: unknown; value: unknown } = { text: undefined, value: undefined };

function childValue(node: unknown, key: string): unknown {
  // Several paths in a row go through the same string.
  if (typeof node === 'string' && node !== last.text) last = { text: node, value: unwrapped(node) };
  const parent = typeof node === 'string' ? last.value : node;
  return typeof parent === 'object' && parent !== null ? (own(parent as Line, key) ?? undefined) : undefined;
}

function childText(node: JsonText, key: string): JsonText | undefined {
  const isWrapped = node[0] === '"' && typeof unwrapped(JSON.parse(node)) === 'object';
  const parent: JsonText = isWrapped ? JSON.parse(node).trim() : node;
  const found = parent[0] === '{' ? new Map(members(parent)).get(key) : undefined;
  const text = parent[0] === '[' ? elements(parent)[Number(key)] : found;
  return text === 'null' ? undefined : text;
}

/** Finds the fields of log lines, and notes which mappings found something. */
export class Layout {
  readonly used = new Set<number>();
  readonly #mappings: readonly Mapping[];

  constructor(mappings: readonly Mapping[]) {
    this.#mappings = mappings;
  }

  /** A field as a whole, and its parts that are mapped one by one. */
  #find<T>(field: Field, line: Line, root: T, child: (node: T, key: string) => T | undefined) {
    let isMapped = false;
    let whole: T | undefined;
    const parts: [string, T][] = [];
    for (let at = 0; at < this.#mappings.length; at++) {
      const { field: target, part, path } = this.#mappings[at]!;
      if (target !== field) continue;
      isMapped = true;
      const found = follow(root, path, child);
      if (found === undefined) continue;
      this.used.add(at);
      if (part === undefined) whole ??= found;
      else parts.push([part, found]);
    }
    // A log whose state is mapped may use the word `state` for something else.
    if (!isMapped || field !== 'state') {
      whole ??= isPair(line) ? follow(root, PAIR_PATHS.get(field)!, child) : child(root, field);
    }
    return { whole, parts };
  }

  /** The line as if it were in jevreg's own format. Key order and long numbers do not survive: see `text`. */
  values(line: Line): Line {
    if (this.#mappings.length === 0 && !isPair(line)) return line;
    const values: Line = { retryable: line.retryable };
    for (const field of FIELDS) {
      const { whole, parts } = this.#find<unknown>(field, line, line, childValue);
      const base = parts.length > 0 && isObject(unwrapped(whole)) ? (unwrapped(whole) as Line) : undefined;
      values[field] = parts.length === 0 ? whole : { ...base, ...Object.fromEntries(parts) };
    }
    return values;
  }

  /** One field, exactly as it is written in the line. */
  text(field: Field, line: Line, text: JsonText): JsonText | undefined {
    const { whole, parts } = this.#find(field, line, text, childText);
    if (parts.length === 0) return whole && compact(whole);
    return compact(objectText(new Map([...(whole?.[0] === '{' ? members(whole) : []), ...parts])));
  }
}
