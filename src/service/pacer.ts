import { Allowance, SECOND_MS, type Turn } from './allowance.ts';

const MEMORY_MS = 5000;

/** Decides when the next request may leave: within the concurrency, the rate cap, and the limit that 429s reveal. */
export class Pacer {
  readonly #concurrency: number;
  readonly #cap: number;
  readonly #allowance = new Allowance();
  readonly #waiting: ((turn: Turn) => void)[] = [];
  readonly #sent: Turn[] = [];
  #allowed: number;
  #shrunkAt = -SECOND_MS;
  #running = 0;
  #nextAt = 0;
  #timer: NodeJS.Timeout | undefined;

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

  /** Requests that were held up on the way out would otherwise reach the server in a bunch with later ones. */
  sent(turn: Turn): void {
    turn.sentAt = performance.now();
  }

  done(): void {
    this.#running--;
    this.#allowed = Math.min(this.#concurrency, this.#allowed + 1 / this.#allowed);
    this.#release();
  }

  refused(turn: Turn, waitMs: number): void {
    const now = performance.now();
    this.#running--;
    turn.isRefused = true;
    if (now - this.#shrunkAt >= SECOND_MS) {
      this.#allowed = Math.max(1, this.#allowed * 0.75);
      this.#shrunkAt = now;
    }
    const at = this.#sent.lastIndexOf(turn);
    if (at >= 0) this.#nextAt = Math.max(this.#nextAt, this.#allowance.learn(this.#sent, at, now, waitMs));
    this.#release();
  }

  /** Lets everyone who waits go at once, so that a stopped run ends without delay. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#running += this.#waiting.length;
    for (const resolve of this.#waiting.splice(0)) resolve({ sentAt: 0, rate: 0, isRefused: false });
  }

  #release(): void {
    const sent = this.#sent;
    while (this.#timer === undefined && this.#waiting.length > 0 && this.#running < Math.floor(this.#allowed)) {
      const now = performance.now();
      while (sent.length > 0 && sent[0]!.sentAt < now - MEMORY_MS) sent.shift();
      const capped = sent[sent.length - Math.ceil(this.#cap)];
      const readyAt = Math.max(this.#nextAt, capped ? capped.sentAt + SECOND_MS : 0);
      if (readyAt > now) {
        this.#timer = setTimeout(() => {
          this.#timer = undefined;
          this.#release();
        }, readyAt - now);
        return;
      }
      const rate = Math.min(this.#cap, this.#allowance.rate(now));
      // Counting from the planned time makes up for late timers.
      this.#nextAt = Math.max(this.#nextAt, now - 10) + 1000 / rate;
      const turn = { sentAt: now, rate, isRefused: false };
      sent.push(turn);
      this.#running++;
      this.#waiting.shift()!(turn);
    }
  }
}
