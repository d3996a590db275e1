import { noticesOf, wordsIn } from '../../messages/say.ts';
import { type Message, message } from '../../model/message.ts';
import type { Verdict } from '../../model/reason.ts';
import type { Release } from '../../model/release.ts';
import { shortlist } from '../../text/lists.ts';
import { isOwnLatest, type Target } from '../judge/against.ts';
import type { MergeCheck, Report } from './types.ts';

type Permission = Pick<MergeCheck, 'allowed' | 'message'>;

/** Only a release that descends from the target's was judged against what it replaces. */
function descendantsOf({ baselines, since }: Target): Release[] {
  const line = new Set(baselines.map(({ release }) => release));
  return since.filter(({ release, parents }) => parents.some((parent) => line.has(parent)) && line.add(release));
}

function permissionOf(verdict: Verdict, target: Target, latestVerdict: Verdict): Permission {
  const refused = (why: Message | null): Permission => ({ allowed: false, message: why });
  const { name: against, baselines, rewritten } = target;
  if (verdict === 'incomplete') return refused(null);
  if (isOwnLatest(target)) return { allowed: verdict === 'green', message: null };
  if (latestVerdict === 'no-baseline') return refused(message('against.noBaselineLeft'));
  if (latestVerdict !== 'green') return refused(message('against.notAccepted', { verdict: latestVerdict }));
  if (verdict === 'green') return { allowed: true, message: null };
  if (baselines.length === 0) return { allowed: true, message: message('against.firstBaseline', { against }) };
  const descendants = descendantsOf(target);
  if (rewritten.length > 0 || descendants.length === 0) return refused(message('against.notJudged', { against }));
  const reasoned = descendants.filter(({ reason }) => reason !== null).map(({ release }) => release);
  if (reasoned.length === 0) return refused(message('against.noReason', { against }));
  return { allowed: true, message: message('against.onRecord', { releases: shortlist(reasoned) }) };
}

function* targetNotices({ name: against, missing, rewritten, movedFrom }: Target): Generator<Message> {
  if (missing.length > 0) yield message('against.missing', { against, releases: shortlist(missing) });
  if (rewritten.length > 0) yield message('against.rewritten', { against, releases: shortlist(rewritten) });
  if (movedFrom !== undefined) yield message('against.moved', { against, folder: movedFrom });
}

/** Adds what became of the target's baselines, and whether the difference from them is on record. */
export function withMergeCheck(report: Report, target: Target, latestVerdict: Verdict): Report {
  const words = wordsIn(report.language);
  const { missing, rewritten } = target;
  const permission = permissionOf(report.verdict, target, latestVerdict);
  const text = permission.message && words.say(permission.message);
  return {
    ...report,
    standing: { ...permission, text, latestVerdict, missing, rewritten },
    ...noticesOf([...targetNotices(target), ...report.noticeMessages], words),
  };
}
