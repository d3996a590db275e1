import type { Problem } from '../model/message.ts';
import type { Option, Question } from '../model/question.ts';
import { withFields, withLabels } from '../suite/case-lines.ts';
import { CASES_FILE } from '../suite/files.ts';
import { type JsonText, members, objectText, own } from '../text/json-text.ts';
import { quote } from '../text/strings.ts';
import type { StoredCase } from './case-file.ts';

/** Records a person's label, or with a null one that they left the question unlabelled on purpose. */
export function withChoice(line: JsonText, question: Question, option: Option | undefined): JsonText {
  if (option !== undefined) return withLabels(line, [[question, option]]);
  const labels = new Map(members(new Map(members(line)).get('labels')!));
  return withFields(line, { labels: objectText(labels.set(question.id, 'null')) });
}

/** Per question, whether it was left unlabelled on purpose. */
export function blanksOf({ text }: StoredCase, questions: readonly Question[]): boolean[] {
  const labels = text.includes('null') ? JSON.parse(text).labels : undefined;
  return questions.map(({ id }) => own(labels, id) === null);
}

/** Whether some question is neither labelled nor left unlabelled on purpose. */
export function hasOpenQuestion(item: StoredCase, questions: readonly Question[]): boolean {
  if (!item.labels.includes(undefined)) return false;
  return blanksOf(item, questions).some((isBlank, at) => !isBlank && item.labels[at] === undefined);
}

function isFinished(item: StoredCase, questions: readonly Question[]): boolean {
  return item.labels.some((label) => label !== undefined) && !hasOpenQuestion(item, questions);
}

/** The line that a finished case has in cases.jsonl. */
export function finishedLine({ text }: StoredCase): JsonText {
  return withFields(text, { logged: undefined });
}

/** What removing an inbox line would lose, given the case with the same id in the set. */
function difference(waiting: StoredCase, kept: StoredCase): string | undefined {
  if (waiting.digest !== kept.digest) return 'state';
  if (waiting.labels.some((label, at) => label !== undefined && label !== kept.labels[at])) return 'label';
  return waiting.note !== undefined && waiting.note !== kept.note ? 'note' : undefined;
}

export interface SortedInbox {
  waiting: StoredCase[];
  /** Ready to move to the set. */
  finished: StoredCase[];
  /** Already in the set, after a kill between the two writes or a merge. */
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
    const differs = kept && difference(item, kept);
    if (!kept) sorted[isFinished(item, questions) ? 'finished' : 'waiting'].push(item);
    else if (!differs) sorted.moved.push(item);
    else {
      sorted.held.push({
        file,
        line: item.line,
        cause: `${quote(item.id)} is also on line ${kept.line} of ${CASES_FILE}, with another ${differs}.`,
        fix: differs === 'state' ? 'Give it a new id.' : `Put the right ${differs} there, and remove this line.`,
      });
    }
  }
  return sorted;
}
