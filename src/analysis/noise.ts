import { changeOf, isPinInDoubt, isUnsure } from '../gate/changes.ts';
import { comparePairing } from '../gate/compare.ts';
import { pairRuns } from '../gate/pairing.ts';
import { judge } from '../gate/verdict.ts';
import { isRight, scoreRun } from '../metrics/scored.ts';
import { meanOf } from '../metrics/statistics.ts';
import { type Draws, REPEATS } from '../model/answer.ts';
import { decide } from '../model/decision.ts';
import type { Option } from '../model/question.ts';
import type { Rules } from '../model/rules.ts';
import type { Run } from '../model/run.ts';
import { groupBy, sumOf } from '../text/lists.ts';

/** Decisions with how often each came, the commonest first. */
export function tally(decisions: readonly Option[]): [Option, number][] {
  return Array.from(
    groupBy(decisions, (decision) => decision),
    ([decision, same]): [Option, number] => [decision, same.length],
  ).sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}

/** The chance that two of these draws, picked at random, are decided differently. */
export function disagreement(decisions: readonly Option[]): number {
  const n = decisions.length;
  return 1 - sumOf(tally(decisions), ([, times]) => times * (times - 1)) / (n * (n - 1));
}

/** How far any one probability ranged. */
export function spreadOf(draws: Draws): number {
  const ranges = draws[0]!.probabilities.map((_, option) => {
    const values = draws.map(({ probabilities }) => probabilities[option]!);
    return Math.max(...values) - Math.min(...values);
  });
  return Math.max(...ranges);
}

/** Whether `accept` or `check` could want to repeat this, so that spare draws are needed to play them through. */
export function mayBeRepeated(rules: Rules, draws: Draws): boolean {
  return draws.some((answer) => isUnsure(rules, answer) || decide(rules, answer) !== decide(rules, draws[0]!));
}

export interface FalseAlarms {
  /** Ordered pairs of runs: one accepted, and the other checked against it. */
  pairs: number;
  stopped: number;
  /** What "accuracy may not drop" would have stopped. */
  accuracyDrops: number;
}

/**
 * Plays `accept` on each run and `check` on each other run. Each answer in `all` holds the `runs` draws, and where
 * it `mayBeRepeated`, twice REPEATS spare ones, so that the two sides never share a draw.
 */
export function falseAlarms(all: Run, runs: number): FalseAlarms {
  const width = all.questions.length;
  const runOf = (
    index: number,
    spareAt: number,
    isRepeated: (at: number, position: number, draws: Draws) => boolean,
  ): Run => ({
    ...all,
    cases: all.cases.map((item, at) => ({
      ...item,
      answers: item.answers.map(
        (draws, position) =>
          draws && [draws[index]!, ...(isRepeated(at, position, draws) ? draws.slice(spareAt, spareAt + REPEATS) : [])],
      ),
    })),
  });
  const plain = Array.from({ length: runs }, (_, index) => runOf(index, runs, () => false));
  const accuracies = plain.map((run) =>
    run.questions.map((_, position) => meanOf(scoreRun(run, position), isRight) ?? 0),
  );
  const alarms: FalseAlarms = { pairs: 0, stopped: 0, accuracyDrops: 0 };
  for (const first of plain.keys()) {
    const baseline = runOf(first, runs, (_, position, draws) =>
      isUnsure(all.questions[position]!.rules, draws[first]!),
    );
    for (const second of [...plain.keys()].filter((index) => index !== first)) {
      const changed = new Set(
        pairRuns(plain[second]!, baseline).questions.flatMap((question) =>
          question.pairs.filter((pair) => changeOf(question, pair)).map(({ at }) => at * width + question.position),
        ),
      );
      const today = runOf(
        second,
        runs + REPEATS,
        (at, position, draws) => changed.has(at * width + position) || isPinInDoubt(all, at, position, draws[second]!),
      );
      alarms.pairs++;
      if (judge(today, comparePairing(pairRuns(today, baseline))).verdict !== 'green') alarms.stopped++;
      if (accuracies[second]!.some((accuracy, position) => accuracy < accuracies[first]![position]!))
        alarms.accuracyDrops++;
    }
  }
  return alarms;
}
