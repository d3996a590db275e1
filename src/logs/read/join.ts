import * as R from './row.ts';
import { RowStore, SHELVES } from './row-store.ts';
import type { Spool } from './spool.ts';

const MATCHED = 16;

/** Lays a later row's `actual` and `error` over an earlier one's. */
function overlay(onto: Int32Array, to: number, rows: Int32Array, from: number, width: number): void {
  if (rows[from + R.FLAGS]! & R.HAS_ERROR) {
    onto[to + R.FLAGS]! |= R.HAS_ERROR;
    for (let at = R.ERROR_PLACE; at < R.ERROR_PLACE + R.PLACE_WIDTH; at++) onto[to + at] = rows[from + at]!;
  }
  for (let at = R.QUESTIONS; at < width; at++) {
    const actual = rows[from + at]! & R.ACTUAL_BITS;
    if (actual !== 0) onto[to + at] = (onto[to + at]! & ~R.ACTUAL_BITS) | actual;
  }
}

/** The rows of one shelf by id: a hash table of their starts, since a Map takes several times as long. */
class Index {
  /** Of the first row of each id. */
  readonly starts: number[] = [];
  readonly #slots: Int32Array;
  readonly #rows: Int32Array;

  constructor(rows: Int32Array, width: number) {
    this.#rows = rows;
    this.#slots = new Int32Array(2 ** Math.ceil(Math.log2((2 * rows.length) / width + 1))).fill(-1);
  }

  /** The start of the row with the id of `other[from]`. With `isNew`, that row is entered if there is none. */
  find(other: Int32Array, from: number, isNew = false): number | undefined {
    const last = this.#slots.length - 1;
    for (let slot = other[from + R.ID_HIGH]! & last; ; slot = (slot + 1) & last) {
      const start = this.#slots[slot]!;
      if (start < 0) {
        if (!isNew) return undefined;
        this.#slots[slot] = from;
        this.starts.push(from);
        return undefined;
      }
      const isSame = this.#rows[start + R.ID_LOW] === other[from + R.ID_LOW];
      if (isSame && this.#rows[start + R.ID_HIGH] === other[from + R.ID_HIGH]) return start;
    }
  }
}

/** Joins calls with the `actual` and `error` that other lines give for the same id, in whatever order they came. */
export class Join {
  readonly #width: number;
  readonly #calls: RowStore;
  /** Lines with no state; and those with a state and an error but no answers, which are calls if no other has the id. */
  readonly #outcomes: RowStore;

  constructor(questions: number, spool: Spool) {
    this.#width = R.QUESTIONS + questions;
    this.#calls = new RowStore(this.#width, spool);
    this.#outcomes = new RowStore(this.#width, spool);
  }

  add(rows: Int32Array): void {
    for (let start = 0; start < rows.length; start += this.#width) {
      const flags = rows[start + R.FLAGS]!;
      const isCall = flags & (R.HAS_ANSWERS | R.RETRYABLE) || flags === R.HAS_STATE;
      (isCall ? this.#calls : this.#outcomes).add(rows, start);
    }
  }

  /** Visits each call, in one row that is used again for the next. Gives the number of ids that match no call. */
  eachCall(visit: (row: R.Row) => void): number {
    const width = this.#width;
    const row = new Int32Array(width);
    let unmatched = 0;
    for (let shelf = 0; shelf < SHELVES; shelf++) {
      const [outcomes, index] = this.#mergedOutcomes(shelf);
      const emit = (rows: Int32Array, start: number): void => {
        for (let at = 0; at < width; at++) row[at] = rows[start + at]!;
        const outcome = outcomes.length > 0 ? index.find(row, 0) : undefined;
        if (outcome !== undefined) {
          outcomes[outcome + R.FLAGS]! |= MATCHED;
          overlay(row, 0, outcomes, outcome, width);
        }
        visit(row);
      };
      for (const page of this.#calls.pages(shelf)) {
        for (let start = 0; start < page.length; start += width) emit(page, start);
      }
      for (const start of index.starts) {
        if ((outcomes[start + R.FLAGS]! & (R.HAS_STATE | MATCHED)) === R.HAS_STATE) emit(outcomes, start);
      }
      for (const start of index.starts) if (!(outcomes[start + R.FLAGS]! & MATCHED)) unmatched++;
    }
    return unmatched;
  }

  /** A shelf in which the first row of each id has taken in the later ones. */
  #mergedOutcomes(shelf: number): [Int32Array, Index] {
    const rows = this.#outcomes.all(shelf);
    const index = new Index(rows, this.#width);
    for (let start = 0; start < rows.length; start += this.#width) {
      const first = index.find(rows, start, true);
      if (first === undefined) continue;
      if (rows[start + R.FLAGS]! & ~rows[first + R.FLAGS]! & R.HAS_STATE) {
        rows.copyWithin(first, start, start + R.ERROR_PLACE);
      }
      overlay(rows, first, rows, start, this.#width);
    }
    return [rows, index];
  }
}
