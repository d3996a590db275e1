import { GONE } from '../metrics/cost.ts';
import { meanOf } from '../metrics/statistics.ts';
import { decide } from '../model/decision.ts';
import { labelName } from '../model/question.ts';
import { type Reason, reason } from '../model/reason.ts';
import { isVersion } from '../model/run.ts';
import { groupBy, sumOf } from '../text/lists.ts';
import { percent } from '../text/numbers.ts';
import { count, some } from '../text/words.ts';
import { agrees, isFirm, isFixed, isHarm, turnedRight, turnedWrong } from './changes.ts';
import type { ComparedQuestion, Comparison } from './compare.ts';
import { type CoverLoss, lostCover } from './cover.ts';
import { type Pair, restated } from './pairing.ts';
import { pinsTakenOff } from './setting-changes.ts';

/** What the gate needs to know of where today's answers came from. */
export interface Provenance {
  /** Set for answers recorded elsewhere, with the questions whose answers show another wording than today's. */
  recorded?: { mismatched: readonly string[] };
}

const LOST_WOBBLES = 3;

const LOSSES: Record<CoverLoss, string> = {
  removed: 'removed',
  skipped: 'skipped',
  unlabelled: 'left unlabelled',
  relabelled: 'relabelled',
  restated: 'given another state',
};

/** A wrong case that is rewritten as an easy one counts as fixed, and could pay for one that another edit broke. */
function* rewrittenReasons({ pairing, questions }: Comparison): Generator<Reason> {
  const firm = questions.flatMap(({ changes }) => changes.filter(isFirm));
  const moved = new Set(restated(pairing));
  const gains = firm.filter((change) => moved.has(change.pair.at) && (isFixed(change) || change.cost < 0));
  if (gains.length === 0 || !firm.some(isHarm)) return;
  const cases = [...new Set(gains.map(({ pair }) => pairing.today.cases[pair.at]!.id))];
  const text = `Gains on ${count(cases.length, 'case')} with another state (${some(cases, 3)}) offset losses beside an edit.`;
  yield reason('cover', text, { cases });
}

function* coverReasons(comparison: Comparison): Generator<Reason> {
  const { pairing, edits, questions } = comparison;
  for (const { id } of pairing.gone) {
    yield reason(
      'cover',
      `The question ${id} is gone. If it was renamed, change its id and its wording in separate releases.`,
      { question: id },
    );
  }
  const isStateAlone = edits.every(({ part }) => part === 'state');
  if (!isStateAlone) yield* rewrittenReasons(comparison);
  for (const [loss, ids] of lostCover(pairing)) {
    if (loss === 'restated' && isStateAlone) continue;
    const cases = [...ids];
    const text = `${count(cases.length, 'case')} that the baseline got right ${cases.length === 1 ? 'was' : 'were'} ${LOSSES[loss]} beside an edit (${some(cases, 3)}).`;
    yield reason('cover', text, { cases });
  }
  for (const { after, pairs } of questions) {
    if (pairs.length === 0 && edits.some(({ question }) => question === after.id)) {
      yield reason('cover', `${after.id} was edited, and no case compares it with the baseline.`, {
        question: after.id,
      });
    }
  }
}

function* looserReasons({ pairing, settingChanges }: Comparison): Generator<Reason> {
  for (const { question, text, looser } of [...settingChanges, ...pinsTakenOff(pairing)]) {
    if (looser)
      yield reason(
        'looser',
        `The gate was loosened beside an edit: ${question === null ? '' : `${question} `}${text}.`,
        { question },
      );
  }
}

/** With only today's side repeated, a wobble cannot be made firm, but several that hold steady are no accident. */
function* wobbleReasons({ after, changes }: ComparedQuestion, { pairing }: Comparison): Generator<Reason> {
  const unsettled = changes.filter(({ decision, pair }) => decision === 'wobble' && !pair.beforeRepeated);
  for (const [option, wobbles] of groupBy(unsettled, ({ pair }) => pair.label)) {
    const lost = wobbles.filter(
      (change) => turnedWrong(change) && agrees(change.pair.after, (answer) => decide(after.rules, answer)),
    );
    const net = lost.length - sumOf(wobbles, turnedRight);
    if (net < LOST_WOBBLES || net <= pairing.today.tolerance) continue;
    const label = after.options[option]!;
    const text = `${after.id}: ${labelName(after.type, label)} lost ${net} near-ties that stay lost when asked again, and the baseline cannot be asked to confirm them.`;
    yield reason('wobbles', text, {
      question: after.id,
      label,
      cases: lost.map(({ pair }) => pairing.today.cases[pair.at]!.id),
    });
  }
}

/** A low enough `escalationCost` makes handing everything to people look like a saving. */
function* escalationReasons({ after, sides }: ComparedQuestion): Generator<Reason> {
  if (!sides) return;
  const [was, now] = sides.map((side) => meanOf(side, ({ escalated }) => !escalated) ?? 0) as [number, number];
  if (now >= was / 2) return;
  const text = `${after.id}: the share decided without a person fell from ${percent(was, 0)} to ${percent(now, 0)}.`;
  yield reason('escalation', text, { question: after.id });
}

function isCopy({ same }: ComparedQuestion, { before: [old], after: [answer] }: Pair): boolean {
  return old!.probabilities.every(
    (probability, from) => probability === (same[from] === GONE ? 0 : answer!.probabilities[same[from]!]),
  );
}

function* staleReasons({ pairing, questions }: Comparison, mismatched: readonly string[]): Generator<Reason> {
  const { today, baseline } = pairing;
  const stale = (what: string, question: string | null = null): Reason =>
    reason('stale', `${what}, so the recorded answers are probably stale. Record them again.`, { question });
  for (const question of questions) {
    const { before, after, pairs } = question;
    if (before.text === after.text) continue;
    if (pairs.length > 0 && pairs.every((pair) => isCopy(question, pair)))
      yield stale(`${after.id} was edited and its answers are exactly the baseline's`, after.id);
    else if (mismatched.includes(after.id))
      yield stale(`The answers to ${after.id} list other options or levels than it has now`, after.id);
  }
  const moved = new Set(restated(pairing));
  const copies = questions.flatMap((question) =>
    question.pairs.filter(({ at }) => moved.has(at)).map((pair) => isCopy(question, pair)),
  );
  if (copies.length > 0 && copies.every(Boolean))
    yield stale(`${count(moved.size, 'state')} changed and the answers are exactly the baseline's`);
  if (
    today.requestedModel !== baseline.requestedModel &&
    isVersion(today.requestedModel) &&
    !today.model?.includes(today.requestedModel)
  ) {
    yield stale(`The model is now ${today.requestedModel} and the answers are from ${today.model}`);
  }
}

/** Why the gate cannot vouch for an edit. */
export function reviewReasons(comparison: Comparison, { recorded }: Provenance): Reason[] {
  const stale = recorded ? [...staleReasons(comparison, recorded.mismatched)] : [];
  if (comparison.edits.length === 0) return stale;
  const { pairing, questions, setChanges } = comparison;
  const mayDiffer = ({ isSameRequest }: ComparedQuestion): boolean =>
    !isSameRequest || !isVersion(pairing.today.model) || setChanges.restated.length > 0;
  return [
    ...coverReasons(comparison),
    ...looserReasons(comparison),
    ...questions.filter(mayDiffer).flatMap((question) => [...wobbleReasons(question, comparison)]),
    ...questions.flatMap((question) => [...escalationReasons(question)]),
    ...stale,
  ];
}
