import { EPSILON } from '../metrics/decision.ts';
import { signTest, sumOf } from '../metrics/statistics.ts';
import { round } from '../text/words.ts';
import { WOBBLE_MOVE } from './changes.ts';
import type { Milestone, Rescored, Yardstick } from './history.ts';

/** What is followed through the releases: a question by its cost, a class or a case by its right answers. */
export interface Subject {
  position: number;
  cases: readonly number[];
  measure: 'cost' | 'right';
}

export interface Slide {
  /** The last release at which the subject was at its best. */
  best: string;
  /** The first of the unbroken line of worse releases that ends at the latest. */
  since: string;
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
  { position, cases, measure }: Subject,
  earlier: Milestone,
  later: Milestone,
): Loss {
  const [was, now] = [earlier.questions[position], later.questions[position]];
  if (!was || !now) return { amount: 0, cases: [] };
  const badness = (side: Rescored, at: number): number =>
    measure === 'cost' ? side.settledCost[at]! : Number(side.settled[at] !== yardstick.cases[at]!.labels[position]);
  const change = (at: number): number => badness(now, at) - badness(was, at);
  const changed = cases.filter((at) => was.isAnswered[at] && now.isAnswered[at] && change(at) !== 0);
  const isWobble = (at: number): boolean => cases.length > 1 && isNoise(was, now, at);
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

/** Null if the latest release is as good as any before it. Milestones are oldest first. */
export function slideOf(yardstick: Yardstick, milestones: readonly Milestone[], subject: Subject): Slide | null {
  const latest = milestones.at(-1);
  if (!latest) return null;
  const loss = (earlier: Milestone, later: Milestone): Loss => lossBetween(yardstick, subject, earlier, later);
  let best = latest;
  let worst: Loss = { amount: 0, cases: [] };
  for (const milestone of milestones.slice(0, -1)) {
    const found = loss(milestone, latest);
    if (found.amount > 0 && found.amount >= worst.amount) [best, worst] = [milestone, found];
  }
  if (best === latest) return null;
  const steps: Slide['steps'] = [];
  let since = latest;
  for (;;) {
    // After a merge, the line goes on through the parent that brought the harm.
    const parents = milestones.filter(({ release }) => since.parents.includes(release));
    const worse = parents
      .map((parent) => ({ parent, amount: loss(best, parent).amount }))
      .sort((a, b) => b.amount - a.amount)[0];
    const step = loss(best, since).amount - Math.max(0, worse?.amount ?? 0);
    if (step > 0) steps.unshift({ release: since.release, loss: round(step, 6) });
    if (!worse || worse.amount <= 0) break;
    since = worse.parent;
  }
  return { best: best.release, since: since.release, loss: worst.amount, cases: worst.cases, steps };
}
