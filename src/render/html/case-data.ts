import type { CaseChange, CaseReport, Decision, Report } from '../../commands/report/types.ts';
import type { FixedEntry } from '../../messages/entry.ts';
import type { QuestionType } from '../../model/question.ts';
import { own } from '../../text/json-text.ts';
import { listQuestions } from '../phrases.ts';
import { translationOf } from './phrase.tsx';
import { labelsOf } from './sides.ts';

export interface QuestionLabels {
  id: string;
  type: QuestionType;
  labels: string[];
}

/** What a case got for one question, on both sides. */
export interface ListedAnswer {
  question: QuestionLabels;
  label: string;
  /** The label that the baseline's figures count it under; null if they leave it out. */
  beforeLabel: string | null;
  before: Decision | null;
  after: Decision | null;
  change: CaseChange | null;
}

export interface ListedCase extends Omit<CaseReport, 'questions'> {
  isSkipped: boolean;
  answers: ListedAnswer[];
}

/** All that the page's lists of cases are drawn from. */
export interface CaseData {
  casesFile: string;
  hasBaseline: boolean;
  questions: QuestionLabels[];
  reasons: { title: FixedEntry; question: string | null; cases: string[] }[];
  cases: ListedCase[];
}

export function caseDataOf(report: Report): CaseData {
  const questions = listQuestions(report).map((one) => ({ id: one.id, type: one.type, labels: labelsOf(one) }));
  const skipped = new Set(report.skipped.map(({ id }) => id));
  const listed = ({ id, line, text, source, tags, note, pinned, questions: given }: CaseReport): ListedCase => {
    const answers: ListedAnswer[] = [];
    for (const question of questions) {
      const answer = own(given, question.id);
      if (!answer) continue;
      const { label, beforeLabel = label, before, after, change } = answer;
      answers.push({ question, label, beforeLabel, before, after, change });
    }
    return { id, line, text, source, tags, note, pinned, isSkipped: skipped.has(id), answers };
  };
  return {
    casesFile: report.run.casesFile,
    hasBaseline: report.baseline !== null,
    questions,
    reasons: report.reasons.map((one) => ({ title: translationOf(one), question: one.question, cases: one.cases })),
    cases: report.cases.map(listed),
  };
}
