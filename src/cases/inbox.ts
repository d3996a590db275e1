import { message, type Problem } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { withFields, withLabels } from '../suite/case-lines.ts';
import { type JsonText, members, objectText, own } from '../text/json-text.ts';
import type { StoredCase } from './case-file.ts';

/** Records a person's label. With no option, it writes null: they left the question unlabelled on purpose. */
export function withChoice(line: JsonText, question: Question, option: string | undefined): JsonText {
  if (option !== undefined) return withLabels(line, [[question, option]]);
  const labels = new Map(members(new Map(members(line)).get('labels') ?? '{}'));
  return withFields(line, { labels: objectText(labels.set(question.id, 'null')) });
}

/** The ids of the questions that were left unlabelled on purpose. */
export function blanksOf({ text }: StoredCase, questions: readonly Question[]): Set<string> {
  const labels = text.includes('null') ? JSON.parse(text).labels : undefined;
  return new Set(questions.map(({ id }) => id).filter((id) => own(labels, id) === null));
}

/** Whether some question is neither labelled nor left unlabelled on purpose. */
export function hasOpenQuestion(item: StoredCase, questions: readonly Question[]): boolean {
  const unlabelled = questions.filter(({ id }) => !item.labels.has(id));
  return unlabelled.length > 0 && blanksOf(item, unlabelled).size < unlabelled.length;
}

/** Whether a case is ready to leave the inbox. */
export function isFinished(item: StoredCase, questions: readonly Question[]): boolean {
  return item.labels.size > 0 && !hasOpenQuestion(item, questions);
}

/** The line that a finished case has in cases.jsonl. */
export function finishedLine({ text }: StoredCase): JsonText {
  return withFields(text, { logged: undefined });
}

export type CasePart = 'state' | 'label' | 'note';

/** What removing an inbox line would lose, given the case with the same id in the set. */
export function onlyInInbox(waiting: StoredCase, kept: StoredCase): CasePart | undefined {
  if (waiting.digest !== kept.digest) return 'state';
  if ([...waiting.labels].some(([question, label]) => label !== kept.labels.get(question))) return 'label';
  return waiting.note !== undefined && waiting.note !== kept.note ? 'note' : undefined;
}

export interface SortedInbox {
  waiting: StoredCase[];
  /** Ready to move to the set. */
  finished: StoredCase[];
  /** Already in the set, after a merge or a kill between the two writes. */
  moved: StoredCase[];
  /** Lines that contradict the set. Only a person can say which side is right. */
  held: Problem[];
}

export function sortInbox(
  file: string,
  inbox: Iterable<StoredCase>,
  set: ReadonlyMap<string, StoredCase>,
  questions: readonly Question[],
): SortedInbox {
  const sorted: SortedInbox = { waiting: [], finished: [], moved: [], held: [] };
  for (const item of inbox) {
    const kept = set.get(item.id);
    const part = kept && onlyInInbox(item, kept);
    if (!kept) sorted[isFinished(item, questions) ? 'finished' : 'waiting'].push(item);
    else if (!part) sorted.moved.push(item);
    else {
      const cause = message('inbox.alsoInSet', { id: item.id, line: kept.line, part });
      const fix = part === 'state' ? message('newCase.giveNewId') : message('inbox.correctTheSet', { part });
      sorted.held.push({ file, line: item.line, cause, fix });
    }
  }
  return sorted;
}
