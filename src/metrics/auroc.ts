import { isRight, type Observation } from '../model/observation.ts';
import { probabilityOfYes, YES } from '../model/types/noul.ts';
import { groupBy, sumOf } from '../text/lists.ts';
import { ratio } from './statistics.ts';

/** The chance that a real yes gets a higher `noul` than a real no; a tie counts half. */
export function aurocOf(observations: readonly Observation[]): number | null {
  const ties = [...groupBy(observations, ({ first }) => probabilityOfYes(first.answer))].sort(([a], [b]) => a - b);
  let noesBelow = 0;
  let wins = 0;
  for (const [, tied] of ties) {
    const yeses = sumOf(tied, ({ labels }) => isRight(labels, YES));
    const noes = tied.length - yeses;
    wins += yeses * (noesBelow + noes / 2);
    noesBelow += noes;
  }
  return ratio(wins, noesBelow * (observations.length - noesBelow));
}
