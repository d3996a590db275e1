import { levelsOf } from '../metrics/bias.ts';
import { eceOf, type Forecast, forecastOf } from '../metrics/calibration.ts';
import { GONE } from '../metrics/cost.ts';
import { seededRandom } from '../metrics/random.ts';
import { type Scored, score } from '../metrics/scored.ts';
import { decide, settle } from '../model/decision.ts';
import type { Option } from '../model/question.ts';
import { groupBy, sumOf } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import { type Change, costToday, isBroken, isFirm, isFixed, turnedRight, turnedWrong } from './changes.ts';
import type { PairedQuestion } from './pairing.ts';

const OTHER_WINS = 3;
const BIAS_CASES = 5;
const BIAS_GROWTH = 0.25;
const ECE_GROWTH = 0.05;
const RESAMPLES = 400;

/** How one true class fared, on the cases that both sides answered. */
export interface ClassTally {
  label: Option;
  n: number;
  rightBefore: number;
  rightAfter: number;
  broken: Change[];
  fixed: Change[];
  cost: number;
}

export interface Decline {
  kind: 'class' | 'other' | 'bias' | 'ece';
  label: Option | null;
  /** Right answers, wrong wins of `other`, the level's bias, or the ECE. */
  before: number;
  after: number;
  changes: Change[];
}

/** Both sides' first answers on the pairs that both can be scored on. The baseline keeps its own options. */
export type Sides = [before: Scored[], after: Scored[]];

/** Only classes with a change, by name. */
export function tallyClasses({ pairs, after }: PairedQuestion, changes: readonly Change[]): ClassTally[] {
  if (changes.length === 0) return [];
  const classes = groupBy(pairs, ({ label }) => label);
  return Array.from(
    groupBy(changes, ({ pair }) => pair.label),
    ([label, changed]) => {
      const members = classes.get(label)!;
      const rightAfter = sumOf(members, (pair) => decide(after.rules, settle(pair.after)) === label);
      return {
        label,
        n: members.length,
        rightBefore: rightAfter + sumOf(changed, turnedWrong) - sumOf(changed, turnedRight),
        rightAfter,
        broken: changed.filter(isBroken),
        fixed: changed.filter(isFixed),
        cost: sumOf(changed.filter(isFirm), ({ cost }) => cost),
      };
    },
  ).sort((a, b) => (after.options[a.label]! < after.options[b.label]! ? -1 : 1));
}

export function scoreSides(question: PairedQuestion): Sides {
  const { pairs, before, after, heir } = question;
  const shared = pairs.filter(({ beforeLabel }) => beforeLabel !== GONE);
  const earlier = shared.map((pair) => {
    const scored = score(before, pair.at, pair.beforeLabel, pair.before[0]!);
    const label = heir[pair.beforeLabel] === GONE ? pair.label : heir[pair.beforeLabel]!;
    scored.cost = costToday(question, label, heir[scored.decision]!, scored.escalated);
    return scored;
  });
  return [earlier, shared.map((pair) => score(after, pair.at, pair.label, pair.after[0]!))];
}

/** Where the changed decisions went, the commonest first. */
export function destinations(changes: readonly Change[]): [Option, Change[]][] {
  return [...groupBy(changes, ({ now }) => now)].sort((a, b) => b[1].length - a[1].length || a[0] - b[0]);
}

function otherDecline({ after }: PairedQuestion, changes: readonly Change[], tolerance: number): Decline[] {
  const winsWrongly = ({ pair }: Change, pick: Option): boolean =>
    pick !== pair.label && after.rules.other.includes(after.options[pick]!);
  const firm = changes.filter(({ decision }) => decision === 'firm');
  const won = firm.filter((change) => winsWrongly(change, change.now) && !winsWrongly(change, change.was));
  const given = sumOf(firm, (change) => winsWrongly(change, change.was) && !winsWrongly(change, change.now));
  if (won.length - given < OTHER_WINS || won.length - given <= tolerance) return [];
  return [{ kind: 'other', label: destinations(won)[0]![0], before: given, after: won.length, changes: won }];
}

/** An inserted level moves the others apart, which would make an unchanged bias look larger. */
function onTodaysScale({ heir }: PairedQuestion, scored: Scored): Scored {
  const place = (level: Option): number => (heir[level] === GONE ? level : heir[level]!);
  const shift = scored.answer.probabilities.reduce(
    (sum, probability, level) => sum + probability * (place(level) - level),
    0,
  );
  return { ...scored, label: place(scored.label), answer: { ...scored.answer, score: scored.answer.score! + shift } };
}

function biasDeclines(question: PairedQuestion, [before, after]: Sides): Decline[] {
  const { type, options } = question.after;
  if (type !== 'score') return [];
  const isRenumbered = question.heir.some((to, from) => to !== from);
  const oldLevels = levelsOf(options, isRenumbered ? before.map((scored) => onTodaysScale(question, scored)) : before);
  return levelsOf(options, after).flatMap(({ n, bias }, label): Decline[] => {
    const oldBias = oldLevels[label]!.bias;
    const hasGrown = n >= BIAS_CASES && oldBias !== null && Math.abs(bias!) - Math.abs(oldBias) > BIAS_GROWTH + EPSILON;
    return hasGrown ? [{ kind: 'bias', label, before: oldBias, after: bias!, changes: [] }] : [];
  });
}

/** Whether a paired bootstrap's 95% interval for the growth in ECE lies above 0. */
function isSureGrowth(before: readonly Forecast[], after: readonly Forecast[]): boolean {
  const key = (forecast: Forecast): number => forecast.probability + 2 * Number(forecast.cameTrue);
  // Sorted, so that the order of the cases cannot change the draw.
  const order = before
    .map((_, at) => at)
    .sort((a, b) => key(before[a]!) - key(before[b]!) || key(after[a]!) - key(after[b]!));
  const random = seededRandom(1);
  let notGrown = 0;
  for (let round = 0; round < RESAMPLES; round++) {
    const drawn = order.map(() => order[Math.floor(random() * order.length)]!);
    if (eceOf(drawn.map((at) => after[at]!))! <= eceOf(drawn.map((at) => before[at]!))!) notGrown++;
  }
  return notGrown < RESAMPLES * 0.025;
}

function eceDecline({ after: { type } }: PairedQuestion, sides: Sides): Decline[] {
  const [oldForecasts, forecasts] = sides.map((side) => side.map((item) => forecastOf(type, item))) as [
    Forecast[],
    Forecast[],
  ];
  const [before, after] = [eceOf(oldForecasts) ?? 0, eceOf(forecasts) ?? 0];
  const hasGrown = after - before > ECE_GROWTH + EPSILON && isSureGrowth(oldForecasts, forecasts);
  return hasGrown ? [{ kind: 'ece', label: null, before, after, changes: [] }] : [];
}

export function declinesOf(
  question: PairedQuestion,
  changes: readonly Change[],
  tallies: readonly ClassTally[],
  sides: Sides,
  tolerance: number,
): Decline[] {
  const classes = tallies
    .filter(
      ({ broken, fixed, rightBefore, rightAfter }) =>
        broken.length - fixed.length > tolerance && rightAfter < rightBefore,
    )
    .map(
      ({ label, rightBefore, rightAfter, broken }): Decline => ({
        kind: 'class',
        label,
        before: rightBefore,
        after: rightAfter,
        changes: broken,
      }),
    );
  return [
    ...classes,
    ...otherDecline(question, changes, tolerance),
    ...biasDeclines(question, sides),
    ...eceDecline(question, sides),
  ];
}
