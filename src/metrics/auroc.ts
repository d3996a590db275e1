import { groupBy, sumOf } from '../text/lists.ts';
import type { Scored } from './scored.ts';
import { ratio } from './statistics.ts';

/** The chance that a real yes gets a higher `noul` than a real no; a tie counts half. */
export function aurocOf(scored: readonly Scored[]): number | null {
  const ties = [...groupBy(scored, ({ answer }) => answer.probabilities[1]!)].sort(([a], [b]) => a - b);
  let noesBelow = 0;
  let wins = 0;
  for (const [, tied] of ties) {
    const yeses = sumOf(tied, ({ label }) => label);
    const noes = tied.length - yeses;
    wins += yeses * (noesBelow + noes / 2);
    noesBelow += noes;
  }
  return ratio(wins, noesBelow * (scored.length - noesBelow));
}
