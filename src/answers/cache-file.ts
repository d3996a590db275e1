import { closeSync, openSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { type Answer, answerText, REPEATS, readAnswer } from '../model/answer.ts';
import type { Question } from '../model/question.ts';
import { ifWritable, writeWhole } from '../suite/files.ts';

/** A first answer, a repeat of it, or a repeat made to settle the baseline's side. */
const LANES = ['first', 'repeat', 'baseline'] as const;
export type Lane = (typeof LANES)[number];

/** Answers by state digest and lane. */
export class Shelf {
  readonly #lanes: Record<Lane, Map<string, Answer[]>> = { first: new Map(), repeat: new Map(), baseline: new Map() };

  get(digest: string, lane: Lane): readonly Answer[] {
    return this.#lanes[lane].get(digest) ?? [];
  }

  add(digest: string, lane: Lane, answer: Answer): void {
    // Repeats belong to the first answer that they settled.
    if (lane === 'first') this.#lanes.repeat.delete(digest);
    this.#lanes[lane].set(digest, lane === 'first' ? [answer] : [...this.get(digest, lane), answer].slice(-REPEATS));
  }
}

/**
 * The answers of one model to one version of one question, in an append-only file of their own. A run opens only the
 * files of today's questions, so old edits never slow it.
 */
export class ShelfFile {
  readonly file: string;
  readonly shelf = new Shelf();
  hasUnsaved = false;
  readonly #question: Question;
  #lines = 0;
  #descriptor: number | undefined;

  constructor(file: string, question: Question) {
    this.file = file;
    this.#question = question;
    for (const line of ifWritable(() => readFileSync(file, 'utf8'))?.split('\n') ?? []) this.#load(line);
    if (this.#lines > 0) ifWritable(() => utimesSync(file, new Date(), statSync(file).mtime));
  }

  append(digest: string, lane: Lane, answer: Answer, makeFolder: () => void): void {
    this.shelf.add(digest, lane, answer);
    this.#lines++;
    const isSaved = ifWritable(() => {
      if (this.#descriptor === undefined) makeFolder();
      this.#descriptor ??= openSync(this.file, 'a');
      writeFileSync(this.#descriptor, this.#line(digest, lane, answer));
      return true;
    });
    if (!isSaved) this.hasUnsaved = true;
  }

  /** Gives whether anything was written. A file that is mostly replaced answers and forgotten states is rewritten. */
  close(digests: readonly string[]): boolean {
    if (this.#descriptor === undefined) return false;
    closeSync(this.#descriptor);
    this.#descriptor = undefined;
    if (this.#lines <= 2 * digests.length + 100) return true;
    const live = [...new Set(digests)].flatMap((digest) =>
      LANES.flatMap((lane) => this.shelf.get(digest, lane).map((answer) => this.#line(digest, lane, answer))),
    );
    if (this.#lines > 2 * live.length) ifWritable(() => writeWhole(this.file, live.join('')));
    return true;
  }

  // The break comes first, so that a line torn by a kill or a full disk never spoils the next one.
  #line(digest: string, lane: Lane, answer: Answer): string {
    return `\n["${digest}","${lane}",${answerText(this.#question, answer)}]`;
  }

  #load(line: string): void {
    if (!line.endsWith('}]')) return;
    this.#lines++;
    try {
      const [digest, lane, given] = JSON.parse(line);
      const answer = readAnswer(this.#question, given);
      if (typeof answer !== 'string') this.shelf.add(digest, lane, answer);
    } catch {
      // A torn line: its case is asked again.
    }
  }
}
