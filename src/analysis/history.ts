import { agrees, costToday, isNearEscalation, isNearTie } from '../gate/changes.ts';
import { matchOptions } from '../gate/options.ts';
import { earlierCases, matchQuestions } from '../gate/pairing.ts';
import { eceOf, type Forecast } from '../metrics/calibration.ts';
import { meanOf } from '../metrics/statistics.ts';
import type { CaseFacts } from '../model/case.ts';
import { decide, isEscalated, settle } from '../model/decision.ts';
import type { Option, Question } from '../model/question.ts';
import type { Release } from '../model/release.ts';
import type { RuledQuestion } from '../model/rules.ts';
import type { Run } from '../model/run.ts';
import { sumOf } from '../text/lists.ts';

/** Today's labels and costs, by which every release is scored again. */
export interface Yardstick {
  questions: readonly RuledQuestion[];
  cases: readonly CaseFacts[];
}

/** One release's answers to one question, by today's case position. Typed arrays, as there may be hundreds of these. */
export interface Rescored {
  /** Equal for releases that sent the same request, and for those with the same thresholds. */
  request: string;
  thresholds: string;
  isAnswered: Uint8Array;
  /** Among today's options: of the first answer, and on the mean of all. */
  decision: Int16Array;
  settled: Int16Array;
  isNearTie: Uint8Array;
  /** It was repeated, and decided alike every time. */
  isSteady: Uint8Array;
  /** The mean probability of today's label. */
  belief: Float64Array;
  /** The probability that ECE judges. */
  forecast: Float64Array;
  cost: Float64Array;
  settledCost: Float64Array;
}

export type Dated = Pick<Release, 'release' | 'parents' | 'date' | 'model'>;

export interface Milestone extends Dated {
  /** By today's question; undefined where the release did not have it. */
  questions: (Rescored | undefined)[];
}

export interface TrendPoint extends Omit<Dated, 'parents'> {
  /** The cases that the releases share; 0, with null figures, for a release that shares too few. */
  n: number;
  accuracy: number | null;
  ece: number | null;
  otherRate: number | null;
  cost: number | null;
}

/** An old release that would shrink the shared cases below this share is left out, and not the cases. */
const LEAST_SHARED = 0.2;

function rescore(
  { questions, cases }: Yardstick,
  position: number,
  run: Run,
  beforePosition: number,
  earlier: ReturnType<typeof earlierCases>,
): Rescored {
  const sides = { before: run.questions[beforePosition]!, after: questions[position]! };
  const { rules, type } = sides.before;
  const { heir } = matchOptions(sides.before, sides.after, () =>
    earlier.map((old, at) => [old?.labels[beforePosition], cases[at]!.labels[position]]),
  );
  const n = cases.length;
  const rescored: Rescored = {
    request: `${run.endpoint} ${run.model} ${sides.before.text}`,
    thresholds: `${rules.threshold} ${rules.minConfidence}`,
    isAnswered: new Uint8Array(n),
    decision: new Int16Array(n),
    settled: new Int16Array(n),
    isNearTie: new Uint8Array(n),
    isSteady: new Uint8Array(n),
    belief: new Float64Array(n),
    forecast: new Float64Array(n),
    cost: new Float64Array(n),
    settledCost: new Float64Array(n),
  };
  earlier.forEach((old, at) => {
    const label = cases[at]!.labels[position];
    const draws = old?.answers[beforePosition];
    if (label === undefined || !draws || cases[at]!.skip) return;
    const first = draws[0]!;
    const mean = settle(draws);
    const pick = decide(rules, first);
    rescored.isAnswered[at] = 1;
    rescored.decision[at] = heir[pick]!;
    rescored.settled[at] = heir[decide(rules, mean)]!;
    rescored.isNearTie[at] = Number(isNearTie(rules, mean) || isNearEscalation(rules, mean));
    rescored.isSteady[at] = Number(agrees(draws, (answer) => decide(rules, answer)));
    rescored.belief[at] = mean.probabilities[heir.indexOf(label)] ?? 0;
    rescored.forecast[at] = first.probabilities[type === 'noul' ? 1 : pick]!;
    rescored.cost[at] = costToday(sides, label, rescored.decision[at]!, isEscalated(rules, first));
    rescored.settledCost[at] = costToday(sides, label, rescored.settled[at]!, isEscalated(rules, mean));
  });
  return rescored;
}

/** Takes the runs newest first, one at a time, so that a question is followed back through its renamings. */
export function milestonesOf(yardstick: Yardstick, newestFirst: Iterable<Run & Dated>): Milestone[] {
  let known: Question[] = [...yardstick.questions];
  const milestones: Milestone[] = [];
  for (const run of newestFirst) {
    const direct = matchQuestions(yardstick.questions, run.questions);
    const matches = matchQuestions(known, run.questions).map((old, position) => (old < 0 ? direct[position]! : old));
    known = known.map((question, position) => run.questions[matches[position]!] ?? question);
    const earlier = earlierCases(yardstick.cases, run);
    const questions = matches.map((old, position) =>
      old < 0 ? undefined : rescore(yardstick, position, run, old, earlier),
    );
    milestones.unshift({ release: run.release, parents: run.parents, date: run.date, model: run.model, questions });
  }
  return milestones;
}

/** Positions of the cases labelled for a question, or with one label of it. */
export function casesOf({ cases }: Yardstick, position: number, label?: Option): number[] {
  return [...cases.keys()].filter(
    (at) =>
      !cases[at]!.skip &&
      (label === undefined ? cases[at]!.labels[position] !== undefined : cases[at]!.labels[position] === label),
  );
}

/** Figures per release over those of `subject`'s cases that the releases share, so that a growing set is no decline. */
export function trendOf(
  { questions, cases }: Yardstick,
  milestones: readonly Milestone[],
  position: number,
  subject: readonly number[],
): TrendPoint[] {
  const { type, options, rules } = questions[position]!;
  const included = new Set<Milestone>();
  let shared = subject;
  let least = 0;
  for (const milestone of milestones.toReversed()) {
    const left = shared.filter((at) => milestone.questions[position]?.isAnswered[at]);
    if (left.length === 0 || left.length < least) continue;
    least ||= left.length * LEAST_SHARED;
    included.add(milestone);
    shared = left;
  }
  const labelAt = (at: number): Option => cases[at]!.labels[position]!;
  return milestones.map((milestone) => {
    const own = included.has(milestone) ? shared : [];
    const rescored = milestone.questions[position]!;
    const isRight = (at: number): boolean => rescored.decision[at] === labelAt(at);
    const forecasts = own.map(
      (at): Forecast => ({
        probability: rescored.forecast[at]!,
        cameTrue: type === 'noul' ? labelAt(at) === 1 : isRight(at),
      }),
    );
    return {
      release: milestone.release,
      date: milestone.date,
      model: milestone.model,
      n: own.length,
      accuracy: meanOf(own, isRight),
      ece: eceOf(forecasts),
      otherRate: type === 'choice' ? meanOf(own, (at) => rules.other.includes(options[rescored.decision[at]!]!)) : null,
      cost: own.length === 0 ? null : sumOf(own, (at) => rescored.cost[at]!),
    };
  });
}
