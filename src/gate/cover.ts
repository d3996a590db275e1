import type { CaseFacts } from '../model/case.ts';
import { isSettledRight } from '../model/observation.ts';
import { observationOf } from '../model/run.ts';
import { byId, getOrCreate, unique } from '../text/lists.ts';
import { hasOrigin, renamed } from './options.ts';
import { type PairedQuestion, type Pairing, restatedCases } from './pairing.ts';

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
  /** Answered now, with nothing on the baseline's side to compare with. */
  unpaired: string[];
}

export type CoverLoss = 'removed' | 'skipped' | 'unlabelled' | 'relabelled' | 'restated';

const idsOf = (cases: readonly CaseFacts[]): string[] => cases.map(({ id }) => id);

function removedCases({ candidate, baseline }: Pairing): CaseFacts[] {
  const kept = byId(candidate.cases);
  return baseline.cases.filter(({ id }) => !kept.has(id));
}

function relabellings({ candidate, earlier }: Pairing, { before, after, match }: PairedQuestion): Relabelling[] {
  const found: Relabelling[] = [];
  for (const { id, labels } of candidate.cases) {
    const old = earlier.get(id);
    const was = old?.labels.get(before.id);
    const now = labels.get(after.id);
    if (old && (was && renamed(match.same, was)) !== now)
      found.push({ id, question: after.id, before: was ?? null, after: now ?? null });
  }
  return found;
}

export function setChangesOf(pairing: Pairing): SetChanges {
  const { candidate, earlier, questions } = pairing;
  const ids = (test: (item: CaseFacts, old: CaseFacts | undefined) => unknown): string[] =>
    idsOf(candidate.cases.filter((item) => test(item, earlier.get(item.id))));
  return {
    added: ids((_, old) => !old),
    removed: idsOf(removedCases(pairing)),
    relabelled: questions.flatMap((paired) => relabellings(pairing, paired)),
    restated: idsOf(restatedCases(pairing)),
    skipped: ids((item, old) => old && item.skip && !old.skip),
    unskipped: ids((item, old) => !item.skip && old?.skip),
    pinned: ids((item, old) => old && item.pinned && !old.pinned),
    unpinned: ids((item, old) => !item.pinned && old?.pinned),
    unpaired: unique(questions.flatMap(({ unpaired }) => idsOf(unpaired))),
  };
}

function coverLossOf(
  { before, after, match }: PairedQuestion,
  old: CaseFacts,
  item?: CaseFacts,
): CoverLoss | undefined {
  const oldLabel = old.labels.get(before.id);
  if (oldLabel === undefined) return undefined;
  if (!item) return 'removed';
  if (item.skip) return 'skipped';
  const label = item.labels.get(after.id);
  if (label === undefined) return 'unlabelled';
  // Moving to a new option is a split, and moving with the rest of a class is a merge or a renaming.
  if (label !== match.replacement.get(oldLabel) && hasOrigin(match, label)) return 'relabelled';
  return item.digest === old.digest ? undefined : 'restated';
}

/** Ids of the cases that the baseline got right and that no longer test the same thing, by what became of them. */
export function lostCover(pairing: Pairing): Map<CoverLoss, Set<string>> {
  const lost = new Map<CoverLoss, Set<string>>();
  const note = (old: CaseFacts, item?: CaseFacts): void => {
    for (const paired of pairing.questions) {
      const loss = coverLossOf(paired, old, item);
      const archived = loss && observationOf(pairing.baseline, paired.before.id, old.id);
      if (archived && isSettledRight(archived)) getOrCreate(lost, loss, () => new Set()).add(old.id);
    }
  };
  for (const old of removedCases(pairing)) note(old);
  for (const item of pairing.candidate.cases) {
    const old = pairing.earlier.get(item.id);
    if (old) note(old, item);
  }
  return lost;
}
