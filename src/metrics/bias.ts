import { groupBy } from '../text/lists.ts';
import type { Scored } from './scored.ts';
import { type Interval, meanInterval, meanOf } from './statistics.ts';

/** How far `score` sits from one true level, on average. */
export interface LevelReading {
  label: string;
  n: number;
  bias: number | null;
  interval: Interval | null;
}

const errorOf = ({ answer, label }: Scored): number => answer.score! - label;

export function levelsOf(options: readonly string[], scored: readonly Scored[]): LevelReading[] {
  const byLevel = groupBy(scored, ({ label }) => label);
  return options.map((label, level) => {
    const errors = (byLevel.get(level) ?? []).map(errorOf);
    return { label, n: errors.length, bias: meanOf(errors, (error) => error), interval: meanInterval(errors) };
  });
}

export function maeOf(scored: readonly Scored[]): number | null {
  return meanOf(scored, (item) => Math.abs(errorOf(item)));
}
