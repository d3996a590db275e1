import { type Asker, withAsker } from '../answers/asker.ts';
import { baselineFile, latestOf, listReleases } from '../suite/baselines.ts';
import { recordReleases } from '../suite/changelog.ts';
import { writeWhole } from '../suite/files.ts';
import { shownPath } from '../suite/problems.ts';
import { mergeByUnion, withSuiteLock } from '../suite/rewrite.ts';
import type { Suite } from '../suite/suite.ts';
import { openSuite, runTrial, type Trial, type TrialOptions } from './judge/judge-suite.ts';
import { draftRelease } from './release.ts';
import { buildReport } from './report/build.ts';
import type { Report } from './report/types.ts';

export interface AcceptOptions extends Omit<TrialOptions, 'model' | 'against' | 'offline'> {
  /** Why this is released; needed for anything but green. It goes into the changelog. */
  reason?: string;
  /** Archive a red run. */
  force?: boolean;
}

export interface Acceptance {
  /** `unchanged` means that the latest release already holds all of this. */
  outcome: 'archived' | 'unchanged' | 'refused';
  release: string | null;
  /** The baseline's path. */
  file: string | null;
  /** For a refusal: the flags that were lacking. None can archive an incomplete run. */
  needs: ('force' | 'reason')[];
  report: Report;
}

function needsOf({ rulings }: Trial): Acceptance['needs'] {
  const { verdict, reasons } = rulings[0]!;
  if (verdict === 'red' || (verdict === 'no-baseline' && reasons.length > 0)) return ['force', 'reason'];
  return verdict === 'tradeoff' || verdict === 'review' ? ['reason'] : [];
}

function hasNothingNew({ archivedAs, rulings }: Trial): boolean {
  const { verdict, comparison } = rulings[0]!;
  if (!archivedAs || verdict !== 'green') return false;
  const isSame = (a: readonly number[], b: readonly number[]): boolean =>
    a.every((probability, option) => probability === b[option]);
  return comparison!.questions.every(({ pairs }) =>
    pairs.every(({ before, after }) => isSame(before[0]!.probabilities, after[0]!.probabilities)),
  );
}

/** Gives undefined if another `accept` got in first, so that this one has to be judged again. */
async function attempt(asker: Asker, options: AcceptOptions): Promise<Acceptance | undefined> {
  const { dir } = asker.suite;
  const trial = await runTrial(asker, options, true);
  // The "..." of a pasted command is no reason.
  const reason = /[\p{L}\p{N}]/u.test(options.reason ?? '') ? options.reason!.trim() : null;
  const needed = needsOf(trial);
  const needs = needed.filter((flag) => (flag === 'force' ? !options.force : reason === null));
  const report = buildReport(trial, asker.usage, options);
  if (report.verdict === 'incomplete' || needs.length > 0)
    return { outcome: 'refused', release: null, file: null, needs, report };

  const parents = latestOf(trial.releases).map(({ release }) => release);
  const draft = hasNothingNew(trial)
    ? undefined
    : draftRelease(trial, report, { parents, reason, forced: needed.includes('force') });
  const release = draft?.release.release ?? parents[0]!;
  return withSuiteLock(dir, () => {
    const latest = latestOf(listReleases(dir));
    if (latest.map((found) => found.release).join() !== parents.join()) return undefined;
    mergeByUnion(dir);
    // A baseline goes before its entry, which it holds too, so the next `accept` can mend the changelog from it.
    recordReleases(dir, latest);
    if (draft) {
      writeWhole(baselineFile(dir, release), draft.text);
      recordReleases(dir, [draft.release]);
    }
    asker.forgetHeld();
    const file = shownPath(baselineFile(dir, release));
    return {
      outcome: draft ? 'archived' : 'unchanged',
      release,
      file,
      needs: [],
      report: { ...report, accepted: release },
    };
  });
}

/** Judges the suite as it stands, and archives it as a baseline with a changelog entry if the verdict allows. */
export async function accept(suite: Suite | string = '.', options: AcceptOptions = {}): Promise<Acceptance> {
  // Whatever a JavaScript caller passes, an experiment is never what gets archived.
  const own = { ...options, model: undefined, against: undefined, offline: undefined };
  return withAsker(await openSuite(suite), own, 'follow-up', async (asker) => {
    for (;;) {
      const acceptance = await attempt(asker, own);
      if (acceptance) return acceptance;
    }
  });
}
