import type { CallSummary } from '../read/call.ts';

interface RankedCall {
  rank: number;
  call: CallSummary;
}

/** The calls of the lowest rank among those offered, with one for each likeness: a uniform sample in bounded memory. */
export class Pool {
  /** Whether a call that could have been drawn was passed over for one like it. */
  hasFolded = false;
  #kept = new Map<number, RankedCall>();
  #worst = Number.POSITIVE_INFINITY;

  constructor(private size: number) {}

  /** Up to twice its size, since it is trimmed only now and then. */
  get held(): number {
    return this.#kept.size;
  }

  offer(call: CallSummary, rank: number): void {
    if (rank >= this.#worst) return;
    const alike = this.#kept.get(call.likeness);
    if (alike) this.hasFolded = true;
    if (alike && alike.rank <= rank) return;
    this.#kept.set(call.likeness, { rank, call });
    if (this.#kept.size >= 2 * this.size) this.shrinkTo(this.size);
  }

  shrinkTo(size: number): void {
    this.size = size;
    if (this.#kept.size <= size) return;
    const best = this.#best();
    this.#kept = new Map(best.map((each) => [each.call.likeness, each]));
    this.#worst = best.at(-1)?.rank ?? this.#worst;
  }

  remove(likeness: number): void {
    this.#kept.delete(likeness);
  }

  calls(): CallSummary[] {
    return this.#best().map(({ call }) => call);
  }

  #best(): RankedCall[] {
    return [...this.#kept.values()].sort((a, b) => a.rank - b.rank).slice(0, this.size);
  }
}
