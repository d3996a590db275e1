import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { DRAFT, decodeText, fileError, readBytes, scratchDir, writeWhole } from './files.ts';
import { InputError } from './problems.ts';

const STALE_MS = 5000;

/** Lets one command at a time change a suite's committed files. The lock of a killed command lapses by itself. */
export async function withSuiteLock<T>(dir: string, work: () => T | Promise<T>): Promise<T> {
  let release: () => Promise<void>;
  try {
    release = await lock(scratchDir(dir), {
      lockfilePath: join(scratchDir(dir), 'lock'),
      stale: STALE_MS,
      update: 1000,
      retries: { retries: 1200, factor: 1, minTimeout: 25, maxTimeout: 50, randomize: true },
      // `rewriteFile` still notices another writer.
      onCompromised: () => {},
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw fileError(error);
    throw new InputError({ file: dir, cause: 'Another jevreg command is changing this suite.', fix: 'Let it finish.' });
  }
  try {
    for (const folder of [dir, join(dir, 'baselines')].filter(existsSync)) {
      for (const name of readdirSync(folder)) if (DRAFT.test(name)) rmSync(join(folder, name), { force: true });
    }
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/**
 * Replaces a file's text with `change(text)`; a missing file counts as empty. Editors take no lock, so if the file
 * is saved in the meantime, `change` runs again on the new text. Call it inside `withSuiteLock`.
 */
export function rewriteFile(file: string, change: (text: string) => string): void {
  const read = (): Buffer => (existsSync(file) ? readBytes(file) : Buffer.alloc(0));
  for (;;) {
    const before = read();
    const text = decodeText(before, file);
    const changed = change(text);
    if (changed === text || writeWhole(file, changed, () => read().equals(before))) return;
  }
}

const UNION_MERGED = ['cases.jsonl', 'inbox.jsonl', 'CHANGELOG.md'];

/** Tells git to keep both sides' lines when two branches add cases or releases. */
export function mergeByUnion(dir: string, names: readonly string[] = UNION_MERGED): void {
  rewriteFile(join(dir, '.gitattributes'), (text) =>
    appendLines(
      text,
      names.filter((name) => !text.includes(name)).map((name) => `/${name} merge=union`),
    ),
  );
}

export function lineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Adds lines in the file's own line ending, and leaves the rest byte for byte. */
export function appendLines(text: string, lines: readonly string[]): string {
  if (lines.length === 0) return text;
  const end = lineEnd(text);
  return `${text}${text === '' || text.endsWith('\n') ? '' : end}${lines.join(end)}${end}`;
}
