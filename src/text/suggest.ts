import { closest, distance } from 'fastest-levenshtein';
import { quote, some } from './words.ts';

/** What is left of a name once letter case, width and outer spaces are set aside. */
export function fold(name: string): string {
  return name.normalize('NFKC').trim().toLowerCase();
}

/** The known name that `typed` is most likely a slip for. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0 || typed.length > 200) return undefined;
  const target = fold(typed);
  const folded = known.map(fold);
  const best = closest(target, folded);
  const isNear = distance(target, best) <= Math.max(1, Math.floor(Math.max(best.length, target.length) / 3));
  const at = isNear
    ? folded.indexOf(best)
    : folded.findIndex(
        (name) => Math.min(name.length, target.length) > 3 && (name.includes(target) || target.includes(name)),
      );
  return known[at];
}

export function didYouMean(typed: string, known: readonly string[]): string {
  const guess = nearest(typed, known);
  return guess === undefined ? `Use one of: ${some(known, 12)}.` : `Did you mean ${quote(guess)}?`;
}
