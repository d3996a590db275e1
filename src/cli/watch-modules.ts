import { readFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { projectOf } from '../suite/code/project.ts';
import { isUsersOwn } from '../suite/code/trace-modules.ts';
import { ENDINGS } from '../suite/document.ts';
import { ifWritable } from '../suite/files.ts';

const IMPORT = /\b(?:from|import|require)\W{1,3}(\.\.?\/[^'"`\n]*)/g;
const PYTHON_IMPORT = /^\s*(?:from|import) +\.?([\w.]+)/gm;
const DATA_FILE = /['"`]([^'"`\n]{1,200}\.(?:json|ya?ml|toml|txt|md|csv|tsv|j2|jinja2?))['"`]/g;

function pathsIn(module: string, pattern: RegExp): string[] {
  const source = ifWritable(() => readFileSync(module, 'utf8')) ?? '';
  return [...source.matchAll(pattern)].flatMap((match) => match.slice(1));
}

/** Every file that could satisfy one of a module's relative imports, since a missing one may be written next. */
export function importsOf(module: string): string[] {
  if (module.endsWith('.py'))
    return pathsIn(module, PYTHON_IMPORT).map((name) => resolve(dirname(module), `${name.replaceAll('.', sep)}.py`));
  return pathsIn(module, IMPORT)
    .map((path) => resolve(dirname(module), path.replace(/\.([cm]?[jt]sx?|json)$/, '')))
    .flatMap((stem) => ENDINGS.flatMap((ending) => [stem + ending, `${stem}${sep}index${ending}`]));
}

/** The data files that a module's text names, from its own folder, its project's or the current one. */
export function dataFilesOf(module: string): string[] {
  const dirs = [dirname(module), projectOf(module) ?? '.', '.'];
  return pathsIn(module, DATA_FILE)
    .flatMap((path) => dirs.map((dir) => resolve(dir, path)))
    .filter(isUsersOwn);
}
