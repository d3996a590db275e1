import { basename, extname } from 'node:path';
import { compact, depthOf, type JsonText } from '../text/json-text.ts';
import { readText } from './files.ts';
import { LIMITS } from './limits.ts';
import { InputError } from './problems.ts';
import { remembered } from './remembered.ts';

export type Path = readonly (string | number)[];

/** The content of a JSON, YAML, TypeScript or JavaScript file. */
export interface Document {
  file: string;
  text: JsonText;
  /** The line of the value at `path`, or of the nearest one above it. */
  lineOf(path: Path): Promise<number | undefined>;
}

const MODULE_ENDINGS = ['.ts', '.mts', '.cts', '.tsx', '.js', '.mjs', '.cjs'];
export const ENDINGS = ['.json', '.yaml', '.yml', ...MODULE_ENDINGS];

export function isModule(file: string): boolean {
  return MODULE_ENDINGS.includes(extname(file));
}

/** Reads JSON or YAML. The parsers that know line numbers are loaded only when there is something to report. */
export async function readDocument(file: string, suiteDir: string): Promise<Document> {
  const source = readText(file);
  if (extname(file) !== '.json') {
    let parsed: Promise<Document> | undefined;
    const yaml = (): Promise<Document> =>
      (parsed ??= import('./yaml-document.ts').then(({ readYaml }) => readYaml(file, source)));
    const text = await remembered(suiteDir, basename(file), source, async () => (await yaml()).text);
    return { file, text, lineOf: async (path) => (await yaml()).lineOf(path) };
  }
  if (depthOf(source) > LIMITS.depth) throw tooDeep(file);
  const positions = (): Promise<typeof import('./json-positions.ts')> => import('./json-positions.ts');
  let text = source;
  try {
    JSON.parse(source);
  } catch {
    text = (await positions()).readLooseJson(file, source);
  }
  return { file, text: compact(text), lineOf: async (path) => (await positions()).lineInJson(source, path) };
}

export function tooDeep(file: string): InputError {
  return new InputError({ file, cause: `The file is nested deeper than the limit of ${LIMITS.depth} levels.` });
}

export function lineAt(source: string, offset: number): number {
  return source.slice(0, offset).split('\n').length;
}
