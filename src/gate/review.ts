import { meanOf } from '../metrics/statistics.ts';
import { probabilityOf } from '../model/answer.ts';
import { isAsked } from '../model/case.ts';
import { type Message, message } from '../model/message.ts';
import { classOf } from '../model/observation.ts';
import { questionReason, type Reason, reason } from '../model/reason.ts';
import { isSameModel, isVersion, type Provenance } from '../model/run.ts';
import { groupBy, shortlist, sumOf } from '../text/lists.ts';
import { caseIdsOf, isFirm, isFixed, isHarm, lossOf, turnedWrong } from './changes.ts';
import { allChanges, type ComparedQuestion, type Comparison } from './compare.ts';
import { heavyCoverLosses, lostCover } from './cover.ts';
import { renamed } from './options.ts';
import { hasApplication, isRestated, type Pair } from './pairing.ts';
import { pinsTakenOff } from './setting-changes.ts';
import { traceReasons } from './trace-review.ts';
import { comparablePairs } from './worse.ts';

/** A wrong case that is rewritten as an easy one counts as fixed, and could pay for one that another edit broke. */
function* rewrittenReasons(comparison: Comparison): Generator<Reason> {
  const firm = allChanges(comparison).filter(isFirm);
  const gains = firm.filter(
    (change) => isRestated(comparison.pairing, change.pair.item) && (isFixed(change) || change.cost < 0),
  );
  if (gains.length === 0 || !firm.some(isHarm)) return;
  const cases = caseIdsOf(gains);
  yield reason('cover', message('review.gainsOnRestated', { cases: shortlist(cases, 3) }), { cases });
}

function* coverReasons(comparison: Comparison): Generator<Reason> {
  const { pairing, edits, questions } = comparison;
  for (const { id: question } of pairing.gone)
    yield reason('cover', message('review.questionGone', { question }), { question });
  for (const { id: question } of pairing.added) {
    if (!pairing.candidate.cases.some((item) => isAsked(item, question)))
      yield reason('cover', message('review.newQuestionUntested', { question }), { question });
  }
  const isStateAlone = !hasApplication(pairing) && edits.every(({ part }) => part === 'state');
  if (!isStateAlone) yield* rewrittenReasons(comparison);
  for (const [loss, ids] of lostCover(pairing)) {
    if (loss === 'restated' && isStateAlone) continue;
    const cases = [...ids];
    yield reason('cover', message('review.coverLost', { loss, cases: shortlist(cases, 3) }), { cases });
  }
  for (const { after, pairs } of questions) {
    const question = after.id;
    if (pairs.length === 0 && edits.some((edit) => edit.question === question))
      yield reason('cover', message('review.notCompared', { question }), { question });
  }
}

function* looserReasons({ pairing, settingChanges }: Comparison): Generator<Reason> {
  for (const { question, looser, ...change } of [...settingChanges, ...pinsTakenOff(pairing)]) {
    if (looser) yield reason('looser', message('review.loosened', { question, change }), { question });
  }
}

function* wobbleReasons({ after, changes }: ComparedQuestion, tolerance: number): Generator<Reason> {
  const unconfirmed = changes.filter(({ cause }) => cause === 'unconfirmed');
  for (const [label, wobbles] of groupBy(unconfirmed, ({ pair }) => classOf(pair))) {
    const n = sumOf(wobbles, lossOf);
    if (n <= tolerance) continue;
    const detail = message('review.nearTiesLost', { type: after.type, label, n });
    yield questionReason('wobbles', after.id, detail, { label, cases: caseIdsOf(wobbles.filter(turnedWrong)) });
  }
}

/** A set that has lost much of what it tested vouches for little, even with no edit. */
function* shrunkReasons({ pairing, setChanges: { removed, skipped, relabelled } }: Comparison): Generator<Reason> {
  if (removed.length + skipped.length + relabelled.length === 0) return;
  for (const { question, cases, of } of heavyCoverLosses(pairing))
    yield questionReason('cover', question, message('review.muchCoverLost', { cases: shortlist(cases, 3), of }), {
      cases,
    });
}

/** A low enough `escalationCost` makes handing everything to people look like a saving. */
function* escalationReasons(compared: ComparedQuestion): Generator<Reason> {
  if (compared.isUntouched) return;
  const pairs = comparablePairs(compared);
  const automatic = (side: 'before' | 'after'): number => meanOf(pairs, (pair) => !pair[side].first.escalated) ?? 0;
  const [before, after] = [automatic('before'), automatic('after')];
  if (after < before / 2)
    yield questionReason('escalation', compared.after.id, message('review.mostlyEscalated', { before, after }));
}

function isCopy({ before: { options }, match }: ComparedQuestion, { before, after }: Pair): boolean {
  return options.every(
    (option) =>
      probabilityOf(before.first.answer, option) === probabilityOf(after.first.answer, renamed(match.same, option)),
  );
}

function* staleReasons(
  { pairing, questions, setChanges }: Comparison,
  mismatched: readonly string[],
): Generator<Reason> {
  const stale = (sign: Message, question: string | null = null): Reason =>
    reason('stale', message('review.stale', { sign }), { question });
  for (const compared of questions) {
    const { before, after, pairs } = compared;
    const question = after.id;
    if (before.text === after.text) continue;
    if (pairs.length > 0 && pairs.every((pair) => isCopy(compared, pair)))
      yield stale(message('review.editedButSameAnswers', { question }), question);
    else if (mismatched.includes(question)) yield stale(message('review.otherOptions', { question }), question);
  }
  const copies = questions.flatMap((compared) =>
    compared.pairs.filter(({ item }) => isRestated(pairing, item)).map((pair) => isCopy(compared, pair)),
  );
  if (copies.length > 0 && copies.every(Boolean))
    yield stale(message('review.restatedButSameAnswers', { n: setChanges.restated.length }));
  const { requestedModel, model } = pairing.candidate;
  if (
    requestedModel !== pairing.baseline.requestedModel &&
    isVersion(requestedModel) &&
    !isSameModel(model ?? '', requestedModel)
  )
    yield stale(message('review.otherModel', { requestedModel, model }));
}

/** Why the gate cannot vouch for an edit. */
export function reviewReasons(comparison: Comparison, { recorded }: Provenance): Reason[] {
  const stale = recorded ? [...staleReasons(comparison, recorded.mismatched)] : [];
  const { pairing, questions, edits } = comparison;
  // An edit in an application's code cannot always be seen.
  const unseen = hasApplication(pairing) ? [...traceReasons(pairing)] : undefined;
  if (edits.length === 0)
    return [...(unseen ? [...coverReasons(comparison), ...unseen] : shrunkReasons(comparison)), ...stale];
  return [
    ...(unseen ?? []),
    ...coverReasons(comparison),
    ...looserReasons(comparison),
    ...questions.flatMap((compared) => [...wobbleReasons(compared, pairing.candidate.tolerance)]),
    ...questions.flatMap((compared) => [...escalationReasons(compared)]),
    ...stale,
  ];
}
