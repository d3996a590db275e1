import { GONE } from '../metrics/cost.ts';
import { decide, settle } from '../model/decision.ts';
import type { AnsweredCase } from '../model/run.ts';
import { type PairedQuestion, type Pairing, restated } from './pairing.ts';

export interface Relabelling {
  id: string;
  question: string;
  /** Null where the case had, or now has, no label for the question. */
  before: string | null;
  after: string | null;
}

/** How the set differs from the baseline's, by case id. */
export interface SetChanges {
  added: string[];
  removed: string[];
  relabelled: Relabelling[];
  restated: string[];
  skipped: string[];
  unskipped: string[];
  pinned: string[];
  unpinned: string[];
  /** Answered today, with nothing on the baseline's side to compare with. */
  unpaired: string[];
}

export type CoverLoss = 'removed' | 'skipped' | 'unlabelled' | 'relabelled' | 'restated';

function removedCases({ baseline, earlier }: Pairing): AnsweredCase[] {
  const kept = new Set(earlier);
  return baseline.cases.filter((old) => !kept.has(old));
}

export function setChangesOf(pairing: Pairing): SetChanges {
  const { today, earlier, questions } = pairing;
  const ids = (test: (item: AnsweredCase, old: AnsweredCase | undefined) => unknown): string[] =>
    today.cases.filter((item, at) => test(item, earlier[at])).map(({ id }) => id);
  const relabelled: Relabelling[] = [];
  for (const { before, after, same, position, beforePosition } of questions) {
    earlier.forEach((old, at) => {
      const was = old?.labels[beforePosition];
      const now = today.cases[at]!.labels[position];
      if (!old || (was === undefined ? now === undefined : same[was] === now)) return;
      relabelled.push({
        id: old.id,
        question: after.id,
        before: before.options[was ?? GONE] ?? null,
        after: after.options[now ?? GONE] ?? null,
      });
    });
  }
  return {
    added: ids((_, old) => !old),
    removed: removedCases(pairing).map(({ id }) => id),
    relabelled,
    restated: restated(pairing).map((at) => today.cases[at]!.id),
    skipped: ids((item, old) => old && item.skip && !old.skip),
    unskipped: ids((item, old) => !item.skip && old?.skip),
    pinned: ids((item, old) => old && item.pinned && !old.pinned),
    unpinned: ids((item, old) => !item.pinned && old?.pinned),
    unpaired: [...new Set(questions.flatMap(({ unpaired }) => unpaired))].map((at) => today.cases[at]!.id),
  };
}

function lossOf(
  { heir, position, beforePosition }: PairedQuestion,
  old: AnsweredCase,
  item: AnsweredCase | undefined,
): CoverLoss | undefined {
  if (!item) return 'removed';
  if (item.skip) return 'skipped';
  const label = item.labels[position];
  if (label === undefined) return 'unlabelled';
  // Moving to a new option is a split, and moving with the rest of a class is a merge or a renaming.
  if (label !== heir[old.labels[beforePosition]!] && heir.includes(label)) return 'relabelled';
  return item.digest === old.digest ? undefined : 'restated';
}

function wasRight({ before, beforePosition }: PairedQuestion, old: AnsweredCase): boolean {
  const draws = old.answers[beforePosition];
  return draws !== undefined && decide(before.rules, settle(draws)) === old.labels[beforePosition];
}

/** Ids of the cases that the baseline got right and that no longer test the same thing, by what became of them. */
export function lostCover(pairing: Pairing): Map<CoverLoss, Set<string>> {
  const lost = new Map<CoverLoss, Set<string>>();
  const note = (old: AnsweredCase, item: AnsweredCase | undefined): void => {
    for (const question of pairing.questions) {
      const loss = old.labels[question.beforePosition] === undefined ? undefined : lossOf(question, old, item);
      if (loss && wasRight(question, old)) lost.set(loss, (lost.get(loss) ?? new Set<string>()).add(old.id));
    }
  };
  for (const old of removedCases(pairing)) note(old, undefined);
  for (const [at, old] of pairing.earlier.entries()) if (old) note(old, pairing.today.cases[at]);
  return lost;
}
