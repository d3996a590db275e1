import type { Option } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { own } from '../text/json-text.ts';

/** Stands for a decision whose option no longer exists. */
export const GONE: Option = -1;

/** What the settings say a mistake costs, if they say. */
export function statedCost({ options, rules }: RuledQuestion, label: Option, decision: Option): number | undefined {
  const cost = own(rules.costs, options[label]!);
  return typeof cost === 'object' ? own(cost, options[decision] ?? '') : cost;
}

export function mistakeCost(question: RuledQuestion, label: Option, decision: Option): number {
  if (label === decision) return 0;
  const distance = question.type === 'score' && decision !== GONE ? Math.abs(label - decision) : 1;
  return statedCost(question, label, decision) ?? distance;
}

/** An escalated case costs the same, right or wrong. */
export function caseCost(question: RuledQuestion, label: Option, decision: Option, escalated: boolean): number {
  return escalated ? question.rules.escalationCost! : mistakeCost(question, label, decision);
}
