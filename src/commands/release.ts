import type { Edit } from '../gate/edits.ts';
import { REVIEW_KINDS } from '../model/reason.ts';
import type { Baseline, Release } from '../model/release.ts';
import { OFFLINE_MODEL } from '../model/run.ts';
import { baselineText, type Summary } from '../suite/baseline-format.ts';
import { releaseNumber } from '../suite/baselines.ts';
import { digestOf } from '../text/digest.ts';
import { fixed, percent, round } from '../text/numbers.ts';
import { clip } from '../text/strings.ts';
import { elided, type Segment, wordDiff } from '../text/word-diff.ts';
import { count } from '../text/words.ts';
import type { Trial } from './judge/judge-suite.ts';
import { OFFLINE_NOTICE } from './report/build.ts';
import { editSummary, setSentences, settingSentences, shiftSentence } from './report/phrases.ts';
import type { Report } from './report/types.ts';

const MOST_NAMED = 200;
const MOST_WORDING = 300;
const CONTEXT = 30;

/** An edit with the words that changed, and a little of what stands around them. */
function editSentence(edit: Edit): string {
  if (edit.kind === 'changed' || edit.kind === 'unknown') return editSummary(edit);
  const segments = elided(wordDiff(edit.before, edit.after), CONTEXT);
  const without = (kind: Segment['kind']): string =>
    segments.map((segment) => (segment.kind === kind ? '' : clip(segment.text, MOST_WORDING))).join('');
  return `${editSummary(edit)}: "${without('added')}" → "${without('removed')}"`;
}

function recordOf(report: Report, { rulings }: Trial): Release['record'] {
  // After a merge, what was lost against any parent is on record.
  const reasons = rulings.flatMap((ruling, at) =>
    ruling.reasons.filter(({ kind }) => at > 0 || (kind !== 'class' && kind !== 'cost')),
  );
  const texts = (isReview: boolean): string[] => [
    ...new Set(reasons.filter(({ kind }) => REVIEW_KINDS.includes(kind) === isReview).map(({ text }) => text)),
  ];
  return {
    changed: [...report.edits.map(editSentence), ...settingSentences(report)],
    won: report.winners.map((shift) => shiftSentence(report, shift)),
    lost: [...report.losers.map((shift) => shiftSentence(report, shift)), ...texts(false)],
    cases: [
      ...setSentences(report, MOST_NAMED),
      ...report.skipped.map(({ id, reason }) => `${id} is skipped: ${reason}`),
    ],
    review: texts(true),
    figures: [
      ...report.questionIds.map((id) => {
        const { n, accuracy, ece } = report.questions[id]!;
        return `${id}: accuracy ${percent(accuracy)}, ECE ${fixed(ece)}, ${count(n, 'case')}`;
      }),
      ...(report.model === OFFLINE_MODEL ? [OFFLINE_NOTICE] : []),
    ],
  };
}

export interface Decision extends Pick<Release, 'forced' | 'reason'> {
  parents: string[];
}

/** Today's run as a release, with the text of its baseline. */
export function draftRelease(
  trial: Trial,
  report: Report,
  { parents, forced, reason }: Decision,
): { release: Release; text: string } {
  const { run } = trial.today;
  const date = new Date().toISOString().replace(/\.\d+/, '');
  const facts = {
    parents,
    date,
    verdict: report.verdict,
    forced,
    reason,
    model: run.model,
    costChange: report.costChange ?? 0,
    record: recordOf(report, trial),
  };
  const summaries = report.questionIds.map((id): Summary => {
    const { n, accuracy, ece, confusion } = report.questions[id]!;
    return { n, accuracy: accuracy && round(accuracy, 6), ece: ece && round(ece, 6), confusion };
  });
  // The digest keeps the names of two branches' releases apart; the number makes the order plain to read.
  const number = String(Math.max(0, ...parents.map(releaseNumber)) + 1).padStart(4, '0');
  const content = JSON.stringify([
    facts,
    run.questions,
    run.cases.map(({ id, digest, labels }) => `${id}${digest}${labels}`),
  ]);
  const release: Release = { release: `${number}-${digestOf(content).slice(0, 6)}`, ...facts };
  const baseline: Baseline = { ...release, ...run };
  return { release, text: baselineText(baseline, summaries) };
}
