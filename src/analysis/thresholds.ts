import { caseCost } from '../metrics/cost.ts';
import { seededRandom, shuffled } from '../metrics/random.ts';
import type { Scored } from '../metrics/scored.ts';
import { type Interval, meanInterval, meanOf, ratio } from '../metrics/statistics.ts';
import { confidenceOf, decide, isEscalated } from '../model/decision.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { groupBy, sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';

export type Tunable = 'threshold' | 'minConfidence';

export interface CurvePoint {
  value: number;
  /** Per case. */
  cost: number;
  /** The share that a person takes. */
  escalated: number;
}

export interface Fit {
  /** The value with the lowest cost on these cases. */
  best: number;
  /** Per case, on cases that the value was not fitted on. */
  saving: number;
  savingInterval: Interval | null;
  curve: CurvePoint[];
}

const GRID = Array.from({ length: 101 }, (_, step) => step / 100);
const FOLDS = 10;

export function tunableOf({ type }: RuledQuestion): Tunable {
  return type === 'noul' ? 'threshold' : 'minConfidence';
}

/** No `minConfidence` is the same as one of 0. */
export function currentValue(question: RuledQuestion): number {
  return question.rules[tunableOf(question)] ?? 0;
}

function withValue(question: RuledQuestion, value: number): RuledQuestion {
  return { ...question, rules: { ...question.rules, [tunableOf(question)]: value } };
}

function costOf(question: RuledQuestion, { label, answer, decision }: Scored): number {
  const { rules, type } = question;
  return caseCost(question, label, type === 'noul' ? decide(rules, answer) : decision, isEscalated(rules, answer));
}

/** A Choice or Score needs an `escalationCost`. */
export function costCurve(question: RuledQuestion, scored: readonly Scored[], values = GRID): CurvePoint[] {
  // With two decimals there are few different answers, however many cases there are.
  const alike = [
    ...groupBy(
      scored,
      ({ label, decision, answer }) =>
        `${label} ${decision} ${question.type === 'noul' ? answer.probabilities[1] : confidenceOf(answer)}`,
    ).values(),
  ];
  const mean = (read: (item: Scored) => number | boolean): number =>
    ratio(
      sumOf(alike, (group) => +read(group[0]!) * group.length),
      scored.length,
    ) ?? 0;
  return values.map((value) => {
    const tried = withValue(question, value);
    return {
      value,
      cost: mean((item) => costOf(tried, item)),
      escalated: mean(({ answer }) => isEscalated(tried.rules, answer)),
    };
  });
}

/** The middle of the cheapest stretch nearest to today's value, since its edges rest on single cases. */
function cheapest(costs: readonly number[], current: number): number {
  const lowest = Math.min(...costs);
  const isLowest = (step: number): boolean => costs[step]! <= lowest + EPSILON;
  const nearest = [...GRID.keys()]
    .filter(isLowest)
    .sort((a, b) => Math.abs(GRID[a]! - current) - Math.abs(GRID[b]! - current))[0]!;
  if (GRID[nearest] === current) return current;
  let [low, high] = [nearest, nearest];
  while (isLowest(low - 1)) low--;
  while (isLowest(high + 1)) high++;
  return GRID[Math.round((low + high) / 2)]!;
}

/** Fits on all the cases, and measures the saving by cross-validation. `scored` must be in a stable order. */
export function fitThreshold(question: RuledQuestion, scored: readonly Scored[]): Fit {
  const current = currentValue(question);
  const curve = costCurve(question, scored);
  const totals = curve.map(({ cost }) => cost * scored.length);
  // Dealt class by class, so that a rare class is spread over the folds.
  const dealt = shuffled(scored, seededRandom(1)).sort((a, b) => a.label - b.label);
  const savings = Array.from({ length: FOLDS }, (_, fold) => {
    const held = dealt.filter((_item, at) => at % FOLDS === fold);
    const rest = costCurve(question, held).map(({ cost }, step) => totals[step]! - cost * held.length);
    const fitted = withValue(question, cheapest(rest, current));
    return held.map((item) => costOf(question, item) - costOf(fitted, item));
  }).flat();
  return {
    best: cheapest(totals, current),
    saving: meanOf(savings, (saving) => saving) ?? 0,
    savingInterval: meanInterval(savings),
    curve,
  };
}
