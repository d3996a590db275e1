import { closest, distance } from 'fastest-levenshtein';
import { fold } from './strings.ts';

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
