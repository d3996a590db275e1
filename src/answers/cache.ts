import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Answer } from '../model/answer.ts';
import type { Question } from '../model/question.ts';
import { ifWritable, scratchDir, scratchPath } from '../suite/files.ts';
import { digestOf } from '../text/digest.ts';
import { type Lane, Shelf, ShelfFile } from './cache-file.ts';

/** Besides those in use, the store keeps this many versions of questions, in this much room. */
const MOST_FILES = 100;
const MOST_BYTES = 64 * 1024 * 1024;

/** Whether earlier runs' answers are read, and whether this run's are written. It always remembers its own. */
export type Access = 'read-write' | 'write' | 'none';

export interface StoredAnswers {
  get(digest: string, lane: Lane): readonly Answer[];
  add(digest: string, lane: Lane, answer: Answer): void;
}

/** A folder of answers inside `.jevreg/`. */
export class Store {
  readonly #suiteDir: string;
  readonly #name: string;
  readonly #access: Access;
  readonly #opened = new Map<string, StoredAnswers>();
  readonly #files: ShelfFile[] = [];

  constructor(suiteDir: string, name: string, access: Access) {
    this.#suiteDir = suiteDir;
    this.#name = name;
    this.#access = access;
  }

  get hasUnsaved(): boolean {
    return this.#files.some((file) => file.hasUnsaved);
  }

  /** `key` is everything but the state that the answers depend on. */
  open(key: string, question: Question): StoredAnswers {
    let answers = this.#opened.get(key);
    if (!answers) {
      answers = this.#access === 'none' ? new Shelf() : this.#openFile(key, question);
      this.#opened.set(key, answers);
    }
    return answers;
  }

  /** Removes every file, or those last written more than `ageMs` ago. */
  clear(ageMs?: number): void {
    const oldest = ageMs === undefined ? Number.POSITIVE_INFINITY : Date.now() - ageMs;
    for (const { file, writtenMs } of this.#onDisk()) if (writtenMs < oldest) ifWritable(() => rmSync(file));
  }

  /** `digests` are those of the states that are still in the suite. */
  close(digests: readonly string[]): void {
    if (this.#files.filter((file) => file.close(digests)).length === 0) return;
    const inUse = new Set(this.#files.map(({ file }) => file));
    const idle = this.#onDisk().filter(({ file }) => !inUse.has(file));
    let bytes = 0;
    for (const [rank, { file, size }] of idle.sort((a, b) => b.usedMs - a.usedMs).entries()) {
      bytes += size;
      if (rank >= MOST_FILES || bytes > MOST_BYTES) ifWritable(() => rmSync(file));
    }
  }

  #openFile(key: string, question: Question): StoredAnswers {
    const file = new ShelfFile(scratchPath(this.#suiteDir, this.#name, `${digestOf(key)}.jsonl`), question);
    this.#files.push(file);
    const visible = this.#access === 'write' ? new Shelf() : file.shelf;
    const makeFolder = (): string => scratchDir(this.#suiteDir, this.#name);
    return {
      get: (digest, lane) => visible.get(digest, lane),
      add(digest, lane, answer) {
        file.append(digest, lane, answer, makeFolder);
        if (visible !== file.shelf) visible.add(digest, lane, answer);
      },
    };
  }

  #onDisk(): { file: string; size: number; writtenMs: number; usedMs: number }[] {
    const folder = scratchPath(this.#suiteDir, this.#name);
    return (ifWritable(() => readdirSync(folder)) ?? []).flatMap((name) => {
      const file = join(folder, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats
        ? [{ file, size: stats.size, writtenMs: stats.mtimeMs, usedMs: Math.max(stats.atimeMs, stats.mtimeMs) }]
        : [];
    });
  }
}
