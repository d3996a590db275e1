import { GONE } from '../metrics/cost.ts';
import type { Option, Question } from '../model/question.ts';

/** How the baseline's options map to today's. Each list is by the baseline's position. */
export interface OptionMatch {
  /** The same option, wherever it now stands and whatever it is now called; otherwise GONE. */
  same: Option[];
  /** The same option, or failing that the one that took over most of its cases. */
  heir: Option[];
}

/** Each case's label in the baseline and today. */
type Labels = [from: Option | undefined, to: Option | undefined][];

/** For each of the baseline's options, how many of its cases carry each of today's labels. */
function movesOf({ options }: Question, labels: Labels): Map<Option, number>[] {
  const moves = options.map(() => new Map<Option, number>());
  for (const [from, to] of labels) {
    if (from !== undefined && to !== undefined) moves[from]!.set(to, (moves[from]!.get(to) ?? 0) + 1);
  }
  return moves;
}

function onlyPosition(descriptions: Question['descriptions'], description: string | undefined): Option {
  const first = description === undefined ? GONE : descriptions.indexOf(description);
  return first === descriptions.lastIndexOf(description) ? first : GONE;
}

/**
 * An option that keeps its description is the same one. Where the description went one way and the name another, the
 * labels decide: swapping two descriptions by mistake must show as broken cases, and not pass for a renaming.
 */
export function matchOptions(before: Question, after: Question, labels: () => Labels): OptionMatch {
  const named = before.options.map((name) => after.options.indexOf(name));
  if (before.type === 'noul' || before.text === after.text) return { same: named, heir: named };
  const moves = movesOf(before, labels());
  const went = (from: Option, to: Option): number => moves[from]!.get(to) ?? 0;
  const same = before.descriptions.map((description, from) => {
    const to =
      onlyPosition(before.descriptions, description) === GONE ? GONE : onlyPosition(after.descriptions, description);
    const hasCases = moves[from]!.size > 0;
    const labelsFollowed = hasCases
      ? went(from, to) >= went(from, named[from]!)
      : before.type === 'score' || named[from] === GONE;
    return labelsFollowed ? to : GONE;
  });
  const favourite = moves.map((counts) => [...counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? GONE);
  const isRenumbered = before.type === 'score' && before.options.length !== after.options.length;
  for (const [from, to] of named.entries()) {
    // A level's number is no name once levels are added or removed, unless its labels stayed too.
    const isShifted = isRenumbered && ![to, GONE].includes(favourite[from]!);
    if (same[from] === GONE && !same.includes(to) && !isShifted) same[from] = to;
  }
  return { same, heir: same.map((to, from) => (to === GONE ? favourite[from]! : to)) };
}

/** The baseline's option that one of today's stands for; GONE if it is wholly new. */
export function originOf({ same, heir }: OptionMatch, option: Option): Option {
  return (same.includes(option) ? same : heir).indexOf(option);
}
