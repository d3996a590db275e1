import { LIKENESS, type Row } from '../read/row.ts';

/** The calls of the lowest rank among those offered, with one for each likeness: a uniform sample in bounded memory. */
export class Pool {
  #kept = new Map<number, { rank: number; row: Row }>();
  #worst = Number.POSITIVE_INFINITY;
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  offer(row: Row, rank: number): void {
    if (rank >= this.#worst) return;
    const alike = this.#kept.get(row[LIKENESS]!);
    if (alike && alike.rank <= rank) return;
    this.#kept.set(row[LIKENESS]!, { rank, row: row.slice() });
    if (this.#kept.size < 2 * this.#size) return;
    const best = this.#best();
    this.#kept = new Map(best.map((each) => [each.row[LIKENESS]!, each]));
    this.#worst = best.at(-1)!.rank;
  }

  remove(likeness: number): void {
    this.#kept.delete(likeness);
  }

  rows(): Row[] {
    return this.#best().map(({ row }) => row);
  }

  #best(): { rank: number; row: Row }[] {
    return [...this.#kept.values()].sort((a, b) => a.rank - b.rank).slice(0, this.#size);
  }
}
