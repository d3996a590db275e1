import type { Decided } from '../model/decision.ts';
import { isRight, type Observation, type RightLabels } from '../model/observation.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { TYPES } from '../model/types/index.ts';
import { own } from '../text/json-text.ts';

/** What the settings say a mistake costs, if they say. */
export function statedCost({ rules }: RuledQuestion, label: string, decision: string): number | undefined {
  const cost = own(rules.costs, label);
  return typeof cost === 'object' ? own(cost, decision) : cost;
}

export function mistakeCost(question: RuledQuestion, labels: RightLabels, decision: string): number {
  if (isRight(labels, decision)) return 0;
  const { defaultCost } = TYPES[question.type];
  return statedCost(question, labels[0], decision) ?? Math.min(...labels.map((label) => defaultCost(label, decision)));
}

/** An escalated case costs the same, right or wrong. */
export function caseCost(question: RuledQuestion, labels: RightLabels, { decision, escalated }: Decided): number {
  return escalated ? (question.rules.escalationCost ?? 0) : mistakeCost(question, labels, decision);
}

export function firstCost({ question, labels, first }: Observation): number {
  return caseCost(question, labels, first);
}
