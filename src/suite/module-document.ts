import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { type Document, lineAt, type Path } from './document.ts';
import { ifWritable, readText, scratchDir } from './files.ts';
import { describeProblem, InputError } from './problems.ts';

export type Exports = Record<string, unknown>;

/** Runs a user's TypeScript or JavaScript module, afresh each time. */
export async function runModule(file: string, suiteDir: string): Promise<Exports> {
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
  // Production code may log as it loads, and stdout belongs to the report.
  const realConsole = globalThis.console;
  globalThis.console = new Console(process.stderr);
  // A script's own `process.exit(0)` must not pass for a green check.
  const refuseExit = (): void => {
    process.stderr.write(
      `${describeProblem({ file, cause: 'The module ended the process as it loaded.', fix: 'Keep the questions in a module that only exports them.' })}\n`,
    );
    process.exitCode = 2;
  };
  process.once('exit', refuseExit);
  try {
    return await jiti.import<Exports>(file);
  } catch (error) {
    const { message = String(error), stack = '' } = (error ?? {}) as Partial<Error>;
    const line = /^:(\d+)/.exec(`${message} ${stack}`.split(file)[1] ?? '')?.[1];
    throw new InputError({
      file,
      line: line ? Number(line) : undefined,
      cause: `The module failed to load: ${message.split('\nRequire stack')[0]!.trim().replace(/\.?$/, '.')}`,
      fix: 'jevreg runs it to read its exports, so it has to load on its own.',
    });
  } finally {
    globalThis.console = realConsole;
    process.off('exit', refuseExit);
  }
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
    throw new InputError({ file, cause: `The export cannot be sent as JSON: ${(error as Error).message}.` });
  }
}
