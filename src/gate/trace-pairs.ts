import { type Answer, probabilityOf, REPEATS } from '../model/answer.ts';
import type { CaseFacts } from '../model/case.ts';
import type { Run } from '../model/run.ts';
import {
  givenAnswer,
  hasSameAnswer,
  type Outputs,
  type QuestionPair,
  questionCount,
  type Rerun,
  sharedQuestions,
  type Trace,
} from '../model/trace.ts';
import { getOrCreate, unique } from '../text/lists.ts';
import { type CrossingFacts, oddsBetween } from './noise.ts';

// Tells noise from change in what an application did with one case.

const isAskedAlike = ({ before, after }: QuestionPair): boolean =>
  before.wording === after.wording && before.call.state === after.call.state && before.call.model === after.call.model;

/** What the application did with one case, in the baseline and now. */
export class TracePair {
  #shared: QuestionPair[] | undefined;
  /** The very same calls with the very same answers, as in every case of an unchanged suite. */
  readonly isIdentical: boolean;

  constructor(
    readonly item: CaseFacts,
    readonly before: Trace,
    readonly after: Trace,
  ) {
    this.isIdentical =
      before.calls.length === after.calls.length &&
      after.calls.every(({ digest, model, asked }, position) => {
        const old = before.calls[position];
        return (
          old?.digest === digest &&
          old.model === model &&
          asked.every(({ answers }, at) => answers === old.asked[at]?.answers)
        );
      });
  }

  get shared(): QuestionPair[] {
    this.#shared ??= sharedQuestions(this.before, this.after);
    return this.#shared;
  }

  /** Whether today's code was given nothing but the baseline's answers. */
  get hasSameAnswers(): boolean {
    return this.isIdentical || (this.shared.length === questionCount(this.after) && this.shared.every(hasSameAnswer));
  }

  /** Today's code on the baseline's answers, if that is known. */
  get rerun(): Rerun | undefined {
    return (
      this.after.onEarlier?.get(this.before) ?? (this.hasSameAnswers ? { ...this.after, borrowed: [] } : undefined)
    );
  }

  /** Whether nothing but chance can have moved the answers. */
  get isSameRequest(): boolean {
    const { rerun } = this;
    return this.isIdentical || (rerun ? sharedQuestions(this.before, rerun) : this.shared).every(isAskedAlike);
  }

  /** Whether a question that is asked just as before got another answer. */
  get hasOtherAnswerToSame(): boolean {
    return this.shared.some((pair) => isAskedAlike(pair) && !hasSameAnswer(pair));
  }

  /** The questions whose answers can be compared. On two paths through a tree, those are the ones that both share. */
  get comparable(): QuestionPair[] {
    const rerun = this.after.onEarlier?.get(this.before);
    if (!rerun) return this.shared;
    return sharedQuestions(rerun, this.after).filter(
      ({ before, after }) => before.wording === after.wording && !rerun.borrowed.includes(after.question.id),
    );
  }
}

/** By the id of the candidate's case. */
export function tracePairsOf(
  candidate: Run,
  baseline: Run,
  earlier: ReadonlyMap<string, CaseFacts>,
): Map<string, TracePair> {
  const pairs = new Map<string, TracePair>();
  for (const item of candidate.traces && baseline.traces ? candidate.cases : []) {
    const old = earlier.get(item.id);
    const [before, after] = [old && baseline.traces?.get(old.id), candidate.traces?.get(item.id)];
    if (before && after) pairs.set(item.id, new TracePair(item, before, after));
  }
  return pairs;
}

/** One probability on both sides. `key` names its question and option. */
interface ProbabilityMove {
  key: string;
  was: number;
  now: number;
}

function movesIn({ comparable }: TracePair, read: (asked: QuestionPair['before']) => Answer): ProbabilityMove[] {
  return comparable.flatMap(({ before, after }) => {
    const [was, now] = [read(before), read(after)];
    return unique([...was.probabilities.keys(), ...now.probabilities.keys()]).map((option) => ({
      key: JSON.stringify([after.question.id, option]),
      was: probabilityOf(was, option),
      now: probabilityOf(now, option),
    }));
  });
}

/** Code may act on a confidence that the probabilities do not explain. One that they do moves at most twice as far. */
function confidenceMove({ comparable }: TracePair): number {
  const moves = comparable.map(({ before, after }) => {
    const [was, now] = [givenAnswer(before).confidence, givenAnswer(after).confidence];
    return was === undefined || now === undefined ? 0 : Math.abs(now - was) / 2;
  });
  return Math.max(0, ...moves);
}

export interface TraceChange {
  /** Whether a run of the function gives what the baseline gave. */
  isAsBefore(trace: Trace): boolean;
  /** Whether it gives what the candidate gives. */
  isAsAfter(outputs: Outputs): boolean;
}

/** What is known of a change. It can be a wobble only if today's code is seen to give the old result on the old answers. */
export function traceFacts(pair: TracePair, { isAsBefore, isAsAfter }: TraceChange): CrossingFacts {
  const { rerun, after, isSameRequest } = pair;
  const size = ({ was, now }: ProbabilityMove): number => Math.abs(now - was);
  const [largest] = movesIn(pair, givenAnswer).sort((a, b) => size(b) - size(a));
  const repeats = after.onRepeats ?? [];
  const isConsistent = repeats.every(isAsAfter);
  const isConfirmed = !isSameRequest && repeats.length >= REPEATS && isConsistent;
  return {
    // With no answer to compare, only repeats that disagree show that it is chance.
    move: largest ? Math.max(size(largest), confidenceMove(pair)) : Number(isConsistent),
    odds: largest ? oddsBetween(largest.was, largest.now) : 1,
    isNearTie: true,
    isCausedBySetting: !rerun || !isAsBefore(rerun),
    isConfirmed,
    isConsistent,
    isOneSided: false,
  };
}

/** For each case of a class, the change in the one probability that fell most in the cases that it lost. */
export function classMoves(members: readonly TracePair[], lost: readonly TracePair[]): number[] {
  const firstMoves = (pair: TracePair): ProbabilityMove[] => movesIn(pair, ({ answers }) => answers[0]);
  const sums = new Map<string, { sum: number }>();
  for (const { key, was, now } of lost.flatMap(firstMoves)) getOrCreate(sums, key, () => ({ sum: 0 })).sum += now - was;
  const [[fallen] = []] = [...sums].sort(([, a], [, b]) => a.sum - b.sum);
  return members.flatMap((pair) =>
    firstMoves(pair).flatMap(({ key, was, now }) => (key === fallen ? [now - was] : [])),
  );
}
