import { labelName } from '../model/question.ts';
import { type Reason, reason, type Verdict } from '../model/reason.ts';
import type { Run } from '../model/run.ts';
import { fixed, round, signed } from '../text/numbers.ts';
import { count, some } from '../text/words.ts';
import { isFirm } from './changes.ts';
import type { ComparedQuestion, Comparison } from './compare.ts';
import { failuresOf } from './failures.ts';
import { type Provenance, reviewReasons } from './review.ts';
import { type Decline, destinations } from './worse.ts';

export interface Judgement {
  verdict: Verdict;
  reasons: Reason[];
  /** Failures that do not count: the baseline was accepted with them, or wobbles explain them. */
  excused: Reason[];
}

export interface Evidence extends Provenance {
  /** Why some answers are missing or cannot be trusted. */
  gaps?: readonly Reason[];
}

function declineText(
  { after: question, classes }: ComparedQuestion,
  { kind, label, before, after, changes }: Decline,
): string {
  const name = (option: number): string => labelName(question.type, question.options[option]!);
  if (kind === 'ece')
    return `ECE grew from ${fixed(before)} to ${fixed(after)}, so its probabilities are less to be trusted.`;
  if (kind === 'bias') return `the bias of ${name(label!)} grew from ${signed(before)} to ${signed(after)}.`;
  if (kind === 'other') return `${name(label!)} wrongly wins ${count(after - before, 'more case')}.`;
  const went = some(
    destinations(changes).map(([option, taken]) => `${taken.length} to ${name(option)}`),
    3,
  );
  const { n } = classes.find((tally) => tally.label === label)!;
  // "no cases caught" would read as "none".
  const real = question.type === 'noul' ? 'real ' : '';
  return `${real}${name(label!)} cases caught fell from ${before} to ${after} of ${n} (lost ${went}).`;
}

function declineReasons({ pairing, questions }: Comparison): Reason[] {
  return questions.flatMap((question) =>
    question.declines.map((decline) =>
      reason(decline.kind, `${question.after.id}: ${declineText(question, decline)}`, {
        question: question.after.id,
        label: decline.label === null ? null : question.after.options[decline.label]!,
        cases: decline.changes.map(({ pair }) => pairing.today.cases[pair.at]!.id),
      }),
    ),
  );
}

function costReason({ pairing, questions, costChange }: Comparison): Reason {
  const dearer = questions.flatMap(({ changes }) => changes.filter((change) => isFirm(change) && change.cost > 0));
  const cases = [...new Set(dearer.map(({ pair }) => pairing.today.cases[pair.at]!.id))];
  return reason('cost', `The cost rose by ${round(costChange)}.`, { cases });
}

/** The gate's own count of missing answers, so that no caller can get a green by forgetting to report a gap. */
function unanswered({ cases }: Run): Reason[] {
  const ids = cases
    .filter(
      ({ skip, labels, answers }) =>
        !skip && labels.some((label, position) => label !== undefined && !answers[position]),
    )
    .map(({ id }) => id);
  return ids.length === 0 ? [] : [reason('missing', `No answer for ${count(ids.length, 'case')}.`, { cases: ids })];
}

/** What the answers say, with no regard to whether they can be trusted. */
export function weigh(costChange: number, isWorse: boolean, tolerance: number): 'red' | 'tradeoff' | 'green' {
  if (costChange > tolerance || (isWorse && costChange >= 0)) return 'red';
  return isWorse ? 'tradeoff' : 'green';
}

/** The first row that applies is the verdict. */
export function judge(today: Run, comparison: Comparison | undefined, evidence: Evidence = {}): Judgement {
  const found = failuresOf(today, comparison);
  const failures = found.filter(({ isExcused }) => !isExcused).map((failure) => failure.reason);
  const excused = found.filter(({ isExcused }) => isExcused).map((failure) => failure.reason);
  const gaps = evidence.gaps?.length ? evidence.gaps : unanswered(today);
  if (gaps.length > 0) return { verdict: 'incomplete', reasons: [...gaps], excused };
  if (!comparison) return { verdict: 'no-baseline', reasons: failures, excused };
  // The largest first, since a short report shows only the first few.
  const worse = declineReasons(comparison).sort((a, b) => b.cases.length - a.cases.length);
  const dearer = comparison.costChange > today.tolerance ? [costReason(comparison)] : [];
  const doubts = reviewReasons(comparison, evidence);
  const weighed = failures.length > 0 ? 'red' : weigh(comparison.costChange, worse.length > 0, today.tolerance);
  const verdict = weighed === 'green' && doubts.length > 0 ? 'review' : weighed;
  return { verdict, reasons: [...failures, ...worse, ...dearer, ...doubts], excused };
}
