import { classOf, type Observation } from '../model/observation.ts';
import { expectedLevel } from '../model/types/score.ts';
import { groupBy } from '../text/lists.ts';
import { type Interval, meanInterval, meanOf } from './statistics.ts';

/** A case's true level, and the `score` that it got. */
export interface Placement {
  level: string;
  score: number;
}

/** How far `score` sits from one true level, on average. */
export interface LevelReading {
  label: string;
  n: number;
  bias: number | null;
  interval: Interval | null;
}

export function placementOf(observation: Observation): Placement {
  const { score, probabilities } = observation.first.answer;
  const got = score ?? expectedLevel(probabilities);
  const level = classOf(observation);
  if (observation.labels.length === 1) return { level, score: got };
  // Where several levels are right, the error is the distance to the nearest.
  const [nearest = got] = observation.labels.map(Number).sort((a, b) => Math.abs(a - got) - Math.abs(b - got));
  return { level, score: nearest === Number(level) ? got : got - nearest + Number(level) };
}

const errorOf = ({ level, score }: Placement): number => score - Number(level);

export function levelsOf(levels: readonly string[], placements: readonly Placement[]): LevelReading[] {
  const byLevel = groupBy(placements, ({ level }) => level);
  return levels.map((label) => {
    const errors = (byLevel.get(label) ?? []).map(errorOf);
    return { label, n: errors.length, bias: meanOf(errors, (error) => error), interval: meanInterval(errors) };
  });
}

export function maeOf(placements: readonly Placement[]): number | null {
  return meanOf(placements, (placement) => Math.abs(errorOf(placement)));
}
