import { type Change, isBroken, isFixed } from '../../gate/changes.ts';
import type { ComparedQuestion } from '../../gate/compare.ts';
import type { Pair } from '../../gate/pairing.ts';
import { GONE } from '../../metrics/cost.ts';
import type { Draws } from '../../model/answer.ts';
import type { Case } from '../../model/case.ts';
import { decide, isEscalated, settle } from '../../model/decision.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { readable } from '../../text/json-text.ts';
import { round } from '../../text/numbers.ts';
import { clip } from '../../text/strings.ts';
import type { Trial } from '../judge/judge-suite.ts';
import type { CaseChange, CaseReport, Decision } from './types.ts';

const MOST_CHARACTERS = 2000;
const MOST_PROBABILITIES = 5;

export function caseText({ state }: Case): string {
  return clip(readable(state), MOST_CHARACTERS);
}

/** The baseline's question, with each option that it still has under today's name. */
export function underTodaysNames({ before, after, same }: ComparedQuestion): RuledQuestion {
  const options = before.options.map((name, from) =>
    same[from] !== GONE ? after.options[same[from]!]! : after.options.includes(name) ? `${name} (removed)` : name,
  );
  const other = before.rules.other.map((name) => options[before.options.indexOf(name)]!);
  return { ...before, options, rules: { ...before.rules, other } };
}

export function kindOfChange(change: Change): CaseChange {
  if (isBroken(change)) return 'broken';
  if (isFixed(change)) return 'fixed';
  if (change.decision === 'firm') return 'moved';
  if (change.escalation === 'firm') return change.nowEscalated ? 'escalated' : 'automated';
  return 'wobble';
}

function decisionOf({ options, rules }: RuledQuestion, draws: Draws): Decision {
  const first = draws[0]!;
  const pick = decide(rules, first);
  const probabilities: Decision['probabilities'] = [];
  first.probabilities.forEach((probability, option) => {
    if (probability > 0) probabilities.push({ label: options[option]!, probability: round(probability, 4) });
  });
  const shown: Decision = {
    decision: options[pick]!,
    probability: round(first.probabilities[pick]!, 4),
    probabilities: probabilities.sort((a, b) => b.probability - a.probability).slice(0, MOST_PROBABILITIES),
    escalated: isEscalated(rules, first),
  };
  if (draws.length > 1) {
    const mean = settle(draws);
    const settled = decide(rules, mean);
    shown.settled = {
      decision: options[settled]!,
      probability: round(mean.probabilities[settled]!, 4),
      answers: draws.length,
    };
  }
  return shown;
}

interface Earlier {
  question: RuledQuestion;
  isUntouched: boolean;
  pairs: Map<number, Pair>;
  changes: Map<number, Change>;
}

export function caseReports({ suite, today: { run }, rulings }: Trial, isFull: boolean): CaseReport[] {
  const { comparison, reasons } = rulings[0]!;
  const compared = comparison?.questions ?? [];
  const named = new Set(reasons.flatMap(({ cases }) => cases));
  const changed = new Set(compared.flatMap(({ changes }) => changes.map(({ pair }) => pair.at)));
  if (!isFull && changed.size + named.size === 0) return [];
  const isWanted = (at: number): boolean => isFull || changed.has(at) || named.has(suite.cases[at]!.id);
  const earlier: Earlier[] = [];
  for (const question of compared) {
    earlier[question.position] = {
      question: underTodaysNames(question),
      isUntouched: question.isUntouched,
      pairs: new Map(question.pairs.filter(({ at }) => isWanted(at)).map((pair) => [pair.at, pair])),
      changes: new Map(question.changes.map((change) => [change.pair.at, change])),
    };
  }
  return [...suite.cases.keys()].filter(isWanted).map((at) => {
    const item = suite.cases[at]!;
    const questions: CaseReport['questions'] = {};
    run.questions.forEach((question, position) => {
      const [label, draws, old] = [item.labels[position], run.cases[at]!.answers[position], earlier[position]];
      if (label === undefined) return;
      const [pair, change] = [old?.pairs.get(at), old?.changes.get(at)];
      const beforeLabel = pair && (old!.question.options[pair.beforeLabel] ?? null);
      const after = draws ? decisionOf(question, draws) : null;
      questions[question.id] = {
        label: question.options[label]!,
        ...(beforeLabel === undefined || beforeLabel === question.options[label] ? {} : { beforeLabel }),
        before: !pair ? null : old!.isUntouched ? after : decisionOf(old!.question, pair.before),
        after,
        change: change ? kindOfChange(change) : null,
      };
    });
    const { id, line, source = null, tags, note = null, pinned } = item;
    return { id, line, text: caseText(item), source, tags, note, pinned, questions };
  });
}
