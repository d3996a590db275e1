import { readSync } from 'node:fs';
import { ID_LOW } from './row.ts';
import type { Spool } from './spool.ts';

export const SHELVES = 256;
const PAGE_BYTES = 32 * 1024;

interface Shelf {
  page: Int32Array;
  filled: number;
  /** Where its earlier pages are in the spool. */
  stored: number[];
}

/** Rows on disk, shelved by id, so that a join needs only one shelf in memory at a time. */
export class RowStore {
  readonly #shelves: (Shelf | undefined)[] = new Array(SHELVES).fill(undefined);
  readonly #width: number;
  readonly #pageLength: number;
  readonly #spool: Spool;
  readonly #loaded: Int32Array;

  constructor(width: number, spool: Spool) {
    this.#width = width;
    this.#pageLength = width * Math.ceil(PAGE_BYTES / 4 / width);
    this.#spool = spool;
    this.#loaded = new Int32Array(this.#pageLength);
  }

  add(rows: Int32Array, start: number): void {
    const number = rows[start + ID_LOW]! & (SHELVES - 1);
    this.#shelves[number] ??= { page: new Int32Array(this.#pageLength), filled: 0, stored: [] };
    const shelf = this.#shelves[number];
    const { page, filled } = shelf;
    for (let at = 0; at < this.#width; at++) page[filled + at] = rows[start + at]!;
    shelf.filled += this.#width;
    if (shelf.filled < page.length) return;
    shelf.stored.push(this.#spool.size);
    this.#spool.append(page);
    shelf.filled = 0;
  }

  /** A shelf's rows in the order they were added. Each page is good until the next. */
  *pages(number: number): Generator<Int32Array> {
    const shelf = this.#shelves[number];
    if (!shelf) return;
    for (const position of shelf.stored) {
      readSync(this.#spool.fd, this.#loaded, 0, this.#loaded.byteLength, position);
      yield this.#loaded;
    }
    yield shelf.page.subarray(0, shelf.filled);
  }

  /** A copy of a whole shelf. */
  all(number: number): Int32Array {
    const shelf = this.#shelves[number];
    const rows = new Int32Array(shelf ? shelf.stored.length * this.#pageLength + shelf.filled : 0);
    let filled = 0;
    for (const page of this.pages(number)) {
      rows.set(page, filled);
      filled += page.length;
    }
    return rows;
  }
}
