import type { QuestionType } from '../model/question.ts';
import { sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import { isRight, type Scored } from './scored.ts';
import { type Interval, logBinomial, meanOf, ratio, wilson } from './statistics.ts';

const BINS = 10;

/** A stated probability, and whether the thing came true. */
export interface Forecast {
  probability: number;
  cameTrue: boolean;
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

export function forecastOf(type: QuestionType, { answer, label, decision }: Scored): Forecast {
  const option = type === 'noul' ? 1 : decision;
  return { probability: answer.probabilities[option]!, cameTrue: label === option };
}

const binOf = (probability: number): number =>
  Math.max(0, Math.min(BINS - 1, Math.floor(probability * BINS + EPSILON)));

export function eceOf(forecasts: readonly Forecast[]): number | null {
  const gaps = new Array<number>(BINS).fill(0);
  for (const { probability, cameTrue } of forecasts) gaps[binOf(probability)]! += Number(cameTrue) - probability;
  return ratio(sumOf(gaps, Math.abs), forecasts.length);
}

export function bucketsOf(forecasts: readonly Forecast[], scored: readonly Scored[]): Bucket[] {
  const bins = Array.from({ length: BINS }, () => ({ n: 0, stated: 0, hits: 0, right: 0 }));
  forecasts.forEach(({ probability, cameTrue }, at) => {
    const bin = bins[binOf(probability)]!;
    bin.n++;
    bin.stated += probability;
    if (cameTrue) bin.hits++;
    if (isRight(scored[at]!)) bin.right++;
  });
  return bins.map(({ n, stated, hits, right }, bin) => ({
    from: bin / BINS,
    n,
    meanProbability: ratio(stated, n),
    observed: ratio(hits, n),
    interval: wilson(hits, n),
    accuracy: ratio(right, n),
  }));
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

export function brierOf(type: QuestionType, scored: readonly Scored[]): number | null {
  return meanOf(scored, ({ answer: { probabilities }, label }) => {
    if (type === 'noul') return (probabilities[1]! - label) ** 2;
    let sum = 0;
    for (let option = 0; option < probabilities.length; option++)
      sum += (probabilities[option]! - (option === label ? 1 : 0)) ** 2;
    return sum;
  });
}
