import type { CaseChange, Report } from '../commands/report/types.ts';
import { labelName } from '../model/question.ts';
import { own } from '../text/json-text.ts';
import { clip } from '../text/strings.ts';
import { decisionPhrase, type Exhibit } from './phrases.ts';

/** What a report for CI says of one case on one question. Nothing in it is escaped yet. */
export interface CaseRow {
  label: string;
  before: string | null;
  after: string;
  /** All of these in a sentence. */
  sentence: string;
}

export function caseRow({ questions }: Report, { item, question: id }: Exhibit): CaseRow {
  const question = questions[id]!;
  const answered = item.questions[id]!;
  const label = labelName(question.type, answered.label);
  const before = answered.before && decisionPhrase(question, answered.before);
  const after = decisionPhrase(question, answered.after);
  return { label, before, after, sentence: `${id} is ${label}; decided ${before ? `${before} → ` : ''}${after}` };
}

export function caseWords({ item: { text, note } }: Exhibit, most: number): string {
  return `${clip(text, most)}${note ? ` (note: ${clip(note, most)})` : ''}`;
}

export function exhibitsWith(report: Report, change: CaseChange): Exhibit[] {
  return report.questionIds.flatMap((question) =>
    report.cases.filter((item) => own(item.questions, question)?.change === change).map((item) => ({ item, question })),
  );
}

/** Tells whether a case is being shown for this question for the first time. */
export function firstShowing(): (exhibit: Exhibit) => boolean {
  const shown = new Set<string>();
  return ({ item, question }) => shown.size < shown.add(`${item.line} ${question}`).size;
}
