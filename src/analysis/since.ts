import { WOBBLE_MOVE } from '../gate/changes.ts';
import { signTest } from '../metrics/statistics.ts';
import { sumOf } from '../text/lists.ts';
import { EPSILON, round } from '../text/numbers.ts';
import type { Milestone, Rescored, Yardstick } from './history.ts';

/** What is followed through the releases: a question by its cost, a class or a case by its right answers. */
export interface Subject {
  position: number;
  cases: readonly number[];
  measure: 'cost' | 'right';
  /** For one case, every change counts, a wobble too. */
  isOneCase?: boolean;
}

export interface Slide {
  /** The last release at which the subject was at its best. */
  best: string;
  /** The first of the unbroken line of worse releases that ends at the latest. */
  since: string;
  /** The release that `since` fell from. */
  parent: string;
  /** How far the latest release is behind the best: in cost, or in right answers. */
  loss: number;
  /** Positions of the cases that are worse than at the best release. */
  cases: number[];
  /** The releases at which it fell. More than one is a drift that no single check saw whole. */
  steps: { release: string; loss: number }[];
}

const LEAN_P = 0.05;

interface Loss {
  amount: number;
  cases: number[];
}

/** The gate's rule for a wobble, on what two archives hold. */
function isNoise(was: Rescored, now: Rescored, at: number): boolean {
  const isConfirmed = was.request !== now.request && was.isSteady[at] && now.isSteady[at];
  const isClose =
    was.isNearTie[at] === 1 &&
    now.isNearTie[at] === 1 &&
    Math.abs(was.belief[at]! - now.belief[at]!) <= WOBBLE_MOVE + EPSILON;
  return isClose && !isConfirmed && was.thresholds === now.thresholds;
}

/** On the cases that these two releases share. Near-ties that changed sides count only when they lean one way. */
function lossBetween(
  yardstick: Yardstick,
  { position, cases, measure, isOneCase }: Subject,
  earlier: Milestone,
  later: Milestone,
): Loss {
  const [was, now] = [earlier.questions[position], later.questions[position]];
  if (!was || !now) return { amount: 0, cases: [] };
  const badness = (side: Rescored, at: number): number =>
    measure === 'cost' ? side.settledCost[at]! : Number(side.settled[at] !== yardstick.cases[at]!.labels[position]);
  const change = (at: number): number => badness(now, at) - badness(was, at);
  const changed = cases.filter((at) => was.isAnswered[at] && now.isAnswered[at] && change(at) !== 0);
  const isWobble = (at: number): boolean => !isOneCase && isNoise(was, now, at);
  const wobbles = changed.filter(isWobble);
  const leans =
    signTest(
      sumOf(wobbles, (at) => change(at) > 0),
      sumOf(wobbles, (at) => change(at) < 0),
    ) < LEAN_P;
  const counted = leans ? changed : changed.filter((at) => !isWobble(at));
  return {
    amount: round(Math.min(sumOf(counted, change), sumOf(changed, change)), 6),
    cases: counted.filter((at) => change(at) > 0),
  };
}

/** The releases that lead up to this one, oldest first. */
function ancestorsOf(latest: Milestone, milestones: readonly Milestone[]): Milestone[] {
  const line = new Set(latest.parents);
  for (const { release, parents } of milestones.toReversed())
    if (line.has(release)) for (const parent of parents) line.add(parent);
  return milestones.filter(({ release }) => line.has(release));
}

function slideTo(
  yardstick: Yardstick,
  latest: Milestone,
  ancestors: readonly Milestone[],
  subject: Subject,
): Slide | null {
  const loss = (earlier: Milestone, later: Milestone): Loss => lossBetween(yardstick, subject, earlier, later);
  let best = latest;
  let worst: Loss = { amount: 0, cases: [] };
  for (const milestone of ancestors) {
    const found = loss(milestone, latest);
    if (found.amount > 0 && found.amount >= worst.amount) [best, worst] = [milestone, found];
  }
  if (best === latest) return null;
  // A release that answered none of the lost cases says nothing, and the line goes on through it.
  const isBlind = ({ questions }: Milestone): boolean =>
    !worst.cases.some((at) => questions[subject.position]?.isAnswered[at]);
  const behind = (milestone: Milestone): number => loss(best, milestone).amount;
  const hasFallen = (later: Milestone): boolean => {
    const own = ancestorsOf(later, ancestors);
    return own.includes(best) || own.some((earlier) => loss(earlier, later).amount > 0);
  };
  const blind = ancestors.filter(isBlind).reverse();
  const line = [latest];
  const steps: Slide['steps'] = [];
  let fall = { since: latest.release, parent: best.release };
  for (const later of line) {
    const names = new Set(later.parents);
    for (const { release, parents } of blind) if (names.has(release)) for (const parent of parents) names.add(parent);
    const parents = ancestors
      .filter((other) => names.has(other.release) && !isBlind(other))
      .sort((a, b) => behind(a) - behind(b));
    // After a merge, the line goes on through the parent that brought the harm, if that one ever fell.
    const worse = parents.findLast((parent) => behind(parent) > 0 && hasFallen(parent));
    const step = behind(later) - (worse ? behind(worse) : 0);
    if (step > 0) steps.unshift({ release: later.release, loss: round(step, 6) });
    fall = { since: later.release, parent: (parents[0] ?? best).release };
    if (worse) line.push(worse);
  }
  return { best: best.release, ...fall, loss: worst.amount, cases: worst.cases, steps };
}

/** Null if no latest release is worse than one that led to it. Milestones are oldest first. */
export function slideOf(yardstick: Yardstick, archived: readonly Milestone[], subject: Subject): Slide | null {
  const names = new Set(archived.map(({ release }) => release));
  // Where a baseline was deleted, the one before it stands in.
  const milestones = archived.map((milestone, at) => ({
    ...milestone,
    parents: milestone.parents.map((parent) => (names.has(parent) ? parent : (archived[at - 1]?.release ?? parent))),
  }));
  const parents = new Set(milestones.flatMap((milestone) => milestone.parents));
  const slides = milestones
    .filter(({ release }) => !parents.has(release))
    .flatMap((latest) => slideTo(yardstick, latest, ancestorsOf(latest, milestones), subject) ?? []);
  return slides.sort((a, b) => b.loss - a.loss)[0] ?? null;
}
