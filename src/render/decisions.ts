import type { CaseReport, Decision, QuestionReport } from '../commands/report/types.ts';
import { type Message, message } from '../model/message.ts';
import { ABSENT, ANY_VALUE } from '../model/output.ts';
import type { QuestionType } from '../model/question.ts';
import type { Rules } from '../model/rules.ts';
import { YES } from '../model/types/noul.ts';
import { shortlist } from '../text/lists.ts';
import { round } from '../text/numbers.ts';

// How a case's label and decision are worded. The HTML report's script uses this too.

export type CutOffs = Pick<Rules, 'threshold' | 'minConfidence'>;
export type EditedCutOffs = Record<'before' | 'after', CutOffs>;
export type CaseLabel = Pick<CaseReport['questions'][string], 'label' | 'rightLabels' | 'ruledOut'>;

const MOST_LABELS = 4;

/** Each side's value of the cut-offs that were edited. */
export function editedCutOffs({ rules, rulesBefore = rules }: QuestionReport): EditedCutOffs {
  const edited = (own: CutOffs, other: CutOffs): CutOffs => ({
    threshold: own.threshold === other.threshold ? undefined : own.threshold,
    minConfidence: own.minConfidence === other.minConfidence ? undefined : own.minConfidence,
  });
  return { before: edited(rulesBefore, rules), after: edited(rules, rulesBefore) };
}

/** `billing`, `billing or technical`, `not sales`. */
export function labelMessage(type: QuestionType, { label, rightLabels = [label], ruledOut }: CaseLabel): Message {
  const values = rightLabels.filter((value) => value !== ANY_VALUE);
  const labels = shortlist(ruledOut ?? (values.length > 0 ? values : rightLabels), MOST_LABELS);
  return message('phrase.label', { type, labels, isRuledOut: ruledOut !== undefined });
}

/** Where the threshold was edited, both sides show the probability of yes, since that is what meets it. */
export function thresholdMessage(
  type: QuestionType,
  { decision: label, probability }: Pick<Decision, 'decision' | 'probability'>,
  { threshold }: CutOffs,
): Message | undefined {
  if (threshold === undefined || label === ABSENT) return undefined;
  const noul = round(label === YES ? probability : 1 - probability, 4);
  return message('phrase.againstThreshold', { type, label, noul, threshold });
}
