import { GONE, mistakeCost } from '../metrics/cost.ts';
import { readingOf } from '../metrics/reading.ts';
import { type Scored, scoreRun } from '../metrics/scored.ts';
import { decide, settle } from '../model/decision.ts';
import { labelName, type Option } from '../model/question.ts';
import { type Reason, reason } from '../model/reason.ts';
import type { AnsweredCase, Run } from '../model/run.ts';
import { groupBy } from '../text/lists.ts';
import { EPSILON, fixed, percent } from '../text/numbers.ts';
import { count, some } from '../text/words.ts';
import { earlierDecision } from './changes.ts';
import type { ComparedQuestion, Comparison } from './compare.ts';

/** A wrong pinned case or a broken limit: what stops a run even with no baseline. */
export interface Failure {
  reason: Reason;
  /** The baseline was accepted with it, or wobbles explain it. */
  isExcused: boolean;
}

interface Against {
  comparison: Comparison;
  compared: ComparedQuestion;
}

/** Identical requests move ECE by about this much. */
const ECE_NOISE = 0.01;

const LIMITS = [
  { name: 'minAccuracy', figure: 'accuracy', words: 'accuracy', sign: -1, show: percent },
  { name: 'maxOtherRate', figure: 'otherRate', words: 'the `other` rate', sign: 1, show: percent },
  { name: 'maxEce', figure: 'ece', words: 'ECE', sign: 1, show: fixed },
] as const;

function wasAcceptedWrong(
  { before, after, beforePosition, heir }: ComparedQuestion,
  old: AnsweredCase | undefined,
  label: Option,
  now: Option,
): boolean {
  const draws = old?.pinned && old.answers[beforePosition];
  if (!draws || heir[old.labels[beforePosition]!] !== label) return false;
  const was = heir[decide(before.rules, settle(draws))]!;
  return was !== label && mistakeCost(after, label, now) <= mistakeCost(after, label, was);
}

function pinFailures(today: Run, position: number, against?: Against): Failure[] {
  const { id: question, type, options, rules } = today.questions[position]!;
  const wrong: { id: string; label: Option; isExcused: boolean }[] = [];
  today.cases.forEach(({ id, pinned, labels, answers }, at) => {
    const label = labels[position];
    if (!pinned || label === undefined || !answers[position]) return;
    const now = decide(rules, settle(answers[position]));
    if (now === label) return;
    wrong.push({
      id,
      label,
      isExcused: !!against && wasAcceptedWrong(against.compared, against.comparison.pairing.earlier[at], label, now),
    });
  });
  return Array.from(groupBy(wrong, ({ label, isExcused }) => `${label} ${isExcused}`).values(), (group) => {
    const cases = group.map(({ id }) => id);
    const label = options[group[0]!.label]!;
    const text = `${question}: ${count(cases.length, 'pinned case')} labelled ${labelName(type, label)} ${cases.length === 1 ? 'is' : 'are'} wrong (${some(cases, 3)}).`;
    return { reason: reason('pinned', text, { question, label, cases }), isExcused: group[0]!.isExcused };
  });
}

/** Today's answers, with each wobble decided as the baseline decided it. */
function withoutWobbles(scored: readonly Scored[], compared: ComparedQuestion): Scored[] {
  const wobbles = new Map(
    compared.changes.filter(({ decision }) => decision === 'wobble').map(({ pair }) => [pair.at, pair]),
  );
  return scored.map((item) => {
    const pair = wobbles.get(item.at);
    const decision = pair ? earlierDecision(compared, pair, pair.before[0]!, item.decision) : GONE;
    return decision === GONE ? item : { ...item, decision };
  });
}

function limitFailures(today: Run, position: number, against?: Against): Failure[] {
  const question = today.questions[position]!;
  if (Object.keys(question.rules.limits).length === 0) return [];
  const scored = scoreRun(today, position);
  const reading = readingOf(question, scored);
  return LIMITS.flatMap(({ name, figure, words, sign, show }) => {
    const [limit, value] = [question.rules.limits[name], reading[figure] ?? null];
    const excess = (of: number | null | undefined, over = limit): number =>
      typeof of === 'number' && over !== undefined ? sign * (of - over) : 0;
    if (excess(value) <= EPSILON) return [];
    let isExcused = false;
    if (against) {
      const { comparison, compared } = against;
      const steady = readingOf(question, withoutWobbles(scored, compared))[figure];
      const old = readingOf(compared.before, scoreRun(comparison.pairing.baseline, compared.beforePosition))[figure];
      const oldLimit = compared.before.rules.limits[name];
      const accepted = oldLimit === undefined ? 0 : Math.max(0, excess(old, oldLimit));
      const noise = figure === 'ece' && compared.isSameRequest && excess(old) <= accepted + EPSILON ? ECE_NOISE : 0;
      isExcused = Math.min(excess(value), excess(steady)) <= accepted + noise + EPSILON;
    }
    const text = `${question.id}: ${words} is ${show(value)}, past the limit of ${show(limit!)} (${name}).`;
    return [{ reason: reason('limit', text, { question: question.id }), isExcused }];
  });
}

export function failuresOf(today: Run, comparison?: Comparison): Failure[] {
  return today.questions.flatMap((_, position) => {
    const compared = comparison?.questions.find((question) => question.position === position);
    const against = comparison && compared && { comparison, compared };
    return [...pinFailures(today, position, against), ...limitFailures(today, position, against)];
  });
}
