import type { CaseFacts } from '../model/case.ts';
import { isSettledRight } from '../model/observation.ts';
import { observationOf } from '../model/run.ts';
import { byId, getOrCreate, idsOf, unique } from '../text/lists.ts';
import { hasOrigin, renamed } from './options.ts';
import type { PairedQuestion, Pairing } from './pairing.ts';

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

function removedCases({ candidate, baseline }: Pairing): CaseFacts[] {
  const kept = byId(candidate.cases);
  return baseline.cases.filter(({ id }) => !kept.has(id));
}

export function setChangesOf(pairing: Pairing): SetChanges {
  const { candidate, earlier, questions, restated } = pairing;
  const changes: SetChanges = {
    added: [],
    removed: idsOf(removedCases(pairing)),
    relabelled: [],
    restated: idsOf(restated),
    skipped: [],
    unskipped: [],
    pinned: [],
    unpinned: [],
    unpaired: unique(questions.flatMap(({ unpaired }) => idsOf(unpaired))),
  };
  for (const { id, labels, skip, pinned } of candidate.cases) {
    const old = earlier.get(id);
    if (!old) {
      changes.added.push(id);
      continue;
    }
    if (!skip !== !old.skip) changes[skip ? 'skipped' : 'unskipped'].push(id);
    if (pinned !== old.pinned) changes[pinned ? 'pinned' : 'unpinned'].push(id);
    for (const { before, after, match } of questions) {
      const was = old.labels.get(before.id);
      const now = labels.get(after.id);
      if ((was && renamed(match.same, was)) !== now)
        changes.relabelled.push({ id, question: after.id, before: was ?? null, after: now ?? null });
    }
  }
  const order = idsOf(candidate.questions);
  changes.relabelled.sort((a, b) => order.indexOf(a.question) - order.indexOf(b.question));
  return changes;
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
