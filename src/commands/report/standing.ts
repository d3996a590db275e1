import type { Verdict } from '../../model/reason.ts';
import type { Release } from '../../model/release.ts';
import { count, some } from '../../text/words.ts';
import type { Target } from '../judge/against.ts';
import type { Report, Standing } from './types.ts';

/** Only a release that descends from the target's was judged against what it replaces. */
function heirsOf({ baselines, since }: Target): Release[] {
  const line = new Set(baselines.map(({ release }) => release));
  return since.filter(({ release, parents }) => parents.some((parent) => line.has(parent)) && line.add(release));
}

function ruling(
  { verdict, run: { against } }: Report,
  target: Target,
  latestVerdict: Verdict,
): Pick<Standing, 'allowed' | 'text'> {
  const refused = (text: string | null): Pick<Standing, 'allowed' | 'text'> => ({ allowed: false, text });
  const { baselines, since, missing, rewritten } = target;
  if (verdict === 'incomplete') return refused(null);
  if (since.length + missing.length + rewritten.length === 0) return { allowed: verdict === 'green', text: null };
  if (latestVerdict === 'no-baseline') return refused('The suite has no baseline left. Restore baselines/ from git.');
  if (latestVerdict !== 'green')
    return refused(
      `Not accepted as it stands: against the suite's own latest release the verdict is ${latestVerdict}.`,
    );
  if (verdict === 'green') return { allowed: true, text: null };
  if (baselines.length === 0) return { allowed: true, text: `${against} has no baseline; this change adds the first.` };
  const heirs = heirsOf(target);
  if (rewritten.length > 0 || heirs.length === 0)
    return refused(
      `Not on record: no release was judged against the baseline of ${against}. Restore its baselines/, and accept with --reason.`,
    );
  const reasoned = heirs.filter(({ reason }) => reason !== null).map(({ release }) => release);
  if (reasoned.length > 0) return { allowed: true, text: `On record: accepted with a reason in ${some(reasoned)}.` };
  return refused(
    `Not on record: no release since ${against} gives a reason. Remove those releases, and accept once with --reason.`,
  );
}

/** Adds what became of the target's baselines, and whether the difference from them is on record. */
export function withStanding(report: Report, target: Target, latestVerdict: Verdict): Report {
  const { missing, rewritten, movedFrom } = target;
  const { against } = report.run;
  const notices = [
    missing.length > 0 &&
      `${against} has ${count(missing.length, 'baseline')} that this checkout lacks (${some(missing)}): deleted here, or the branch is behind.`,
    rewritten.length > 0 &&
      `${count(rewritten.length, 'baseline')} of ${against} ${rewritten.length === 1 ? 'was' : 'were'} rewritten here (${some(rewritten)}). This run is judged on the original.`,
    movedFrom !== undefined && `The suite is taken to have moved: at ${against} the baselines are in ${movedFrom}/.`,
  ].filter((notice) => notice !== false);
  return {
    ...report,
    standing: { ...ruling(report, target, latestVerdict), latestVerdict, missing, rewritten },
    notices: [...notices, ...report.notices],
  };
}
