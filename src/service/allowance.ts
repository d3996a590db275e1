/** A request that was let through. */
export interface Turn {
  sentAt: number;
  /** The pace at which it left, in requests a second. */
  rate: number;
  isRefused: boolean;
}

/** A little over a second, so that jitter on the way cannot squeeze one request more into the server's second. */
export const SECOND_MS = 1015;
/** This many refusals among `WALL_SPAN` neighbours mean that the second's allowance is spent. */
const WALL = 7;
const WALL_SPAN = 8;
const TRIM = 0.97;
/** How long a learnt rate takes to double while nothing is refused. It hardly moves in the first half of that. */
const DOUBLING_MS = 20_000;
const RECOVERY_MS = 500;
/** Slowing ends the refusals of a rate limit. Those that outlast it in this many seconds come at any pace. */
const MOST_STRIKES = 4;
/** A refusal after this many successes, at more than the learnt rate, is only the limit being found again. */
const QUIET = 10;
const UNLIKELY = 0.0005;

const isRefused = (turn: Turn): boolean => turn.isRefused;
const refusals = (turns: readonly Turn[]): number => turns.filter(isRefused).length;

interface Surroundings {
  /** The first of this run of refusals, and the requests of the second before it. */
  first: Turn;
  second: Turn[];
  admitted: number;
  /** Whether requests were leaving all through that second. */
  isWholeSecond: boolean;
  inARow: number;
  successesSinceLast: number;
  isWall: boolean;
}

function surroundings(sent: readonly Turn[], at: number): Surroundings {
  const before = sent.slice(0, sent.findLastIndex((turn, place) => place < at && !turn.isRefused) + 1);
  const first = sent[before.length]!;
  const second = before.filter(({ sentAt }) => sentAt > first.sentAt - SECOND_MS);
  // Replies come in any order, so this refusal may be the one that fills a gap.
  const near = sent.slice(Math.max(0, at + 1 - WALL_SPAN), at + WALL_SPAN);
  return {
    first,
    second,
    admitted: second.length - refusals(second),
    isWholeSecond: second.length < before.length && first.sentAt - (second[0]?.sentAt ?? first.sentAt) > 450,
    inARow: at + 1 - before.length,
    successesSinceLast: at - 1 - sent.slice(0, at).findLastIndex(isRefused),
    isWall: near.some((_, start) => refusals(near.slice(start, start + WALL_SPAN)) >= WALL),
  };
}

/**
 * Learns the service's rate limit from its 429s. Whether it counts in a bucket or a window, what it admitted in the
 * second before a refusal is its limit or somewhat more.
 */
export class Allowance {
  #rate = Number.POSITIVE_INFINITY;
  #learntAt = 0;
  #doublingMs = DOUBLING_MS;
  #strikes = 0;
  #struckAt = 0;
  /** The share of requests that is refused whatever the pace. */
  #chance = 0;

  /** Requests a second. It creeps up, in case the limit has risen. */
  rate(now: number): number {
    return this.#rate * (1 + (Math.max(0, now - this.#learntAt) / this.#doublingMs) ** 5);
  }

  /** `sent` holds the last few seconds' requests, of which the one `at` was refused. Gives when to go on. */
  learn(sent: readonly Turn[], at: number, now: number, waitMs: number): number {
    const turn = sent[at]!;
    const { first, second, admitted, isWholeSecond, inARow, successesSinceLast, isWall } = surroundings(sent, at);
    // A limit that outlasts the second is of another kind, such as per minute. Only waiting helps.
    if (isWall && (admitted === 0 || turn.sentAt - first.sentAt > 900)) return now + waitMs;
    if ((1 - this.#chance) ** successesSinceLast < UNLIKELY) this.#chance = 0;
    const expected = this.#chance * (second.length + 1);
    const isChance = refusals(second) + 1 <= expected + 4 * Math.sqrt(expected);
    if (!isWall && (isChance || !isWholeSecond || admitted === 0)) return now;

    const rate = this.rate(now);
    if (isWall || (rate * TRIM > this.#rate && successesSinceLast >= QUIET)) this.#strikes = 0;
    if (!isWall && now - this.#struckAt >= 1000) {
      this.#strikes++;
      this.#struckAt = now;
    }
    if (this.#strikes === MOST_STRIKES) {
      this.#strikes = 0;
      this.#chance = refusals(sent) / sent.length;
      this.#learntAt = now;
      this.#doublingMs = RECOVERY_MS;
      return now;
    }
    // Each refusal in a row shows the pace to be one request too high.
    const lowered = Math.max(first.rate - inARow, first.rate * TRIM ** Math.min(inARow, 2 * WALL));
    this.#rate = Math.min(rate, lowered, admitted * TRIM);
    // A few requests in part of a second say little, so such a guess is soon tested.
    this.#doublingMs = isWholeSecond ? DOUBLING_MS : Math.min(DOUBLING_MS, 22 * admitted ** 2);
    const pausedUntil = turn.sentAt + (Math.min(WALL, inARow - 1) * 1000) / admitted;
    this.#learntAt = Math.max(now, pausedUntil, isWall ? second[0]!.sentAt + SECOND_MS : 0);
    return this.#learntAt;
  }
}
