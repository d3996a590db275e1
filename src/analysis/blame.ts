import { type Change, isFirm, isFixed, isHarm, turnedWrong } from '../gate/changes.ts';
import { type ComparedQuestion, type Comparison, firmCost } from '../gate/compare.ts';
import type { Edit } from '../gate/edits.ts';
import { failuresOf } from '../gate/failures.ts';
import { weigh } from '../gate/verdict.ts';
import { declinesOf, tallyClasses } from '../gate/worse.ts';
import type { Answer } from '../model/answer.ts';
import { decide, isEscalated, settle } from '../model/decision.ts';
import type { Option } from '../model/question.ts';
import type { Reason } from '../model/reason.ts';
import { sumOf } from '../text/lists.ts';
import type { Variant } from './undo.ts';

/** Why one case changed. */
export interface Blame {
  question: ComparedQuestion;
  change: Change;
  edits: Edit[];
  /**
   * `each`: every one of these edits changes the case by itself. `together`: it takes them all, so undoing any one
   * brings the case back. `unclear`: no single edit accounts for it, or they could not be tried apart.
   */
  how: 'each' | 'together' | 'unclear';
}

function probabilityOf(option: Option, { probabilities }: Answer, meaning?: readonly Option[]): number {
  return meaning
    ? probabilities.reduce((sum, probability, own) => sum + (meaning[own] === option ? probability : 0), 0)
    : (probabilities[option] ?? 0);
}

/** Whether a variant's answer is back on the baseline's side of a change. */
export function isRestored(
  question: ComparedQuestion,
  change: Change,
  { question: { rules }, meaning, origin }: Variant,
  answer: Answer,
): boolean {
  const { pair, was, now, decision, nowEscalated } = change;
  if (decision !== 'firm') return isEscalated(rules, answer) !== nowEscalated;
  const own = decide(rules, answer);
  // With a split taken back, today's label may be no option at all.
  if (pair.relabelled && origin[own] === pair.beforeLabel) return true;
  const pick = meaning[own];
  if (pick === now || (was === pair.label && pick !== was)) return false;
  if (rules.threshold !== question.after.rules.threshold) return true;
  // A near-tie can flip back by chance, so the probability has to come a good part of the way back too.
  const today = probabilityOf(now, settle(pair.after));
  const moved = today - probabilityOf(now, settle(pair.before), question.heir);
  return today - probabilityOf(now, answer, meaning) >= moved / 3;
}

export interface Forecast {
  undo: Edit[];
  /** What the changed decisions would give, pins and limits aside. */
  weighed: 'red' | 'tradeoff' | 'green';
  /** How many pinned cases and limits would fail. */
  failures: number;
  costChange: number;
  /** The firm changes that stay. */
  remaining: Blame[];
}

/** Trying every subset is quick up to here; beyond it, edits are added one by one. */
const MOST_EXHAUSTIVE = 10;

/** A limit is expected to hold again once any edit that bears on its question is undone. */
function failuresLeft(
  { today, earlier }: Comparison['pairing'],
  failures: readonly Reason[],
  undone: readonly Blame[],
  undo: readonly Edit[],
): number {
  const pins = undone.filter(({ change }) => today.cases[change.pair.at]!.pinned);
  const mended = pins.filter(({ change }) => turnedWrong(change));
  const unfixed = pins.filter(({ change }) => isFixed(change) && !earlier[change.pair.at]?.pinned);
  const failing = sumOf(failures, ({ kind, question, cases }) =>
    kind === 'pinned' ? cases.length : !undo.some((edit) => (edit.question ?? question) === question),
  );
  return failing - mended.length + unfixed.length;
}

function forecast(
  { questions, pairing }: Comparison,
  failures: readonly Reason[],
  blames: readonly Blame[],
  undo: Edit[],
): Forecast {
  const { tolerance } = pairing.today;
  const isUndone = (edit: Edit): boolean => undo.includes(edit);
  const isBack = ({ edits, how }: Blame): boolean =>
    edits.length > 0 && (how === 'together' ? edits.some(isUndone) : edits.every(isUndone));
  const remaining = blames.filter((blame) => !isBack(blame));
  const isWorse = questions.some((question) => {
    const changes = [
      ...remaining.filter((blame) => blame.question === question).map(({ change }) => change),
      ...question.changes.filter((change) => !isFirm(change)),
    ];
    const changed = { ...question, pairs: changes.map(({ pair }) => pair) };
    return declinesOf(changed, changes, tallyClasses(changed, changes), [[], []], tolerance).length > 0;
  });
  const costChange = firmCost(remaining.map(({ change }) => change));
  return {
    undo,
    weighed: weigh(costChange, isWorse, tolerance),
    failures: failuresLeft(pairing, failures, blames.filter(isBack), undo),
    costChange,
    remaining,
  };
}

const RANK = { green: 0, tradeoff: 1, red: 2 };

export const verdictOf = ({ weighed, failures }: Forecast): Forecast['weighed'] => (failures > 0 ? 'red' : weighed);

/** Where every way is red, the harm that can be undone still should be. */
function byOutcome(a: Forecast, b: Forecast): number {
  return RANK[verdictOf(a)] - RANK[verdictOf(b)] || RANK[a.weighed] - RANK[b.weighed] || a.failures - b.failures;
}

function byMerit(a: Forecast, b: Forecast): number {
  return byOutcome(a, b) || a.undo.length - b.undo.length || a.costChange - b.costChange;
}

/**
 * The fewest edits whose undoing is expected to give the best verdict. `required` are undone in any case. Only the
 * changed cases were tried, so the others are assumed to stay as they are.
 */
export function smallestUndo(comparison: Comparison, blames: readonly Blame[], required: Edit[]): Forecast {
  const suspects = [...new Set(blames.filter(({ change }) => isHarm(change)).flatMap(({ edits }) => edits))].filter(
    (edit) => !required.includes(edit),
  );
  const failures = failuresOf(comparison.pairing.today, comparison).flatMap(({ reason, isExcused }) =>
    isExcused ? [] : [reason],
  );
  const withUndone = (edits: Edit[]): Forecast => forecast(comparison, failures, blames, [...required, ...edits]);
  if (suspects.length <= MOST_EXHAUSTIVE) {
    return Array.from({ length: 2 ** suspects.length }, (_, mask) =>
      withUndone(suspects.filter((_edit, bit) => mask & (1 << bit))),
    ).sort(byMerit)[0]!;
  }
  // Start from undoing them all, and keep each edit that can stay.
  let undone = [...new Set([...suspects, ...blames.flatMap(({ edits }) => edits)])].filter(
    (edit) => !required.includes(edit),
  );
  for (const edit of undone) {
    const fewer = undone.filter((other) => other !== edit);
    if (byOutcome(withUndone(fewer), withUndone(undone)) <= 0) undone = fewer;
  }
  return withUndone(undone);
}
