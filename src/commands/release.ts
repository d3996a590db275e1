import { allChanges } from '../gate/compare.ts';
import { followClasses, nextMemory } from '../gate/memory.ts';
import type { Case } from '../model/case.ts';
import { type Message, message } from '../model/message.ts';
import { asksForReview, type Reason } from '../model/reason.ts';
import { type Baseline, fingerprintOf, isLossOnRecord, type Release } from '../model/release.ts';
import { baselineText } from '../suite/baseline-format.ts';
import { releaseNumber } from '../suite/baselines.ts';
import { digestOf } from '../text/digest.ts';
import { own } from '../text/json-text.ts';
import { groupBy } from '../text/lists.ts';
import { maskText } from '../text/mask/mask.ts';
import { round } from '../text/numbers.ts';
import { clip } from '../text/strings.ts';
import { elided, type Segment, wordDiff } from '../text/word-diff.ts';
import type { JudgedSuite } from './judge/judge-suite.ts';
import { offlineNotice } from './report/build.ts';
import { setMessages, settingMessages, shiftMessage } from './report/phrases.ts';
import type { Report, WordedEdit } from './report/types.ts';

const MOST_NAMED = 200;
const MOST_WORDING = 300;
const CONTEXT = 30;

/** An edit with the words that changed, and a little of what stands around them. */
function editMessage({ kind, before, after, code, params }: WordedEdit): Message {
  const edit = { code, params };
  if (kind === 'changed' || kind === 'unknown') return edit;
  const segments = elided(wordDiff(before, after), CONTEXT);
  const without = (left: Segment['kind']): string =>
    segments.map((segment) => (segment.kind === left ? '' : clip(segment.text, MOST_WORDING))).join('');
  return message('edit.withWording', { edit, before: without('added'), after: without('removed') });
}

const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((each) => [JSON.stringify(each), each])).values(),
];

function figuresOf(report: Report, question: string): { n: number; accuracy: number | null; ece: number | null } {
  const { n = 0, accuracy = null, ece = null } = own(report.questions, question) ?? {};
  return { n, accuracy, ece };
}

function recordOf(report: Report, { worst, judgements }: JudgedSuite, replayed: readonly Message[]): Release['record'] {
  const hasOwnLine = ({ kind, question, label }: Reason): boolean =>
    kind === 'class' && report.losers.some((loser) => loser.question === question && loser.label === label);
  // After a merge, what was lost against any parent is on record.
  const reasons = [
    ...worst.reasons.filter((reason) => reason.kind !== 'cost' && !hasOwnLine(reason)),
    ...judgements.slice(1).flatMap((other) => other.reasons),
  ];
  const messagesOf = (isReview: boolean): Message[] => {
    const found = reasons
      .filter((reason) => asksForReview(reason) === isReview)
      .map(({ code, params }) => ({ code, params }));
    return distinct(found);
  };
  return {
    changed: [
      ...(report.rollbackTo === null ? [] : [message('report.rollback', { release: report.rollbackTo })]),
      ...report.edits.map(editMessage),
      ...settingMessages(report),
    ],
    won: report.winners.map((shift) => shiftMessage(report, shift)),
    lost: [...report.losers.map((shift) => shiftMessage(report, shift)), ...messagesOf(false)],
    cases: [
      ...setMessages(report, MOST_NAMED),
      ...report.skipped.map((skip) => message('report.skippedCase', { ...skip, reason: maskText(skip.reason) })),
    ],
    review: messagesOf(true),
    figures: [
      ...report.questionIds.map((question) => message('report.figures', { question, ...figuresOf(report, question) })),
      ...replayed,
      ...offlineNotice(report.model),
    ],
  };
}

function stoppedBy({ worst, judgements }: JudgedSuite): Release['stoppedBy'] {
  const reasons = [worst, ...judgements].flatMap((judgement) => judgement.reasons);
  return distinct(reasons.map(({ kind, question, label }) => ({ kind, question, label })));
}

/** Old code cannot be run again, so the baseline says which of its changed outputs were noise. */
function wobblesOf({ judgements }: JudgedSuite): Baseline['wobbles'] {
  const changes = judgements.flatMap(({ comparison }) => allChanges(comparison));
  const byCase = groupBy(changes, ({ pair: { after, item } }) => JSON.stringify([after.question.id, item.id]));
  return [...byCase.values()]
    .filter((own) => own.every(({ decision }) => decision === 'wobble'))
    .map(([{ pair }]) => [pair.after.question.id, pair.item.id]);
}

const withMaskedSkip = (item: Case): Case => (item.skip === undefined ? item : { ...item, skip: maskText(item.skip) });

/** The candidate as a release, with the text of its baseline. */
export function draftRelease(
  judged: JudgedSuite,
  report: Report,
  { parents, forced, reason }: Pick<Release, 'parents' | 'forced' | 'reason'>,
  replayed: readonly Message[],
): { release: Release; text: string } {
  const { run } = judged.candidate;
  const facts = {
    parents,
    date: new Date().toISOString().replace(/\.\d+/, ''),
    verdict: report.verdict,
    forced,
    reason,
    model: run.model,
    costChange: report.costChange ?? 0,
    record: recordOf(report, judged, replayed),
    stoppedBy: stoppedBy(judged),
  };
  // The digest keeps the names of two branches' releases apart; the number makes the order plain to read.
  const number = String(Math.max(0, ...parents.map(releaseNumber)) + 1).padStart(4, '0');
  const content = JSON.stringify([
    facts,
    run.questions.map(({ id, text, rules }) => [id, text, rules]),
    run.cases.map(({ id, digest, labels }) => [id, digest, ...labels]),
    ...Array.from(run.traces?.values() ?? [], ({ outputs, calls }) => [
      ...outputs,
      ...calls.map(({ digest }) => digest),
    ]),
  ]);
  const release: Release = {
    release: `${number}-${digestOf(content).slice(0, 6)}`,
    ...facts,
    fingerprint: fingerprintOf(run),
  };
  const classes = judged.judgements.flatMap(({ baseline, comparison }) =>
    followClasses(comparison.pairing, comparison.questions, baseline),
  );
  const memory = nextMemory(classes, (followed) => isLossOnRecord(release, followed));
  const text = baselineText(
    {
      ...release,
      ...run,
      cases: run.cases.map(withMaskedSkip),
      boxes: judged.suite.boxes,
      memory,
      wobbles: run.traces && wobblesOf(judged),
    },
    (question) => {
      const { n, accuracy, ece } = figuresOf(report, question);
      const confusion = own(report.questions, question)?.confusion;
      return { n, accuracy: accuracy && round(accuracy, 6), ece: ece && round(ece, 6), confusion };
    },
  );
  return { release, text };
}
