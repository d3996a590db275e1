import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Text and bytes are written as they are, a list for a .jsonl file one item a line, anything else as JSON. */
export function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = join(dir, name);
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content === 'string' || content instanceof Uint8Array) writeFileSync(file, content);
    else if (name.endsWith('.jsonl')) writeFileSync(file, content.map((item) => `${JSON.stringify(item)}\n`).join(''));
    else writeFileSync(file, JSON.stringify(content, null, 2));
  }
}

/** A temporary folder with these files, removed when the test ends. */
export function folder(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'jevreg-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  write(dir, files);
  return dir;
}

export function read(dir, name) {
  return readFileSync(join(dir, name), 'utf8');
}

export function readLines(dir, name) {
  return read(dir, name)
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}
