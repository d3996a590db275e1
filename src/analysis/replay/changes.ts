import {
  type Crossing,
  type CrossingFacts,
  crossingFacts,
  DECISION,
  ESCALATION,
  isChance,
  isFirmDecision,
} from '../../gate/noise.ts';
import type { Renaming } from '../../gate/options.ts';
import { classMoves, type TracePair, traceFacts } from '../../gate/trace-pairs.ts';
import { shiftOf } from '../../gate/wobbles.ts';
import { signTest } from '../../metrics/statistics.ts';
import { isOpenEnded, isSet } from '../../model/label.ts';
import { type Answered, probabilityOfRight } from '../../model/observation.ts';
import { ANY_VALUE, membersOf } from '../../model/output.ts';
import { hasOption, type Question, REMOVED } from '../../model/question.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { groupBy, unique } from '../../text/lists.ts';

// Which calls of the traffic changed by more than noise. No label is needed for that.

const SHIFTED = 3;
const LEAN_P = 0.05;
/** A wobble that repeats confirm counts by itself if this many drawn calls have its very state. */
const MANY_ALIKE = 5;

/** What one side did with a call, in today's options. */
export interface CallDecision {
  decision: string;
  escalated: boolean;
}

export interface DecidedCall {
  /** Its place in the draw, whose order is random. */
  position: number;
  /** Equal for calls with the same state, which share their answers. */
  digest: string;
  was: CallDecision;
  now: CallDecision;
}

/** A call with the gate's judgement of it. */
export interface JudgedCall extends DecidedCall {
  isFirm: boolean;
  isConfirmed: boolean;
}

/** One question, or output, over the drawn calls. */
export interface QuestionTraffic {
  question: RuledQuestion;
  /** Today's, or else the baseline's. */
  escalationCost: number;
  calls: DecidedCall[];
  /** The calls whose change is more than noise, in the order of the draw. */
  counted: DecidedCall[];
  /** How many others changed. */
  wobbles: number;
}

export function classesOf(question: Question, decision: string): string[] {
  if (isSet(question)) return membersOf(decision);
  return isOpenEnded(question) ? [ANY_VALUE] : [decision];
}

/** 1 if the call came into the class, -1 if it left it, and otherwise 0. */
export function flowOf(question: Question, { was, now }: DecidedCall, label: string): number {
  return +classesOf(question, now.decision).includes(label) - +classesOf(question, was.decision).includes(label);
}

export function classesIn(question: Question, calls: readonly DecidedCall[]): string[] {
  return unique(calls.flatMap(({ was, now }) => [was, now].flatMap(({ decision }) => classesOf(question, decision))));
}

export const hasChanged = ({ was, now }: Pick<DecidedCall, 'was' | 'now'>): boolean =>
  was.decision !== now.decision || was.escalated !== now.escalated;

/** Calls with one state have one answer, so they are one piece of evidence about noise. */
const distinct = <Call extends DecidedCall>(calls: readonly Call[]): Call[] =>
  Array.from(groupBy(calls, ({ digest }) => digest).values(), ([first]) => first);

/** `movesOf` gives, for each of `all`, how far its probability went the way that the `leaning` calls did. */
function countedOf<Call extends JudgedCall>(
  question: Question,
  calls: readonly Call[],
  movesOf: (label: string, direction: number, all: Call[], leaning: Call[]) => number[],
): Pick<QuestionTraffic, 'counted' | 'wobbles'> {
  // A firm change between two masked values may show the same decision on both sides.
  const changed = calls.filter((call) => call.isFirm || hasChanged(call));
  const wobbles = changed.filter(({ isFirm }) => !isFirm);
  const counting = new Set<Call>();
  for (const alike of groupBy(
    wobbles.filter(({ isConfirmed }) => isConfirmed),
    ({ digest }) => digest,
  ).values())
    if (alike.length >= MANY_ALIKE) for (const call of alike) counting.add(call);
  for (const label of classesIn(question, wobbles)) {
    const own = wobbles.filter((call) => flowOf(question, call, label) !== 0);
    const states = distinct(own);
    for (const direction of [-1, 1]) {
      const leaning = states.filter((call) => flowOf(question, call, label) === direction);
      if (signTest(leaning.length, states.length - leaning.length) >= LEAN_P) continue;
      if (shiftOf(movesOf(label, direction, distinct(calls), leaning)) > SHIFTED)
        for (const call of own) counting.add(call);
    }
  }
  const counted = changed.filter((call) => call.isFirm || counting.has(call));
  return { counted, wobbles: changed.length - counted.length };
}

export interface AnsweredCall extends Crossing, Pick<DecidedCall, 'position' | 'digest'> {}

/** A removed option keeps its name, unless another has taken it. */
export function nameNow(question: Question, renaming: Renaming, option: string): string {
  return renaming.get(option) ?? (hasOption(question, option) ? REMOVED : option);
}

export function decisionsOn({ before, after }: Crossing, renaming: Renaming): Pick<DecidedCall, 'was' | 'now'> {
  const of = ({ settled: { decision, escalated } }: Answered): CallDecision => ({ decision, escalated });
  return {
    was: { ...of(before), decision: nameNow(after.question, renaming, before.settled.decision) },
    now: of(after),
  };
}

/** For a question that both sides answered. `renaming` gives today's name of each earlier option. */
export function questionTraffic(
  { before, after, renaming }: { before: RuledQuestion; after: RuledQuestion; renaming: Renaming },
  answered: readonly AnsweredCall[],
): QuestionTraffic {
  const calls = answered.map((call) => {
    const { was, now } = decisionsOn(call, renaming);
    const factsOf = (boundary: typeof DECISION): CrossingFacts => crossingFacts(boundary, call, [renaming, undefined]);
    const facts = was.decision === now.decision ? undefined : factsOf(DECISION);
    const isFirm =
      (facts !== undefined && isFirmDecision(facts)) ||
      (was.escalated !== now.escalated && !isChance(factsOf(ESCALATION)));
    return { ...call, was, now, isFirm, isConfirmed: facts?.isConfirmed ?? false };
  });
  const found = countedOf(after, calls, (label, direction, all) =>
    all.map(
      (call) =>
        direction *
        (probabilityOfRight([label], call.after.first.answer) -
          probabilityOfRight([label], call.before.first.answer, renaming)),
    ),
  );
  return {
    question: after,
    escalationCost: after.rules.escalationCost ?? before.rules.escalationCost ?? 0,
    calls,
    ...found,
  };
}

export interface TracedRunPair extends DecidedCall {
  pair: TracePair;
}

/** For an application's output. */
export function outputTraffic(output: RuledQuestion, traced: readonly TracedRunPair[]): QuestionTraffic {
  const calls = traced.map((call) => {
    const [was, now] = [call.pair.before, call.pair.after].map(({ outputs }) => outputs.get(output.id));
    const facts =
      was !== now &&
      traceFacts(call.pair, {
        isAsBefore: ({ outputs }) => outputs.get(output.id) === was,
        isAsAfter: (outputs) => outputs.get(output.id) === now,
      });
    // The logged run cannot be repeated, so nothing confirms a change.
    return { ...call, isFirm: facts && isFirmDecision(facts), isConfirmed: false };
  });
  const pairsOf = (some: readonly TracedRunPair[]): TracePair[] => some.map(({ pair }) => pair);
  const found = countedOf(output, calls, (_label, _direction, all, leaning) =>
    classMoves(pairsOf(all), pairsOf(leaning)).map((move) => -move),
  );
  return { question: output, escalationCost: 0, calls, ...found };
}
