import { basename } from 'node:path';
import type { StoredCase } from '../cases/case-file.ts';
import { blanksOf, hasOpenQuestion } from '../cases/inbox.ts';
import { formFor } from '../cases/state-form.ts';
import { opinionOf, suspectQuestions } from '../cases/suspects.ts';
import { COPIES, type LabellingSuite, type StoredCases } from '../commands/label.ts';
import { readLoggedAnswer } from '../logs/read/logged-values.ts';
import type { FixedEntry } from '../messages/entry.ts';
import { wordsIn } from '../messages/say.ts';
import { readLabel } from '../model/label.ts';
import { isMessage, type Language, message, type Problem } from '../model/message.ts';
import { criteriaOf, type Question } from '../model/question.ts';
import { scratchPath } from '../suite/files.ts';
import { describeProblems, shownPath } from '../suite/problems.ts';
import { digestOf } from '../text/digest.ts';
import { isObject, own } from '../text/json-text.ts';
import { groupBy, shortlist } from '../text/lists.ts';
import type { ActionOf, CaseView, QuestionRow, QuestionView, Queue, Recap, Snapshot } from './protocol.ts';

// All that the page learns of a case is built here, so this is where Jev's answer is kept from it.

const STATES_FOR_FORM = 20;
const MOST_SCARCE = 8;
export const MOST_HELD = 5;

export function inEveryLanguage(problems: readonly Problem[]): FixedEntry {
  const describe = (language: Language): string => describeProblems(problems, wordsIn(language)).join('\n');
  return { en: describe('en'), zh: describe('zh') };
}

/** After the inbox's own cases come those of the set that lack a label, as all do when a question is added. */
export function queueOf({ opinions, definition }: LabellingSuite, cases: StoredCases, queue: Queue): StoredCase[] {
  const { questions } = definition;
  const set = [...cases.set.values()];
  if (queue === 'review') return set.filter((item) => suspectQuestions(item, opinions, questions).length > 0);
  return cases.waiting.concat(set.filter((item) => item.skip === undefined && hasOpenQuestion(item, questions)));
}

/** Covers the questions too, since a label chosen under one wording may be wrong under another. */
export function versionOf({ definition }: LabellingSuite, { text }: StoredCase): string {
  return digestOf(JSON.stringify([text, definition.questions.map((question) => [question.id, question.text])]));
}

function questionView(question: Question): QuestionView {
  return { id: question.id, type: question.type, instructions: question.instructions, criteria: criteriaOf(question) };
}

const objectOr = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});

const loggedOf = ({ text }: StoredCase): Record<string, unknown> => objectOr(JSON.parse(text).logged);

function inboxRows(
  { definition: { questions } }: LabellingSuite,
  item: StoredCase,
  labels = item.labels,
): QuestionRow[] {
  const { answers, actual, model } = loggedOf(item);
  const blanks = blanksOf(item, questions);
  return questions.map((question) => {
    const row = { question: questionView(question), label: labels.get(question.id), isOpen: false };
    if (row.label === undefined) return blanks.has(question.id) ? { ...row, label: null } : { ...row, isOpen: true };
    const logged = readLoggedAnswer(question, own(objectOr(answers), question.id));
    const modelName = model ? String(model) : null;
    const jev = isMessage(logged) ? undefined : opinionOf(question, logged.answer ?? logged.decision, modelName);
    return { ...row, jev, actual: readLabel(question, own(objectOr(actual), question.id)) };
  });
}

function reviewRows({ opinions, definition: { questions } }: LabellingSuite, item: StoredCase): QuestionRow[] {
  const suspect = suspectQuestions(item, opinions, questions);
  return questions
    .filter(({ id }) => suspect.includes(id))
    .map((question) => ({ question: questionView(question), label: item.labels.get(question.id), isOpen: true }));
}

function caseView(suite: LabellingSuite, item: StoredCase, queue: Queue, isInSet: boolean): CaseView {
  const rows = queue === 'inbox' ? inboxRows(suite, item) : reviewRows(suite, item);
  return { id: item.id, version: versionOf(suite, item), state: item.state, note: item.note, isInSet, rows };
}

export function finishedRecap(suite: LabellingSuite, waited: StoredCase, finished: StoredCase): Recap {
  const { error } = loggedOf(waited);
  const rows = inboxRows(suite, waited, finished.labels).filter(({ label }) => typeof label === 'string');
  return { id: waited.id, rows, source: waited.source, error: typeof error === 'string' ? error : undefined };
}

export function reviewedRecap(suite: LabellingSuite, earlier: StoredCase, action: ActionOf<'label'>): Recap {
  const was = earlier.labels.get(action.question);
  const jev = suite.opinions.get(earlier.digest)?.get(action.question);
  const row = { label: action.option, isOpen: false, jev, was: was === action.option ? undefined : was };
  const asked = suite.definition.questions.filter(({ id }) => id === action.question);
  return { id: earlier.id, rows: asked.map((question) => ({ ...row, question: questionView(question) })) };
}

function scarceLabels({ definition }: LabellingSuite, { set }: StoredCases): Snapshot['scarce'] {
  const counted = definition.questions.flatMap(({ id, type, options }) => {
    const byLabel = groupBy(set.values(), ({ labels }) => labels.get(id));
    return options.map((option) => ({ question: id, type, option, cases: byLabel.get(option)?.length ?? 0 }));
  });
  return counted.sort((a, b) => a.cases - b.cases).slice(0, MOST_SCARCE);
}

/** What has been done since the command started. */
export interface LabelProgress {
  done: Snapshot['done'];
  /** Ids of the cases that were moved to the set. */
  finished: Set<string>;
}

/** An editor that saves an old copy of the set removes the newest cases. That may be meant, so they are not put back. */
function removedCases(suite: LabellingSuite, { inbox, set }: StoredCases, finished: ReadonlySet<string>): Problem[] {
  const ids = shortlist([...finished].filter((id) => !set.has(id) && !inbox.has(id)));
  if (ids.total === 0) return [];
  const fix = message('labelling.copyLinesBack', {
    file: shownPath(scratchPath(suite.definition.dir, COPIES.finished)),
  });
  return [{ file: suite.set.file, cause: message('labelling.casesRemoved', { ids }), fix }];
}

export function countsOf(suite: LabellingSuite, cases: StoredCases): Snapshot['counts'] {
  const [inbox, review] = [queueOf(suite, cases, 'inbox').length, queueOf(suite, cases, 'review').length];
  return { inbox, review, set: cases.set.size };
}

/** All that the page shows, at the case `id` or `step` cases from it. If that case is gone, it shows the first. */
export function snapshotOf(
  suite: LabellingSuite,
  cases: StoredCases,
  { done, finished }: LabelProgress,
  { queue, id, step = 0 }: { queue: Queue; id?: string; step?: number },
): Snapshot {
  const items = queueOf(suite, cases, queue);
  const at = items.findIndex((item) => item.id === id);
  const item = at < 0 ? items[0] : items.at((at + step) % items.length);
  const examples = [...cases.waiting.slice(0, STATES_FOR_FORM), ...cases.set.values()].slice(0, STATES_FOR_FORM);
  const held = [...removedCases(suite, cases, finished), ...cases.held].slice(0, MOST_HELD);
  return {
    suite: basename(suite.definition.dir),
    counts: countsOf(suite, cases),
    done,
    hasAnswers: suite.opinions.size > 0,
    held: held.map((problem) => inEveryLanguage([problem])),
    form: formFor(examples.map(({ state }) => state)),
    scarce: scarceLabels(suite, cases),
    item: item && caseView(suite, item, queue, cases.set.has(item.id)),
  };
}
