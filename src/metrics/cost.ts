import type { Decided } from '../model/decision.ts';
import { isSet } from '../model/label.ts';
import { isRight, type Observation, type RightLabels } from '../model/observation.ts';
import { ABSENT, membersOf, UNWANTED } from '../model/output.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { TYPES } from '../model/types/index.ts';
import { own } from '../text/json-text.ts';
import { sumOf } from '../text/lists.ts';

/** What the settings say a mistake costs, if they say. */
export function statedCost({ rules }: RuledQuestion, label: string, decision: string): number | undefined {
  const cost = own(rules.costs, label);
  return typeof cost === 'object' ? own(cost, decision) : cost;
}

/** Each member that is missing, or wrongly added, is a mistake of its own. */
function setCost(question: RuledQuestion, label: string, decision: string): number {
  const costOf = (these: string, without: string, mistake: string): number =>
    sumOf(membersOf(these), (member) =>
      membersOf(without).includes(member) ? 0 : (statedCost(question, member, mistake) ?? 1),
    );
  return costOf(label, decision, ABSENT) + costOf(decision, label, UNWANTED);
}

/** In a function of its own, so that the many right decisions do not pay for its closures. */
function wrongDecisionCost(question: RuledQuestion, labels: RightLabels, decision: string): number {
  if (isSet(question) && decision !== ABSENT && decision !== UNWANTED)
    return Math.min(...labels.map((label) => setCost(question, label, decision)));
  const { defaultCost } = TYPES[question.type];
  return statedCost(question, labels[0], decision) ?? Math.min(...labels.map((label) => defaultCost(label, decision)));
}

export function mistakeCost(question: RuledQuestion, labels: RightLabels, decision: string): number {
  return isRight(labels, decision) ? 0 : wrongDecisionCost(question, labels, decision);
}

/** An escalated case costs the same, right or wrong. */
export function caseCost(question: RuledQuestion, labels: RightLabels, { decision, escalated }: Decided): number {
  return escalated ? (question.rules.escalationCost ?? 0) : mistakeCost(question, labels, decision);
}

export function firstCost({ question, labels, first }: Observation): number {
  return caseCost(question, labels, first);
}
