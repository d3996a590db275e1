import { changeOf } from '../gate/changes.ts';
import { comparePairing } from '../gate/compare.ts';
import { pairRuns } from '../gate/pairing.ts';
import { isPinInDoubt, isUnsure } from '../gate/repeats.ts';
import { judge } from '../gate/verdict.ts';
import { type Answer, probabilityOf, REPEATS } from '../model/answer.ts';
import { decide } from '../model/decision.ts';
import { type Answered, isFirstRight, type Observation, withAnswers } from '../model/observation.ts';
import { inOptionOrder, type Question } from '../model/question.ts';
import { observationOf, observationsOf, type Run } from '../model/run.ts';
import { groupBy, sumOf } from '../text/lists.ts';

/** Decisions with how often each came, the commonest first. */
export function tally(question: Question, decisions: readonly string[]): { decision: string; times: number }[] {
  return Array.from(
    groupBy(decisions, (decision) => decision),
    ([decision, { length }]) => ({ decision, times: length }),
  ).sort((a, b) => b.times - a.times || inOptionOrder(question)(a.decision, b.decision));
}

/** The chance that two of these decisions, picked at random, differ. */
export function disagreement(decisions: readonly string[]): number {
  const n = decisions.length;
  const groups = [...groupBy(decisions, (decision) => decision).values()];
  return 1 - sumOf(groups, ({ length }) => length * (length - 1)) / (n * (n - 1));
}

/** How far any one probability ranged. */
export function spreadOf({ options }: Question, answers: readonly Answer[]): number {
  const ranges = options.map((option) => {
    const values = answers.map((answer) => probabilityOf(answer, option));
    return Math.max(...values) - Math.min(...values);
  });
  return Math.max(...ranges);
}

/** Whether `accept` or `check` could want to repeat this, so that spare answers are needed to play them through. */
export function mayBeRepeated({ question, answers, first }: Answered): boolean {
  return answers.some((answer) => isUnsure(question, answer) || decide(question, answer) !== first.decision);
}

export interface FalseAlarms {
  /** Ordered pairs of runs: one accepted, and the other checked against it. */
  pairs: number;
  stopped: number;
  /** What "accuracy may not drop" would have stopped. */
  accuracyDrops: number;
}

function mapObservations(run: Run, convert: (observation: Observation) => Observation): Run {
  const observations: Run['observations'] = new Map();
  for (const [question, byCase] of run.observations)
    observations.set(question, new Map(Array.from(byCase, ([id, observation]) => [id, convert(observation)])));
  return { ...run, observations };
}

/**
 * Plays `accept` on each run and `check` on each other run. Each observation in `all` holds an answer per run and,
 * where it `mayBeRepeated`, twice REPEATS spare ones, so that the two sides never share an answer.
 */
export function falseAlarms(all: Run, runs: number): FalseAlarms {
  const withRepeats = (run: Run, from: number, isWanted: (observation: Observation) => boolean): Run =>
    mapObservations(run, (observation) => {
      if (!isWanted(observation)) return observation;
      const spare = observationOf(all, observation.question.id, observation.item.id)?.answers.slice(
        from,
        from + REPEATS,
      );
      return withAnswers(observation, [observation.first.answer, ...(spare ?? [])]);
    });
  const rightIn = (run: Run, { id }: Question): number => sumOf(observationsOf(run, id), isFirstRight);
  const singles = Array.from({ length: runs }, (_, run) =>
    mapObservations(all, (each) => withAnswers(each, [each.answers[run] ?? each.first.answer])),
  );
  const alarms: FalseAlarms = { pairs: 0, stopped: 0, accuracyDrops: 0 };
  for (const accepted of singles) {
    const baseline = withRepeats(accepted, runs, ({ question, first }) => isUnsure(question, first.answer));
    for (const checked of singles.filter((run) => run !== accepted)) {
      const changed = new Set(
        pairRuns(checked, baseline).questions.flatMap((paired) =>
          paired.pairs.filter((pair) => changeOf(paired, pair)).map(({ after }) => after),
        ),
      );
      const candidate = withRepeats(checked, runs + REPEATS, (each) => changed.has(each) || isPinInDoubt(each));
      alarms.pairs++;
      if (judge(candidate, comparePairing(pairRuns(candidate, baseline))).verdict !== 'green') alarms.stopped++;
      if (all.questions.some((question) => rightIn(checked, question) < rightIn(accepted, question)))
        alarms.accuracyDrops++;
    }
  }
  return alarms;
}
