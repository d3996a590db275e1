import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText, readBytes, writeWhole } from './files.ts';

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
