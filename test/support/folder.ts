import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { write } from './write.ts';

export { write };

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
