import { fold } from '../text/strings.ts';
import type { Question } from './question.ts';

/** Figures that a question must keep to, whatever the baseline says. */
export interface Limits {
  minAccuracy?: number;
  maxOtherRate?: number;
  maxEce?: number;
}

/** A question's settings with the defaults filled in and every label spelt as the question spells it. */
export interface Rules {
  /** Set for a Noul, and only for a Noul. */
  threshold?: number;
  minConfidence?: number;
  escalationCost?: number;
  other: string[];
  costs: Record<string, number | Record<string, number>>;
  limits: Limits;
}

export interface RuledQuestion extends Question {
  rules: Rules;
}

const CATCH_ALL =
  /^(others?|unknown|none|misc|miscellaneous|unclear|unsure|n[ /]?a|not applicable|none of (the above|these)|no match|cannot tell|out of scope|oos|fallback|其[他它](类|类别|问题)?|未知|无|無|不确定|无法判断|以上都不是|都不是|その他|不明)$/;

export function isCatchAll(option: string): boolean {
  return CATCH_ALL.test(fold(option).replace(/[_-]+/g, ' ').trim());
}
