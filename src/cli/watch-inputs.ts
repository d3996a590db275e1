import fs from 'node:fs';
import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';

/** What a run used of a path: whether it is there, a file's content, or the names in a folder. */
export type Use = 'presence' | 'content' | 'names';

export interface Input {
  path: string;
  use: Use;
  stamp: string;
}

// Taken before a run wraps them.
const { readdirSync, statSync } = fs;

const OWN_CODE = fileURLToPath(new URL('.', import.meta.url));

export function isFollowed(path: string): boolean {
  const isForeign = path.split(sep).some((part) => part === '.jevreg' || part === 'node_modules');
  return !isForeign && !path.startsWith(OWN_CODE) && !/^\/(proc|sys|dev\/(?!shm))/.test(path);
}

export function stampOf(path: string, use: Use): string {
  try {
    // Drafts and editors' swap files start with a dot.
    if (use === 'names') return String(readdirSync(path).filter((name) => !name.startsWith('.')));
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || use === 'presence' || !stats.isFile()) return String(Boolean(stats));
    return `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  } catch {
    return 'false';
  }
}

/**
 * The paths that one run depended on, each stamped just before it was used. Comparing stamps, unlike waiting for
 * events, misses neither a save in mid-run, nor a save by rename, nor a file whose folder does not exist yet.
 */
export class Inputs {
  readonly #inputs = new Map<string, Input>();

  add(input: Input): void {
    const key = input.use + input.path;
    if (!this.#inputs.has(key)) this.#inputs.set(key, input);
  }

  addModule(path: string): void {
    if (isFollowed(path)) this.add({ path, use: 'content', stamp: stampOf(path, 'content') });
  }

  changed(): string[] {
    const changed = [...this.#inputs.values()].filter(({ path, use, stamp }) => stampOf(path, use) !== stamp);
    return [...new Set(changed.map(({ path }) => path))];
  }

  /** Takes the files as they are now for unchanged. */
  settle(): void {
    for (const input of this.#inputs.values()) input.stamp = stampOf(input.path, input.use);
  }
}
