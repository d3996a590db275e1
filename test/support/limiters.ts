/** Says how many milliseconds a request that arrives at `now` would have to wait; 0 lets it in. */
export type Limiter = (now: number) => number;

export function tokenBucket(rate: number, burst = rate): Limiter {
  let tokens = burst;
  let filledAt = 0;
  return (now) => {
    tokens = Math.min(burst, tokens + ((now - filledAt) * rate) / 1000);
    filledAt = now;
    if (tokens < 1) return ((1 - tokens) * 1000) / rate;
    tokens--;
    return 0;
  };
}

export function fixedWindow(rate: number): Limiter {
  let second = -1;
  let used = 0;
  return (now) => {
    if (Math.floor(now / 1000) !== second) [second, used] = [Math.floor(now / 1000), 0];
    return ++used <= rate ? 0 : 1000 - (now % 1000);
  };
}

export function slidingWindow(rate: number): Limiter {
  const admitted: number[] = [];
  return (now) => {
    const wait = (admitted.at(-rate) ?? Number.NEGATIVE_INFINITY) + 1000 - now;
    if (wait <= 0) admitted.push(now);
    return Math.max(0, wait);
  };
}

/** The most of these ascending times that fall within one second. */
export function busiestSecond(times: readonly number[]): number {
  let most = 0;
  for (const [at, time] of times.entries()) while (time - (times[at - most] ?? -1000) < 1000 && most <= at) most++;
  return most;
}
