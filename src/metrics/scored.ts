import type { Answer } from '../model/answer.ts';
import { decide, isEscalated } from '../model/decision.ts';
import type { Option } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import type { Run } from '../model/run.ts';
import { caseCost } from './cost.ts';

/** One labelled answer, decided. Every reading is a function of a list of these. */
export interface Scored {
  /** The case's position in its run. */
  at: number;
  label: Option;
  answer: Answer;
  decision: Option;
  escalated: boolean;
  cost: number;
}

export function score(question: RuledQuestion, at: number, label: Option, answer: Answer): Scored {
  const decision = decide(question.rules, answer);
  const escalated = isEscalated(question.rules, answer);
  return { at, label, answer, decision, escalated, cost: caseCost(question, label, decision, escalated) };
}

/** The first answer of every labelled case: what one call in production would have given. */
export function scoreRun({ questions, cases }: Run, position: number): Scored[] {
  const scored: Scored[] = [];
  for (let at = 0; at < cases.length; at++) {
    const label = cases[at]!.labels[position];
    const answer = cases[at]!.answers[position]?.[0];
    if (label !== undefined && answer) scored.push(score(questions[position]!, at, label, answer));
  }
  return scored;
}

export const isRight = ({ label, decision }: Scored): boolean => label === decision;
