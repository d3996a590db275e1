export interface PacedRequest {
  sentAt: number;
  /** The pace at which it left, in requests a second. */
  rate: number;
  /** Whether it got a 429. */
  isRefused: boolean;
}

/** A little over a second, so that jitter on the way cannot squeeze one request more into the server's second. */
export const SECOND_MS = 1015;
/** This many refusals among `BLOCK_SPAN` neighbouring requests mean that the service is letting nothing through. */
const BLOCK_REFUSALS = 7;
const BLOCK_SPAN = 8;
/** How far under the limit to stay. */
const MARGIN = 0.97;
/** How long a learnt rate takes to double while nothing is refused. It hardly moves in the first half of that. */
const DOUBLING_MS = 20_000;
/** The same, once it is clear that the slowing was for nothing. */
const RECOVERY_MS = 500;
/** Slowing down ends the refusals of a rate limit. If this many tries, a second apart, do not, they are random. */
const MOST_SLOWDOWNS = 4;
/** A refusal after this many successes, at more than the learnt rate, is only the same limit being found again. */
const QUIET_RUN = 10;
const UNLIKELY = 0.0005;

const isRefused = (request: PacedRequest): boolean => request.isRefused;
const refusals = (requests: readonly PacedRequest[]): number => requests.filter(isRefused).length;

/** What was going on around one refusal. */
interface RefusalContext {
  /** The first of this run of refusals, and how many there have been. */
  first: PacedRequest;
  inARow: number;
  /** The requests of the second before `first`, when the earliest of them left, and how many got through. */
  second: PacedRequest[];
  secondStart: number;
  admitted: number;
  /** Whether requests were leaving all through that second. */
  isWholeSecond: boolean;
  successesSinceRefusal: number;
  isBlocked: boolean;
}

function contextOf(refused: PacedRequest, sent: readonly PacedRequest[]): RefusalContext {
  const at = sent.lastIndexOf(refused);
  const earlier = sent.slice(0, at);
  const before = earlier.slice(0, earlier.findLastIndex((request) => !request.isRefused) + 1);
  const first = earlier[before.length] ?? refused;
  const second = before.filter(({ sentAt }) => sentAt > first.sentAt - SECOND_MS);
  const secondStart = (second[0] ?? first).sentAt;
  // Replies come in any order, so later requests may have been refused already.
  const near = sent.slice(Math.max(0, at + 1 - BLOCK_SPAN), at + BLOCK_SPAN);
  return {
    first,
    inARow: at + 1 - before.length,
    second,
    secondStart,
    admitted: second.length - refusals(second),
    isWholeSecond: second.length < before.length && first.sentAt - secondStart > 450,
    successesSinceRefusal: at - 1 - earlier.findLastIndex(isRefused),
    isBlocked: near.some((_, start) => refusals(near.slice(start, start + BLOCK_SPAN)) >= BLOCK_REFUSALS),
  };
}

/**
 * Learns the service's rate limit from its 429s. Whether the service counts in a bucket or a window, what it admitted
 * in the second before a refusal is its limit or somewhat more.
 */
export class RateLimit {
  #rate = Number.POSITIVE_INFINITY;
  #learntAt = 0;
  #doublingMs = DOUBLING_MS;
  #slowdowns = 0;
  #slowedAt = 0;
  /** The share of requests that is refused whatever the pace. */
  #randomShare = 0;

  /** Requests a second. It creeps up, in case the limit has risen. */
  rate(now: number): number {
    return this.#rate * (1 + (Math.max(0, now - this.#learntAt) / this.#doublingMs) ** 5);
  }

  /** `sent` holds the last few seconds' requests, `refused` among them. Gives the time at which to go on. */
  learn(refused: PacedRequest, sent: readonly PacedRequest[], now: number, waitMs: number): number {
    const context = contextOf(refused, sent);
    const { first, admitted, isBlocked, isWholeSecond } = context;
    // A block that outlasts the second comes from another kind of limit, such as per minute. Only waiting helps.
    if (isBlocked && (admitted === 0 || refused.sentAt - first.sentAt > 900)) return now + waitMs;
    // So long a run of successes means that the random refusals have ended.
    if ((1 - this.#randomShare) ** context.successesSinceRefusal < UNLIKELY) this.#randomShare = 0;
    const saysNothing = this.#couldBeRandom(context) || !isWholeSecond || admitted === 0;
    if (saysNothing && !isBlocked) return now;
    if (this.#countSlowdown(context, now) < MOST_SLOWDOWNS) return this.#slowDown(refused, context, now);
    // Slowing has not helped, so expect this share of refusals from now on, and speed up again.
    this.#randomShare = refusals(sent) / sent.length;
    this.#slowdowns = 0;
    this.#learntAt = now;
    this.#doublingMs = RECOVERY_MS;
    return now;
  }

  /** Whether the last second's refusals are within four standard deviations of those that come at any pace. */
  #couldBeRandom({ second }: RefusalContext): boolean {
    const expected = this.#randomShare * (second.length + 1);
    return refusals(second) + 1 <= expected + 4 * Math.sqrt(expected);
  }

  /** Counts at most one a second, and starts again at any sign of a real limit. */
  #countSlowdown({ isBlocked, successesSinceRefusal }: RefusalContext, now: number): number {
    const isFoundAgain = this.rate(now) * MARGIN > this.#rate && successesSinceRefusal >= QUIET_RUN;
    if (isBlocked || isFoundAgain) this.#slowdowns = 0;
    if (!isBlocked && now - this.#slowedAt >= 1000) {
      this.#slowdowns++;
      this.#slowedAt = now;
    }
    return this.#slowdowns;
  }

  #slowDown(refused: PacedRequest, context: RefusalContext, now: number): number {
    const { first, inARow, admitted, isBlocked, isWholeSecond, secondStart } = context;
    // Each refusal in a row shows the pace to be one request too high.
    const lowered = Math.max(first.rate - inARow, first.rate * MARGIN ** Math.min(inARow, 2 * BLOCK_REFUSALS));
    this.#rate = Math.min(this.rate(now), lowered, admitted * MARGIN);
    // A few requests in part of a second say little, so such a guess is soon tested.
    this.#doublingMs = isWholeSecond ? DOUBLING_MS : Math.min(DOUBLING_MS, 22 * admitted ** 2);
    // Pause for as long as the extra requests would have taken or, when blocked, until the service's second is over.
    const pausedUntil = refused.sentAt + (Math.min(BLOCK_REFUSALS, inARow - 1) * 1000) / admitted;
    this.#learntAt = Math.max(now, pausedUntil, isBlocked ? secondStart + SECOND_MS : 0);
    return this.#learntAt;
  }
}
