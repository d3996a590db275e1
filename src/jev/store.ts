import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { type Answer, answerText, readAnswer } from '../suite/answer.ts';
import { digestOf } from '../suite/digest.ts';
import { ifWritable, scratchDir, scratchPath, writeWhole } from '../suite/files.ts';
import type { Question } from '../suite/question.ts';

/** A first answer, a repeat of it, or a repeat made to settle the baseline's side. */
export type Lane = 'first' | 'repeat' | 'baseline';

/** Besides those in use, the store keeps this many versions of questions, in this much room. */
const MOST_SHELVES = 100;
const MOST_BYTES = 64 * 1024 * 1024;

/**
 * The answers of one model to one version of one question, in an append-only file of their own. A run opens only the
 * shelves of today's questions, so old edits never slow it.
 */
export class Shelf {
  readonly file: string;
  readonly #question: Question;
  readonly #makeFolder: () => void;
  readonly #answers = new Map<string, Answer[]>();
  #lines = 0;
  #descriptor: number | undefined;

  constructor(file: string, question: Question, makeFolder: () => void) {
    this.file = file;
    this.#question = question;
    this.#makeFolder = makeFolder;
    for (const line of ifWritable(() => readFileSync(file, 'utf8'))?.split('\n') ?? []) this.#load(line);
    const now = new Date();
    if (this.#lines > 0) ifWritable(() => utimesSync(file, now, statSync(file).mtime));
  }

  get(digest: string, lane: Lane): readonly Answer[] {
    return this.#answers.get(digest + lane) ?? [];
  }

  add(digest: string, lane: Lane, answer: Answer): void {
    this.#remember(digest, lane, answer);
    ifWritable(() => {
      if (this.#descriptor === undefined) this.#makeFolder();
      this.#descriptor ??= openSync(this.file, 'a');
      writeSync(this.#descriptor, this.#line(digest, lane, answer));
    });
  }

  /** Gives whether anything was written. A file that is mostly replaced answers and forgotten states is rewritten. */
  close(digests: () => ReadonlySet<string>): boolean {
    if (this.#descriptor === undefined) return false;
    closeSync(this.#descriptor);
    this.#descriptor = undefined;
    const live = [...digests()].flatMap((digest) =>
      (['first', 'repeat', 'baseline'] as const).flatMap((lane) =>
        this.get(digest, lane).map((answer) => ({ digest, lane, answer })),
      ),
    );
    if (this.#lines > 2 * live.length + 1000) {
      ifWritable(() =>
        writeWhole(this.file, live.map(({ digest, lane, answer }) => this.#line(digest, lane, answer)).join('')),
      );
    }
    return true;
  }

  // The break comes first, so that a line torn by a kill or a full disk never spoils the next one.
  #line(digest: string, lane: Lane, answer: Answer): string {
    return `\n["${digest}","${lane}",${answerText(this.#question, answer)}]`;
  }

  #load(line: string): void {
    if (!line.endsWith('}]')) return;
    try {
      const [digest, lane, given] = JSON.parse(line);
      const answer = readAnswer(this.#question, given);
      if (typeof answer !== 'string') this.#remember(digest, lane, answer);
    } catch {
      // A torn line: its case is asked again.
    }
  }

  #remember(digest: string, lane: Lane, answer: Answer): void {
    this.#lines++;
    // Repeats belong to the first answer that they settled.
    if (lane === 'first') this.#answers.delete(`${digest}repeat`);
    this.#answers.set(digest + lane, lane === 'first' ? [answer] : [...this.get(digest, lane), answer]);
  }
}

/** A folder of shelves inside `.jevreg/`. */
export class Store {
  readonly #suiteDir: string;
  readonly #name: string;
  readonly #shelves = new Map<string, Shelf>();

  constructor(suiteDir: string, name: string) {
    this.#suiteDir = suiteDir;
    this.#name = name;
  }

  /** `key` is everything besides the state and the question's text that the answers depend on. */
  shelf(key: readonly string[], question: Question): Shelf {
    const name = digestOf(JSON.stringify([...key, question.text]));
    let shelf = this.#shelves.get(name);
    if (!shelf) {
      const file = scratchPath(this.#suiteDir, this.#name, `${name}.jsonl`);
      shelf = new Shelf(file, question, () => scratchDir(this.#suiteDir, this.#name));
      this.#shelves.set(name, shelf);
    }
    return shelf;
  }

  /** Removes every shelf, or those last written more than `ageMs` ago. */
  clear(ageMs?: number): void {
    const oldest = ageMs === undefined ? Number.POSITIVE_INFINITY : Date.now() - ageMs;
    for (const { file, mtimeMs } of this.#files()) if (mtimeMs < oldest) ifWritable(() => rmSync(file));
  }

  /** `digests` gives the states that are still in the suite. */
  close(digests: () => ReadonlySet<string>): void {
    const shelves = [...this.#shelves.values()];
    if (shelves.filter((shelf) => shelf.close(digests)).length === 0) return;
    const inUse = new Set(shelves.map(({ file }) => file));
    const idle = this.#files().filter(({ file }) => !inUse.has(file));
    let bytes = 0;
    for (const [rank, { file, size }] of idle.sort((a, b) => b.usedMs - a.usedMs).entries()) {
      bytes += size;
      if (rank >= MOST_SHELVES || bytes > MOST_BYTES) ifWritable(() => rmSync(file));
    }
  }

  #files(): { file: string; size: number; mtimeMs: number; usedMs: number }[] {
    const folder = scratchPath(this.#suiteDir, this.#name);
    return (existsSync(folder) ? (ifWritable(() => readdirSync(folder)) ?? []) : []).flatMap((name) => {
      const file = join(folder, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats
        ? [{ file, size: stats.size, mtimeMs: stats.mtimeMs, usedMs: Math.max(stats.atimeMs, stats.mtimeMs) }]
        : [];
    });
  }
}
