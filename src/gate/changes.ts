import { mistakeCost, statedCost } from '../metrics/cost.ts';
import { ruledOutBy } from '../model/label.ts';
import { type Answered, classOf, isRight, probabilityOfRight, type RightLabels } from '../model/observation.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { groupBy, sumOf, unique } from '../text/lists.ts';
import { round } from '../text/numbers.ts';
import {
  type CrossingFacts,
  crossingFacts,
  DECISION,
  ESCALATION,
  type Firmness,
  isChance,
  isFirmDecision,
  type Renamings,
} from './noise.ts';
import { renamed } from './options.ts';
import type { Pair, PairedAnswers } from './pairing.ts';
import { leansWrong, STRONG_SHIFT, type Wobble, type WobbleCause, whyWobblesCount } from './wobbles.ts';

/** A case whose two sides differ. Both decisions are among the current options, and on each side's mean answer. */
export interface Change {
  pair: Pair;
  was: string;
  now: string;
  decision: Firmness;
  escalation: Firmness;
  /** The later side's cost less the earlier side's. It counts only if the change is firm. */
  cost: number;
  /** Set where the decisions differ. */
  facts?: CrossingFacts;
  /** Set for a wobble that the rest of its class shows to be more than noise. */
  cause?: WobbleCause;
}

/** Which of a side's decisions is meant: that on its first answer, or on the mean of all. */
export type Basis = 'first' | 'settled';

export const isFirm = (change: Change): boolean => change.decision === 'firm' || change.escalation === 'firm';
/** 1 for a case that turned wrong, -1 for one that turned right, and otherwise 0. */
export const lossOf = ({ pair, was, now }: Change): number => +isRight(pair.labels, was) - +isRight(pair.labels, now);
export const turnedWrong = (change: Change): boolean => lossOf(change) > 0;
const turnedRight = (change: Change): boolean => lossOf(change) < 0;
export const isBroken = (change: Change): boolean => change.decision === 'firm' && turnedWrong(change);
export const isFixed = (change: Change): boolean => change.decision === 'firm' && turnedRight(change);
export const isHarm = (change: Change): boolean => isBroken(change) || change.cost > 0;

export function caseIdsOf(changes: readonly Change[]): string[] {
  return unique(changes.map(({ pair }) => pair.item.id));
}

/** Rounded, so that costs such as 0.3 cancel out exactly and in any order. */
export function firmCost(changes: readonly Change[]): number {
  return round(
    sumOf(changes.filter(isFirm), ({ cost }) => cost),
    6,
  );
}

/** Both sides' decisions among the current options. A relabelled case can break, but earns no fix. */
export function decisionsOf(
  { after, match, laterMatch }: PairedAnswers,
  pair: Pair,
  basis: Basis,
): Pick<Change, 'was' | 'now'> {
  const earlier = pair.before[basis].decision;
  const later = pair.after[basis].decision;
  const now = laterMatch ? renamed(laterMatch.replacement, later) : later;
  const wasRight = isRight(pair.before.labels, earlier);
  if (!pair.relabelled) {
    const was = renamed(match.replacement, earlier);
    // A label with `not` leaves an option right even if it is gone now.
    const isSpared =
      wasRight && !isRight(pair.labels, was) && ruledOutBy(pair.item.labels.get(after.id))?.includes(earlier) === false;
    if (!isSpared) return { was, now };
    return { was: isRight(pair.labels, now) ? now : classOf(pair), now };
  }
  const isLost = wasRight && match.same.get(earlier) !== now;
  return { was: isLost ? classOf(pair) : now, now };
}

/** Any side is priced at the current costs. Only an escalation that has no price any more keeps its old one. */
export function currentCost(
  current: RuledQuestion,
  labels: RightLabels,
  side: Answered,
  basis: Basis,
  decision: string,
): number {
  if (!side[basis].escalated) return mistakeCost(current, labels, decision);
  return current.rules.escalationCost ?? side.question.rules.escalationCost ?? 0;
}

export function changeOf(paired: PairedAnswers, pair: Pair): Change | undefined {
  const { before, after, labels } = pair;
  const renamings: Renamings = [paired.match.replacement, paired.laterMatch?.replacement];
  const { was, now } = decisionsOf(paired, pair, 'settled');
  let decision: Firmness = 'same';
  const facts = was === now ? undefined : (pair.facts ?? crossingFacts(DECISION, pair, renamings));
  if (facts) decision = isFirmDecision(facts) ? 'firm' : 'wobble';
  else if (before.answers.length > 1 || after.answers.length > 1) {
    // The first answers, which the figures count, may differ where the repeats then agree.
    const first = decisionsOf(paired, pair, 'first');
    if (first.was !== first.now) decision = 'wobble';
  }
  let escalation: Firmness = 'same';
  if (before.settled.escalated !== after.settled.escalated)
    escalation = isChance(crossingFacts(ESCALATION, pair, renamings)) ? 'wobble' : 'firm';
  if (decision === 'same' && escalation === 'same') return undefined;
  const cost =
    currentCost(paired.after, labels, after, 'settled', now) -
    currentCost(paired.after, labels, before, 'settled', was);
  return { pair, was, now, decision, escalation, cost, facts };
}

/** What each side's first answer gave to the labels that are right now. */
export function probabilitiesOfRight(
  { match, laterMatch }: PairedAnswers,
  pair: Pair,
): Record<'before' | 'after', number> {
  return {
    before: probabilityOfRight(pair.labels, pair.before.first.answer, match.replacement),
    after: probabilityOfRight(pair.labels, pair.after.first.answer, laterMatch?.replacement),
  };
}

/** The wobbles that the rest of their class shows to be more than noise, each with the cause. */
function causesOf(paired: PairedAnswers, changes: readonly Change[]): Map<Change, WobbleCause> {
  const causes = new Map<Change, WobbleCause>();
  const wobbles = changes.flatMap((change): (Wobble & { change: Change })[] => {
    const { pair, was, now, decision, facts } = change;
    if (decision !== 'wobble' || !facts) return [];
    const weight = statedCost(paired.after, classOf(pair), turnedWrong(change) ? now : was) ?? 1;
    return [{ change, facts, loss: lossOf(change), weight }];
  });
  if (wobbles.length === 0) return causes;
  const classes = groupBy(paired.classPairs ?? paired.pairs, classOf);
  const questionLeans = leansWrong(wobbles.map(({ loss }) => loss));
  for (const [label, own] of groupBy(wobbles, ({ change }) => classOf(change.pair))) {
    const pairs = classes.get(label) ?? [];
    const probabilities = pairs
      .filter(({ relabelled }) => !relabelled)
      .map((pair) => probabilitiesOfRight(paired, pair));
    const lost = own.filter(({ loss }) => loss > 0).map(({ change }) => change.pair);
    const cause = whyWobblesCount(own, {
      moves: paired.movesOf?.(pairs, lost) ?? probabilities.map(({ before, after }) => after - before),
      harmfulShift: paired.movesOf || paired.isRerun ? STRONG_SHIFT : undefined,
      rightBefore: sumOf(pairs, (pair) => isRight(pair.labels, decisionsOf(paired, pair, 'settled').was)),
      questionLeans,
      canConfirm: !paired.isBeforeGone,
    });
    if (cause) for (const { change } of own) causes.set(change, cause);
  }
  return causes;
}

/** The escalations of a question, or of a class, that are each within noise but mostly cost more. */
function leaningEscalations(changes: readonly Change[]): Set<Change> {
  const wobbles = changes.filter(({ escalation }) => escalation === 'wobble');
  const groups = [wobbles, ...groupBy(wobbles, ({ pair }) => classOf(pair)).values()];
  return new Set(groups.filter((group) => leansWrong(group.map(({ cost }) => cost))).flat());
}

/** Every change between two sides' answers to one question, each judged as firm or a wobble. */
export function changesOf(paired: PairedAnswers): Change[] {
  const changes = (paired.classPairs ?? paired.pairs)
    .map((pair) => changeOf(paired, pair))
    .filter((change) => change !== undefined);
  const causes = causesOf(paired, changes);
  const escalations = leaningEscalations(changes);
  return changes.map((change) => {
    const cause = causes.get(change);
    return {
      ...change,
      cause,
      decision: cause && cause !== 'unconfirmed' ? 'firm' : change.decision,
      escalation: escalations.has(change) ? 'firm' : change.escalation,
    };
  });
}
