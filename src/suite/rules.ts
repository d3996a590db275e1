import { readLabel, whyNoLabel } from '../model/label.ts';
import type { Question, QuestionType } from '../model/question.ts';
import type { Limits } from '../model/rules.ts';
import { fold, quote } from '../text/strings.ts';
import type { Path } from './document.ts';
import type { Complaint } from './questions.ts';
import type { QuestionSettings } from './settings.ts';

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

const APPLIES_TO: Record<string, QuestionType[]> = {
  threshold: ['noul'],
  other: ['choice'],
  minConfidence: ['choice', 'score'],
  escalationCost: ['choice', 'score'],
};

/** Adds what is wrong with the settings to `complaints`. */
export function readRules(question: Question, settings: QuestionSettings, complaints: Complaint[]): Rules {
  const complain = (path: Path, cause: string, fix?: string): void =>
    void complaints.push({ path: ['questions', question.id, ...path], cause, fix });

  function label(value: string, path: Path): string {
    const option = readLabel(question, value);
    if (option !== undefined) return question.options[option]!;
    const { cause, fix } = whyNoLabel(question, value);
    complain(path, cause, fix);
    return value;
  }

  function byLabel<T, U>(given: Record<string, T>, path: Path, read: (value: T, path: Path) => U): Record<string, U> {
    const entries = Object.entries(given).map(([key, value]) => [
      label(key, [...path, key]),
      read(value, [...path, key]),
    ]);
    const result = Object.fromEntries(entries);
    if (Object.keys(result).length < entries.length) complain(path, 'One label is given two costs.', 'Keep one.');
    return result;
  }

  for (const [name, types] of Object.entries(APPLIES_TO)) {
    if (name in settings && !types.includes(question.type)) {
      complain(
        [name],
        `${name} does not apply to ${quote(question.id)}, a ${question.type}.`,
        `It is for a ${types.join(' or ')}.`,
      );
    }
  }
  const { minConfidence, escalationCost, limits = {} } = settings;
  if (minConfidence !== undefined && escalationCost === undefined) {
    complain(
      ['minConfidence'],
      'minConfidence needs an escalationCost.',
      'Say what it costs when a person takes a case; a mistake costs 1.',
    );
  }
  const other = settings.other?.map((name, at) => label(name, ['other', at])) ?? question.options.filter(isCatchAll);
  if (limits.maxOtherRate !== undefined && other.length === 0) {
    complain(
      ['limits', 'maxOtherRate'],
      `${quote(question.id)} has no \`other\` option to limit.`,
      'Name one under other, or remove the limit.',
    );
  }
  const costs = byLabel((settings.costs ?? {}) as Rules['costs'], ['costs'], (cost, path) =>
    typeof cost === 'number' ? cost : byLabel(cost, path, (pairCost) => pairCost),
  );
  const threshold = question.type === 'noul' ? (settings.threshold ?? 0.5) : undefined;
  return { threshold, minConfidence, escalationCost, other, costs, limits };
}
