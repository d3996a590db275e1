import { own } from '../text/json-text.ts';
import type { Scored } from './scored.ts';
import { ratio } from './statistics.ts';

/** Counts by true label, then predicted label. Cells that are 0 are left out. */
export type Confusion = Record<string, Record<string, number>>;

export interface ClassReading {
  n: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

export function confusionOf(options: readonly string[], scored: readonly Scored[]): Confusion {
  const rows: number[][] = [];
  for (const { label, decision } of scored) {
    rows[label] ??= [];
    rows[label][decision] = (rows[label][decision] ?? 0) + 1;
  }
  const confusion: Confusion = {};
  // forEach passes over the holes.
  rows.forEach((row, label) => {
    const cells: Record<string, number> = {};
    row.forEach((count, decision) => {
      cells[options[decision]!] = count;
    });
    confusion[options[label]!] = cells;
  });
  return confusion;
}

export function classesOf(options: readonly string[], scored: readonly Scored[]): Record<string, ClassReading> {
  const counts = options.map(() => ({ n: 0, predicted: 0, right: 0 }));
  for (const { label, decision } of scored) {
    counts[label]!.n++;
    counts[decision]!.predicted++;
    if (label === decision) counts[label]!.right++;
  }
  return Object.fromEntries(
    counts.map(({ n, predicted, right }, option) => [
      options[option],
      { n, precision: ratio(right, predicted), recall: ratio(right, n), f1: ratio(2 * right, n + predicted) },
    ]),
  );
}

/** What each cell gained, or lost. Cells that are level are left out. */
export function confusionChange(before: Confusion, after: Confusion): Confusion {
  const keysOf = (a: object = {}, b: object = {}): string[] => [...new Set([...Object.keys(a), ...Object.keys(b)])];
  const rows = keysOf(before, after).map((label) => {
    const [was, now] = [own(before, label), own(after, label)];
    const cells = keysOf(was, now).map((key) => [key, (own(now, key) ?? 0) - (own(was, key) ?? 0)] as const);
    return [label, cells.filter(([, change]) => change !== 0)] as const;
  });
  return Object.fromEntries(
    rows.filter(([, cells]) => cells.length > 0).map(([label, cells]) => [label, Object.fromEntries(cells)]),
  );
}
