import type { RuledQuestion } from '../model/rules.ts';
import { sumOf } from '../text/lists.ts';
import { aurocOf } from './auroc.ts';
import { type LevelReading, levelsOf, maeOf } from './bias.ts';
import { type Bucket, brierOf, bucketsOf, chanceEce, eceOf, forecastOf } from './calibration.ts';
import { type ClassReading, type Confusion, classesOf, confusionOf } from './confusion.ts';
import { isRight, type Scored } from './scored.ts';
import { type Interval, meanOf, ratio, wilson } from './statistics.ts';

/** Every figure of one question on some cases. A figure with no cases behind it is null. */
export interface Reading {
  n: number;
  accuracy: number | null;
  accuracyInterval: Interval | null;
  confusion: Confusion;
  classes: Record<string, ClassReading>;
  buckets: Bucket[];
  ece: number | null;
  /** What a perfectly calibrated model would score on this many cases. */
  chanceEce: number | null;
  brier: number | null;
  /** Of all the cases together. */
  cost: number | null;
  /** With `minConfidence`: the share decided without a person, and the accuracy on those. */
  automatic?: { share: number | null; accuracy: number | null };
  /** Noul. */
  auroc?: number | null;
  /** Choice: the share of decisions that went to any `other` option. */
  otherRate?: number | null;
  /** Score. */
  mae?: number | null;
  bias?: (number | null)[];
  levels?: LevelReading[];
}

function ofType({ type, options, rules }: RuledQuestion, scored: readonly Scored[]): Partial<Reading> {
  if (type === 'noul') return { auroc: aurocOf(scored) };
  if (type === 'choice')
    return { otherRate: meanOf(scored, ({ decision }) => rules.other.includes(options[decision]!)) };
  const levels = levelsOf(options, scored);
  return { mae: maeOf(scored), bias: levels.map(({ bias }) => bias), levels };
}

function automaticOf(scored: readonly Scored[]): Reading['automatic'] {
  const kept = scored.filter(({ escalated }) => !escalated);
  return { share: ratio(kept.length, scored.length), accuracy: meanOf(kept, isRight) };
}

export function readingOf(question: RuledQuestion, scored: readonly Scored[]): Reading {
  const n = scored.length;
  const right = sumOf(scored, isRight);
  const forecasts = scored.map((item) => forecastOf(question.type, item));
  const buckets = bucketsOf(forecasts, scored);
  return {
    n,
    accuracy: ratio(right, n),
    accuracyInterval: wilson(right, n),
    ece: eceOf(forecasts),
    chanceEce: chanceEce(buckets),
    brier: brierOf(question.type, scored),
    cost: n === 0 ? null : sumOf(scored, ({ cost }) => cost),
    ...(question.rules.minConfidence === undefined ? {} : { automatic: automaticOf(scored) }),
    ...ofType(question, scored),
    confusion: confusionOf(question.options, scored),
    classes: classesOf(question.options, scored),
    buckets,
  };
}
