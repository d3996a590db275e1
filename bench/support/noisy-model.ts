import type { Random } from '../../src/metrics/random.ts';

// Run-to-run noise as Jev shows it: a small jitter on each log-probability, so that sure answers barely move.
// Its size is fitted to 300 real pairs of identical requests; one case in a hundred is five times as restless, since
// a single case has been seen to range from 0.62 to 0.91.
const JITTER = 0.05;
const JITTER_SPREAD = 0.4;
const RESTLESS_SHARE = 0.01;
const RESTLESS_FACTOR = 5;

export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function restlessness(random: Random): number {
  return JITTER * (random() < RESTLESS_SHARE ? RESTLESS_FACTOR : Math.exp(JITTER_SPREAD * gaussian(random)));
}

export function normalised(weights: readonly number[]): number[] {
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

export function jittered(probabilities: readonly number[], size: number, random: Random): number[] {
  return normalised(probabilities.map((probability) => probability * Math.exp(size * gaussian(random))));
}

/** Two decimals, as the service gives them. */
export function drawn(probabilities: readonly number[], size: number, random: Random): number[] {
  return jittered(probabilities, size, random).map((probability) => Math.round(probability * 100) / 100);
}

export function top(probabilities: readonly number[]): number {
  return probabilities.indexOf(Math.max(...probabilities));
}

/** A true distribution. `sharpness` 1.2 is like a hard rating task, and 6 like routing tickets. */
export function distribution(options: number, sharpness: number, random: Random): number[] {
  return normalised(Array.from({ length: options }, () => Math.exp(sharpness * gaussian(random))));
}

/** A label that the distribution is calibrated for. */
export function labelFor(probabilities: readonly number[], random: Random): number {
  let left = random();
  for (const [option, probability] of probabilities.entries()) {
    left -= probability;
    if (left < 0) return option;
  }
  return probabilities.length - 1;
}
