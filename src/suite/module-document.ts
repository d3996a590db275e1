import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { type Language, message, type Problem } from '../model/message.ts';
import { type Document, lineAt, type Path } from './document.ts';
import { ifWritable, readText, scratchDir } from './files.ts';
import { atExit, describeProblem, InputError } from './problems.ts';

export type Exports = Record<string, unknown>;

/** Several modules can load at once, so the first one guards the process and the last one frees it. */
const loading = new Set<{ file: string; language?: Language }>();
let realConsole = globalThis.console;

/** A script's own `process.exit(0)` must not pass for a green check. */
function refuseExit(): void {
  const { file, language } = [...loading].at(-1) ?? {};
  const problem = { file, cause: message('module.exited'), fix: message('module.onlyExport') };
  process.stderr.write(`${describeProblem(problem, atExit.words(language))}\n`);
  process.exitCode = 2;
}

async function guardingProcess<T>(file: string, language: Language | undefined, load: () => Promise<T>): Promise<T> {
  const entry = { file, language };
  if (loading.add(entry).size === 1) {
    realConsole = globalThis.console;
    // Production code may log as it loads, and stdout belongs to the report.
    globalThis.console = new Console(process.stderr);
    process.once('exit', refuseExit);
  }
  try {
    return await load();
  } finally {
    loading.delete(entry);
    if (loading.size === 0) {
      globalThis.console = realConsole;
      process.off('exit', refuseExit);
    }
  }
}

function loadProblem(file: string, error: unknown): Problem {
  const { message: text = String(error), stack = '' } = (error ?? {}) as Partial<Error>;
  const line = /^:(\d+)/.exec(`${text} ${stack}`.split(file)[1] ?? '')?.[1];
  const detail = text.replace(/\nRequire stack.*/s, '').trim();
  const missing = /^Cannot find (?:module|package) '(.+?)'/.exec(detail)?.[1];
  const cause = message('module.failed', { detail, missing, isSyntax: detail.startsWith('ParseError') });
  return { file, line: line ? Number(line) : undefined, cause, fix: message('module.mustLoadAlone') };
}

/** Runs a user's TypeScript or JavaScript module, afresh each time. */
export async function runModule(file: string, suiteDir: string, language?: Language): Promise<Exports> {
  readText(file);
  // Required, not imported: jiti starts 35 ms sooner that way.
  const { createJiti }: typeof import('jiti') = createRequire(import.meta.url)('jiti');
  const jiti = createJiti(import.meta.url, {
    fsCache: ifWritable(() => scratchDir(suiteDir, 'modules')) ?? false,
    moduleCache: false,
    interopDefault: false,
    tsconfigPaths: true,
    jsx: true,
  });
  return guardingProcess(file, language, () => jiti.import<Exports>(file)).catch((error) => {
    throw new InputError(loadProblem(file, error));
  });
}

/** A module has no positions for its values, so each key is looked for after the one above it. */
function lineInModule(file: string, path: Path): number | undefined {
  const source = readText(file);
  let offset = -1;
  for (const key of path) {
    const found = typeof key === 'string' ? source.indexOf(key, offset + 1) : -1;
    if (found < 0) break;
    offset = found;
  }
  return offset < 0 ? undefined : lineAt(source, offset);
}

/** An exported value, serialised as the official SDK would send it. */
export function exportedDocument(file: string, value: unknown): Document {
  try {
    return { file, text: JSON.stringify(value) ?? 'null', lineOf: async (path) => lineInModule(file, path) };
  } catch (error) {
    throw new InputError({ file, cause: message('module.notJson', { detail: (error as Error).message }) });
  }
}
