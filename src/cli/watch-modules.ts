import { readFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ENDINGS } from '../suite/document.ts';
import { ifWritable } from '../suite/files.ts';

const OWN_CODE = fileURLToPath(new URL('.', import.meta.url));
const IMPORT = /\b(?:from|import|require)\W{1,3}(\.\.?\/[^'"`\n]*)/g;
const DATA_FILE = /['"`]([^'"`\n]{1,200}\.(?:json|ya?ml|toml|txt|md|csv|tsv))['"`]/g;

function isUsersOwn(path: string): boolean {
  return isAbsolute(path) && !path.startsWith(OWN_CODE) && !path.split(sep).includes('node_modules');
}

/**
 * Names each of the user's modules as it is compiled, until the returned function is called. The inspector sees them
 * all, whether jiti or Node loads them, and also those with a syntax error, which no module cache keeps.
 */
export function traceModules(onModule: (file: string) => void): () => void {
  const found = (url: string): void => {
    const path = url.startsWith('file:') ? fileURLToPath(url) : url;
    if (isUsersOwn(path)) onModule(path);
  };
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => found(params.url));
  session.on('Debugger.scriptFailedToParse', ({ params }) => found(params.url));
  session.post('Debugger.enable');
  session.post('Debugger.setSkipAllPauses', { skip: true });
  return () => {
    session.disconnect();
    // Imported JSON is not compiled.
    for (const path of Object.keys(createRequire(import.meta.url).cache)) found(path);
  };
}

function pathsIn(module: string, pattern: RegExp): string[] {
  const source = ifWritable(() => readFileSync(module, 'utf8')) ?? '';
  return [...source.matchAll(pattern)].flatMap((match) => match.slice(1));
}

/** Every file that could satisfy one of a module's relative imports, since a missing one may be written next. */
export function importsOf(module: string): string[] {
  return pathsIn(module, IMPORT)
    .map((path) => resolve(dirname(module), path.replace(/\.([cm]?[jt]sx?|json)$/, '')))
    .flatMap((stem) => ENDINGS.flatMap((ending) => [stem + ending, `${stem}${sep}index${ending}`]));
}

/** The data files that a module's text names, from its own folder or the current one. */
export function dataFilesOf(module: string): string[] {
  return pathsIn(module, DATA_FILE)
    .flatMap((path) => [resolve(dirname(module), path), resolve(path)])
    .filter(isUsersOwn);
}
