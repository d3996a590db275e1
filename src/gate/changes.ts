import { mistakeCost } from '../metrics/cost.ts';
import { type Answered, classOf, isRight, type RightLabels } from '../model/observation.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { groupBy, sumOf, unique } from '../text/lists.ts';
import { round } from '../text/numbers.ts';
import { DECISION, ESCALATION, type Firmness, firmnessOf, leansWrong, type Renamings } from './noise.ts';
import { renamed } from './options.ts';
import type { Pair, PairedAnswers } from './pairing.ts';

/** A case whose two sides differ. Both decisions are among the current options, and on each side's mean answer. */
export interface Change {
  pair: Pair;
  was: string;
  now: string;
  decision: Firmness;
  escalation: Firmness;
  /** The later side's cost less the earlier side's. It counts only if the change is firm. */
  cost: number;
}

/** Which of a side's decisions is meant: that on its first answer, or on the mean of all. */
export type Basis = 'first' | 'settled';

export const isFirm = (change: Change): boolean => change.decision === 'firm' || change.escalation === 'firm';
/** 1 for a case that turned wrong, -1 for one that turned right, and otherwise 0. */
export const lossOf = ({ pair, was, now }: Change): number => +isRight(pair.labels, was) - +isRight(pair.labels, now);
export const turnedWrong = (change: Change): boolean => lossOf(change) > 0;
export const turnedRight = (change: Change): boolean => lossOf(change) < 0;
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
  { match, laterMatch }: PairedAnswers,
  pair: Pair,
  basis: Basis,
): Pick<Change, 'was' | 'now'> {
  const [earlier, later] = [pair.before[basis].decision, pair.after[basis].decision];
  const now = laterMatch ? renamed(laterMatch.replacement, later) : later;
  if (!pair.relabelled) return { was: renamed(match.replacement, earlier), now };
  const isLost = isRight(pair.before.labels, earlier) && match.same.get(earlier) !== now;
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
  if (was !== now) decision = firmnessOf(DECISION, pair, renamings);
  else if (before.answers.length > 1 || after.answers.length > 1) {
    // The first answers, which the figures count, may differ where the repeats then agree.
    const first = decisionsOf(paired, pair, 'first');
    if (first.was !== first.now) decision = 'wobble';
  }
  const escalation =
    before.settled.escalated === after.settled.escalated ? 'same' : firmnessOf(ESCALATION, pair, renamings);
  if (decision === 'same' && escalation === 'same') return undefined;
  const cost =
    currentCost(paired.after, labels, after, 'settled', now) -
    currentCost(paired.after, labels, before, 'settled', was);
  return { pair, was, now, decision, escalation, cost };
}

/** The wobbles of a question, or of a class, that leans the wrong way. */
function leaning(wobbles: readonly Change[], loss: (change: Change) => number): Set<Change> {
  const groups = [wobbles, ...groupBy(wobbles, ({ pair }) => classOf(pair)).values()];
  return new Set(groups.filter((group) => leansWrong(group, loss)).flat());
}

/** Every change between two sides' answers to one question, each judged as firm or a wobble. */
export function changesOf(paired: PairedAnswers): Change[] {
  const changes = paired.pairs.map((pair) => changeOf(paired, pair)).filter((change) => change !== undefined);
  const decisions = leaning(
    changes.filter(({ decision, was, now }) => decision === 'wobble' && was !== now),
    lossOf,
  );
  const escalations = leaning(
    changes.filter(({ escalation }) => escalation === 'wobble'),
    ({ cost }) => cost,
  );
  return changes.map((change) => ({
    ...change,
    decision: decisions.has(change) ? 'firm' : change.decision,
    escalation: escalations.has(change) ? 'firm' : change.escalation,
  }));
}
