import { probabilityOf } from '../model/answer.ts';
import { isRight, type Observation, probabilityOfRight } from '../model/observation.ts';
import { TYPES } from '../model/types/index.ts';
import { probabilityOfYes, YES } from '../model/types/noul.ts';
import { sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import { type Interval, logBinomial, ratio, wilson } from './statistics.ts';

const BINS = 10;

/** A stated probability, and whether the thing came true. */
export interface Forecast {
  probability: number;
  cameTrue: boolean;
  /** Whether the decision was right, which for a Noul is another matter. */
  wasRight: boolean;
}

export interface Bucket {
  /** From this probability up to the next bucket's; the last one includes 1. */
  from: number;
  n: number;
  meanProbability: number | null;
  /** The share that came true: really yes for a Noul, right for a Choice or Score. */
  observed: number | null;
  interval: Interval | null;
  accuracy: number | null;
}

export function forecastOf({ question, labels, first }: Observation): Forecast {
  const { decision, answer } = first;
  const option = TYPES[question.type].forecastOption(decision);
  const cameTrue = isRight(labels, option);
  // Several right options count as one, or a model that splits its vote among them would look unsure and be right.
  const probability =
    labels.length > 1 && cameTrue ? probabilityOfRight(labels, answer) : probabilityOf(answer, option);
  return { probability, cameTrue, wasRight: isRight(labels, decision) };
}

interface Bin {
  n: number;
  stated: number;
  hits: number;
  right: number;
  gap: number;
}

function binsOf(forecasts: readonly Forecast[]): Bin[] {
  const bins = Array.from({ length: BINS }, () => ({ n: 0, stated: 0, hits: 0, right: 0, gap: 0 }));
  forecasts.forEach(({ probability, cameTrue, wasRight }) => {
    const bin = bins[Math.max(0, Math.min(BINS - 1, Math.floor(probability * BINS + EPSILON)))];
    if (!bin) return;
    bin.n++;
    bin.stated += probability;
    bin.gap += +cameTrue - probability;
    if (cameTrue) bin.hits++;
    if (wasRight) bin.right++;
  });
  return bins;
}

export function calibrationOf(forecasts: readonly Forecast[]): { ece: number | null; buckets: Bucket[] } {
  const bins = binsOf(forecasts);
  return { ece: eceIn(bins), buckets: bins.map(bucketOf) };
}

export function eceOf(forecasts: readonly Forecast[]): number | null {
  return eceIn(binsOf(forecasts));
}

function eceIn(bins: readonly Bin[]): number | null {
  return ratio(
    sumOf(bins, ({ gap }) => Math.abs(gap)),
    sumOf(bins, ({ n }) => n),
  );
}

function bucketOf({ n, stated, hits, right }: Bin, position: number): Bucket {
  return {
    from: position / BINS,
    n,
    meanProbability: ratio(stated, n),
    observed: ratio(hits, n),
    interval: wilson(hits, n),
    accuracy: ratio(right, n),
  };
}

/** The ECE that chance alone gives a perfectly calibrated model: de Moivre's mean deviation of each bucket's count. */
export function chanceEce(buckets: readonly Bucket[]): number | null {
  const deviation = ({ n, meanProbability: p }: Bucket): number => {
    if (p === null || p < EPSILON || p > 1 - EPSILON) return 0;
    const above = Math.floor(n * p) + 1;
    return 2 * above * (1 - p) * Math.exp(logBinomial(above, n, p));
  };
  return ratio(
    sumOf(buckets, deviation),
    sumOf(buckets, ({ n }) => n),
  );
}

/** One case's part of the Brier score, on the probability of yes alone. */
export function squaredErrorOfYes({ first, labels }: Observation): number {
  return (probabilityOfYes(first.answer) - Number(isRight(labels, YES))) ** 2;
}

/** The same, summed over all the options. The right ones count as one. */
export function squaredErrorOfAll({ first, labels }: Observation): number {
  let right = 0;
  let wrong = 0;
  first.answer.probabilities.forEach((probability, option) => {
    if (isRight(labels, option)) right += probability;
    else wrong += probability ** 2;
  });
  return (1 - right) ** 2 + wrong;
}
