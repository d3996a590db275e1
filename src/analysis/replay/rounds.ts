import { signTest } from '../../metrics/statistics.ts';
import type { Label } from '../../model/label.ts';
import { groupBy, sumOf, unique } from '../../text/lists.ts';
import { classesIn, classesOf, type DecidedCall, flowOf, type QuestionTraffic } from './changes.ts';
import { effectOf, FIRST_LEVEL, type TrafficEffect, usualSize } from './effect.ts';
import { type CallOutcome, outcomeOf } from './outcomes.ts';

// From changed calls and their labels to a verdict. Every run goes through the rounds from the first, so nothing
// about them is stored, and running again with no new label is never a second chance.

/** Stricter, since every further look is another chance of a false alarm. */
const LATER_LEVEL = 0.005;
/** So few changed calls need no labels, unless they are more than this share of a small log. */
const FEW = 4;
const FEW_SHARE = 0.02;
const ONE_POINT = 0.01;
/** A sign test on fewer labels cannot fail. */
const TESTABLE = 6;
const SHRUNK_CALLS = 5;
const SHRUNK_SHARE = 0.05;
const CLASS_LABELS = 20;
/** The draw doubles at most this often. */
const MOST_DOUBLINGS = 4;

/** Worst first. */
const JUDGED = ['worse', 'unclear', 'better', 'same'] as const;
export type JudgedVerdict = (typeof JUDGED)[number];

export const WAITING = Symbol('waiting');
/** Undefined for a call that will get no label, such as a discarded one. */
export type CallLabel = Label | typeof WAITING | undefined;

export interface RoundsInput {
  size: number;
  /** Labels in the first round. */
  labels: number;
  /** The calls that there are to draw from. */
  total: number;
  /** The questions over the first `size` calls of the draw; undefined if answers are missing. */
  trafficOf(size: number): Promise<QuestionTraffic[] | undefined>;
  labelOf(position: number, question: string): CallLabel;
  /** Whether the log itself labels this call. If it labels all that changed, all are used. */
  isLabelledInLog?(position: number, question: string): boolean;
}

export interface ClassOutcome {
  label: string;
  broken: number;
  fixed: number;
  /** The change in its right decisions, as a share of all calls. */
  effect: TrafficEffect | null;
  isWorse: boolean;
}

export interface QuestionOutcome {
  traffic: QuestionTraffic;
  verdict: JudgedVerdict;
  labelled: number;
  broken: number;
  fixed: number;
  effect: TrafficEffect | null;
  cost: TrafficEffect | null;
  isCostWorse: boolean;
  classes: ClassOutcome[];
}

export interface RoundsOutcome {
  verdict: JudgedVerdict;
  round: number;
  size: number;
  questions: QuestionOutcome[];
  /** The positions of the calls that were drawn for a label, and of those that still lack one. */
  chosen: number[];
  waiting: number[];
  /** The classes that lost many calls, and wait for labels on their own moves. */
  shrunk: { question: string; label: string }[];
}

/** Draws calls for labels, and remembers them. */
class LabelDraw {
  readonly chosen = new Set<number>();
  readonly waiting = new Set<number>();

  constructor(private readonly input: RoundsInput) {}

  /** The draw's order is random, so its first changed calls are a uniform sample of each question's. */
  take(wanted: readonly (readonly [QuestionTraffic, readonly DecidedCall[]])[], n: number): Set<number> {
    const { labelOf, isLabelledInLog } = this.input;
    const asked = wanted.flatMap(([{ question }, calls]) =>
      calls.map(({ position }) => ({ position, id: question.id })),
    );
    const usable = asked.filter(({ position, id }) => labelOf(position, id) !== undefined);
    const positions = unique(usable.map(({ position }) => position)).sort((a, b) => a - b);
    const taken = new Set(positions.slice(0, n));
    for (const position of taken) this.chosen.add(position);
    if (isLabelledInLog && asked.every(({ position, id }) => isLabelledInLog(position, id))) return new Set(positions);
    for (const { position, id } of usable)
      if (taken.has(position) && labelOf(position, id) === WAITING) this.waiting.add(position);
    return taken;
  }

  outcomes(traffic: QuestionTraffic, calls: readonly DecidedCall[], taken: ReadonlySet<number>): CallOutcome[] {
    return calls.flatMap((call) => {
      const label = taken.has(call.position) ? this.input.labelOf(call.position, traffic.question.id) : undefined;
      return label === undefined || label === WAITING ? [] : [outcomeOf(traffic, call, label)];
    });
  }
}

function classOutcome(
  label: string,
  outcomes: readonly CallOutcome[],
  counts: { changed: number; calls: number },
  level: number,
): ClassOutcome {
  const gains = outcomes.map(({ classes }) => classes.get(label) ?? 0);
  const [broken, fixed] = [sumOf(gains, (gain) => gain < 0), sumOf(gains, (gain) => gain > 0)];
  return { label, broken, fixed, effect: effectOf(gains, counts), isWorse: signTest(broken, fixed) < level };
}

export const isFew = ({ counted, calls }: QuestionTraffic): boolean =>
  counted.length <= Math.min(FEW, FEW_SHARE * calls.length);

/** A `level` of 0 gives the figures and no verdict. */
function judgeQuestion(traffic: QuestionTraffic, outcomes: readonly CallOutcome[], level: number): QuestionOutcome {
  const counts = { changed: traffic.counted.length, calls: traffic.calls.length };
  const [gains, costs] = [outcomes.map(({ gain }) => gain), outcomes.map(({ cost }) => cost)];
  const [effect, cost] = [effectOf(gains, counts), effectOf(costs, counts)];
  const moved = groupBy(
    outcomes.flatMap(({ classes }) => [...classes].filter(([, gain]) => gain !== 0)),
    ([label]) => label,
  );
  const testable = sumOf([...moved.values()], ({ length }) => length >= TESTABLE);
  const classes = Array.from(moved.keys(), (label) =>
    classOutcome(label, outcomes, counts, testable && level / testable),
  );
  const tested = level > 0 ? effectOf(costs, counts, level) : null;
  const isCostWorse = tested !== null && tested.low > 0;
  let verdict: JudgedVerdict = isFew(traffic) ? 'same' : 'unclear';
  if (isCostWorse || classes.some(({ isWorse }) => isWorse)) verdict = 'worse';
  else if (tested && tested.high < 0) verdict = 'better';
  else if (tested && effect && cost && effect.low > -ONE_POINT && cost.high < ONE_POINT * usualSize(costs))
    verdict = 'same';
  const [broken, fixed] = [sumOf(gains, (gain) => gain < 0), sumOf(gains, (gain) => gain > 0)];
  return { traffic, verdict, labelled: outcomes.length, broken, fixed, effect, cost, isCostWorse, classes };
}

/** How many calls each side gave to a class. */
export function decisionCounts(
  { question, calls, counted }: QuestionTraffic,
  label: string,
): Record<'before' | 'after', number> {
  const before = sumOf(calls, ({ was }) => classesOf(question, was.decision).includes(label));
  return { before, after: before + sumOf(counted, (call) => flowOf(question, call, label)) };
}

/** A small class that is hit hard would get too few of the labels, so each class that shrank gets its own. */
function testShrunkClasses(questions: readonly QuestionOutcome[], draw: LabelDraw): RoundsOutcome['shrunk'] {
  const shrunk = questions.flatMap((judged) =>
    classesIn(judged.traffic.question, judged.traffic.counted).flatMap((label) => {
      const { before, after } = decisionCounts(judged.traffic, label);
      return before - after >= Math.max(SHRUNK_CALLS, SHRUNK_SHARE * before) ? [{ judged, label }] : [];
    }),
  );
  return shrunk.flatMap(({ judged, label }) => {
    const { traffic } = judged;
    const own = traffic.counted.filter((call) => flowOf(traffic.question, call, label) !== 0);
    const taken = draw.take([[traffic, own]], CLASS_LABELS);
    if ([...taken].some((position) => draw.waiting.has(position))) {
      if (judged.verdict !== 'worse') judged.verdict = 'unclear';
      return [{ question: traffic.question.id, label }];
    }
    const counts = { changed: own.length, calls: traffic.calls.length };
    const outcome = classOutcome(label, draw.outcomes(traffic, own, taken), counts, FIRST_LEVEL / shrunk.length);
    const earlier = judged.classes.find((each) => each.label === label);
    if (outcome.isWorse || !earlier || earlier.broken + earlier.fixed < outcome.broken + outcome.fixed)
      judged.classes = [...judged.classes.filter((each) => each !== earlier), outcome];
    if (outcome.isWorse) judged.verdict = 'worse';
    return [];
  });
}

const worstOf = (questions: readonly QuestionOutcome[]): JudgedVerdict =>
  JUDGED.find((verdict) => questions.some((each) => each.verdict === verdict)) ?? 'same';

/** Goes as far as the labels reach. Undefined if answers are missing. */
export async function runRounds(input: RoundsInput): Promise<RoundsOutcome | undefined> {
  const draw = new LabelDraw(input);
  const most = Math.min(input.total, input.size * 2 ** MOST_DOUBLINGS);
  const settled = new Map<string, { taken: ReadonlySet<number>; verdict: JudgedVerdict }>();
  let size = Math.min(input.size, most);
  let traffic = await input.trafficOf(size);
  let tests = 0;
  for (let round = 1; traffic; round++) {
    const open = traffic.filter((each) => !settled.has(each.question.id) && !isFew(each));
    const wanted = input.labels * 2 ** (round - 1);
    const taken = draw.take(
      open.map((each) => [each, each.counted]),
      wanted,
    );
    tests = Math.max(tests, open.length);
    const level = draw.waiting.size > 0 ? 0 : (round === 1 ? FIRST_LEVEL : LATER_LEVEL) / tests;
    const questions = traffic.map((each) => {
      const earlier = settled.get(each.question.id);
      if (earlier)
        return {
          ...judgeQuestion(each, draw.outcomes(each, each.counted, earlier.taken), 0),
          verdict: earlier.verdict,
        };
      const judged = judgeQuestion(each, isFew(each) ? [] : draw.outcomes(each, each.counted, taken), level);
      if (judged.verdict !== 'unclear' && !isFew(each))
        settled.set(each.question.id, { taken, verdict: judged.verdict });
      return judged;
    });
    const changed = unique(
      questions.flatMap(({ verdict, traffic: { counted } }) =>
        verdict === 'unclear' ? counted.map(({ position }) => position) : [],
      ),
    ).length;
    const canGoOn = draw.waiting.size === 0 && wanted > 0 && (size < most || changed > Math.max(wanted, taken.size));
    if (worstOf(questions) !== 'unclear' || !canGoOn) {
      const isPassing = questions.every(({ verdict }) => verdict === 'same' || verdict === 'better');
      const shrunk = isPassing ? testShrunkClasses(questions, draw) : [];
      return {
        verdict: worstOf(questions),
        round,
        size,
        questions,
        chosen: [...draw.chosen],
        waiting: [...draw.waiting],
        shrunk,
      };
    }
    if (size < most && changed < Math.max(2 * wanted, taken.size + 1)) {
      size = Math.min(2 * size, most);
      traffic = await input.trafficOf(size);
    }
  }
  return undefined;
}
