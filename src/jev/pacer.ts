/** A request that was let through. */
export interface Turn {
  sentAt: number;
}

/** A little over a second, so that jitter on the way cannot squeeze one request more into the server's second. */
const WINDOW_MS = 1010;
/** This many refusals in a row is a rate limit. Fewer may be chance, and only shrink the concurrency. */
const WALL = 4;
const TRIM = 0.96;
/** How long a learnt rate takes to double while nothing is refused: soon at first, later once it is confirmed. */
const FIRST_DOUBLING_MS = 3000;
const LATER_DOUBLING_MS = 12_000;

/** Decides when the next request may leave: within the concurrency, the rate cap, and the limit that 429s reveal. */
export class Pacer {
  readonly #concurrency: number;
  readonly #cap: number;
  #allowed: number;
  #running = 0;
  #waiting: ((turn: Turn) => void)[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** The last second's requests, less those that were refused. */
  #recent: Turn[] = [];
  #nextAt = 0;
  #refusedInARow = 0;
  #slowedAt = -1;
  #learntRate = Number.POSITIVE_INFINITY;
  #doublingMs = FIRST_DOUBLING_MS;

  constructor(concurrency: number, cap: number) {
    this.#concurrency = concurrency;
    this.#allowed = concurrency;
    this.#cap = cap;
  }

  turn(): Promise<Turn> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#release();
    });
  }

  done(): void {
    this.#running--;
    this.#refusedInARow = 0;
    this.#allowed = Math.min(this.#concurrency, this.#allowed + 1 / this.#allowed);
    this.#release();
  }

  refused(turn: Turn, waitMs: number): void {
    const now = performance.now();
    this.#running--;
    this.#recent = this.#recent.filter((other) => other !== turn && other.sentAt > turn.sentAt - WINDOW_MS);
    const isPaced = Number.isFinite(this.#learntRate);
    // Requests that left before the last slowing say nothing about whether it was enough.
    if (turn.sentAt > this.#slowedAt) {
      this.#learntRate = Math.max(1, this.#rate(now, Number.POSITIVE_INFINITY) * TRIM);
      this.#allowed = Math.max(1, this.#allowed * (isPaced ? 0.9 : 0.75));
      this.#slowedAt = now;
      if (isPaced) this.#doublingMs = LATER_DOUBLING_MS;
    }
    const isWall = ++this.#refusedInARow >= WALL;
    if (isWall) this.#nextAt = Math.max(this.#nextAt, now + waitMs);
    if ((isWall || isPaced) && this.#recent.length > 0)
      this.#learntRate = Math.min(this.#learntRate, this.#recent.length);
    this.#release();
  }

  /** Lets everyone who waits go at once, so that a stopped run ends without delay. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#running += this.#waiting.length;
    for (const resolve of this.#waiting.splice(0)) resolve({ sentAt: performance.now() });
  }

  #rate(now: number, cap = this.#cap): number {
    return Math.min(cap, this.#learntRate * (1 + ((now - this.#slowedAt) / this.#doublingMs) ** 3));
  }

  #release(): void {
    while (this.#timer === undefined && this.#waiting.length > 0 && this.#running < Math.floor(this.#allowed)) {
      const now = performance.now();
      const rate = this.#rate(now);
      while (this.#recent.length > 0 && this.#recent[0]!.sentAt <= now - WINDOW_MS) this.#recent.shift();
      const oldest = this.#recent[this.#recent.length - Math.ceil(rate)];
      const readyAt = Math.max(this.#nextAt, oldest ? oldest.sentAt + WINDOW_MS : 0);
      if (readyAt > now) {
        this.#timer = setTimeout(() => {
          this.#timer = undefined;
          this.#release();
        }, readyAt - now);
        return;
      }
      // Counting from the planned time makes up for late timers.
      this.#nextAt = Math.max(this.#nextAt, now - 10) + 1000 / rate;
      const turn = { sentAt: now };
      this.#recent.push(turn);
      this.#running++;
      this.#waiting.shift()!(turn);
    }
  }
}
