import type { CaseChange, CaseReport, Decision, Report } from '../commands/report/types.ts';
import { type Message, message } from '../model/message.ts';
import type { QuestionType } from '../model/question.ts';
import type { Reason } from '../model/reason.ts';
import { own } from '../text/json-text.ts';
import { byId, unique } from '../text/lists.ts';
import { clip } from '../text/strings.ts';

/** One case on one question, as a report lists it. */
export type CaseRow = CaseReport['questions'][string] & { item: CaseReport; question: string; type: QuestionType };

const COSTLY_CHANGES: readonly (CaseChange | null)[] = ['broken', 'moved', 'escalated', 'automated'];

// A report can have a reason for each of hundreds of classes, so its cases are indexed once.
const indexes = new WeakMap<CaseReport[], Map<string, CaseReport>>();

export function caseNamed({ cases }: Report, id: string): CaseReport | undefined {
  if (!indexes.has(cases)) indexes.set(cases, byId(cases));
  return indexes.get(cases)?.get(id);
}

/** A case's rows for those of the questions that it has a label for. */
export function rowsOfCase(report: Report, item: CaseReport | undefined, questions: readonly string[]): CaseRow[] {
  return questions.flatMap((question) => {
    const [asked, result] = [own(report.questions, question), own(item?.questions, question)];
    return item && asked && result ? [{ ...result, item, question, type: asked.type }] : [];
  });
}

/** The cases behind a reason, each with the question that it went wrong on. */
export function rowsBehind(report: Report, { kind, question, cases }: Reason): CaseRow[] {
  if (kind === 'missing' || kind === 'cover') return [];
  return unique(cases)
    .flatMap((id) => rowsOfCase(report, caseNamed(report, id), question === null ? report.questionIds : [question]))
    .filter(({ change }) => question !== null || COSTLY_CHANGES.includes(change))
    .sort((a, b) => a.item.line - b.item.line);
}

export function rowsWith(report: Report, change: CaseChange): CaseRow[] {
  return report.questionIds.flatMap((question) =>
    report.cases
      .filter((item) => own(item.questions, question)?.change === change)
      .flatMap((item) => rowsOfCase(report, item, [question])),
  );
}

/** A filter that passes each row once, however many lists it is used on. */
export function firstShowing(): (row: CaseRow) => boolean {
  const shown = new Set<string>();
  return ({ item, question }) => shown.size < shown.add(`${item.line} ${question}`).size;
}

/** The reasons that have cases to show, each with those of its rows that pass `isNew`. */
export function rowsByReason(report: Report, isNew = firstShowing()): { reason: Reason; rows: CaseRow[] }[] {
  const groups = report.reasons.map((reason) => ({ reason, rows: rowsBehind(report, reason).filter(isNew) }));
  return groups.filter(({ rows }) => rows.length > 0);
}

/** A decision as the gate judged it: `billing 0.93`. */
export function decisionMessage(type: QuestionType, shown: Decision | null): Message {
  if (shown === null) return message('phrase.noAnswer');
  const { decision, probability } = shown.settled ?? shown;
  return message('phrase.decision', { type, label: decision, probability, escalated: shown.escalated });
}

/** Today's decision, after the baseline's if it has one. */
export function moveMessage({ type, before, after }: CaseRow): Message {
  const now = decisionMessage(type, after);
  return before ? message('phrase.move', { before: decisionMessage(type, before), after: now }) : now;
}

/** The case's text and its note, each cut at `most` characters. */
export function textMessage({ item: { text, note } }: CaseRow, most: number): Message {
  return message('phrase.caseText', { text: clip(text, most), note: note && clip(note, most) });
}

/** The whole row in a sentence. */
export function rowMessage(row: CaseRow, most: number): Message {
  const { question, type, label } = row;
  return message('phrase.caseRow', { question, type, label, move: moveMessage(row), text: textMessage(row, most) });
}
