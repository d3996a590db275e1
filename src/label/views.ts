import { basename } from 'node:path';
import type { StoredCase } from '../cases/case-file.ts';
import { blanksOf, hasOpenQuestion } from '../cases/inbox.ts';
import { formFor } from '../cases/state-form.ts';
import { opinionOf, suspectQuestions } from '../cases/suspects.ts';
import { COPIES, type Contents, type Desk } from '../commands/label.ts';
import { readLoggedAnswer } from '../logs/read/logged-values.ts';
import { readLabel } from '../model/label.ts';
import type { Problem } from '../model/message.ts';
import type { Option } from '../model/question.ts';
import { scratchPath } from '../suite/files.ts';
import { describeProblem, shownPath } from '../suite/problems.ts';
import { digestOf } from '../text/digest.ts';
import { isObject, own } from '../text/json-text.ts';
import { count, some } from '../text/words.ts';
import type { CaseView, Queue, Recap, Row, Snapshot } from './protocol.ts';

// All that the page learns of a case is built here, so this is where Jev's answer is kept from it.

const STATES_FOR_FORM = 20;
const MOST_SCARCE = 8;
const MOST_HELD = 5;

/** After the inbox's own cases come those of the set that lack a label, as all do when a question is added. */
export function queueOf(
  { opinions, definition: { questions } }: Desk,
  { waiting, set }: Contents,
  queue: Queue,
): StoredCase[] {
  const cases = [...set.values()];
  if (queue === 'review') return cases.filter((item) => suspectQuestions(item, opinions, questions).length > 0);
  return waiting.concat(cases.filter((item) => item.skip === undefined && hasOpenQuestion(item, questions)));
}

/** Covers the questions too, since the page names an option by its position. */
export function versionOf({ definition }: Desk, { text }: StoredCase): string {
  return digestOf(JSON.stringify([text, definition.questions.map((question) => [question.id, question.text])]));
}

const objectOr = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});

const loggedOf = ({ text }: StoredCase): Record<string, unknown> => objectOr(JSON.parse(text).logged);

function inboxRows({ definition: { questions } }: Desk, item: StoredCase, labels = item.labels): Row[] {
  const { answers, actual, model } = loggedOf(item);
  const blanks = blanksOf(item, questions);
  return questions.map((question, at) => {
    const label = labels[at];
    if (label === undefined) return { question: at, label: blanks[at] ? null : undefined, isOpen: !blanks[at] };
    const answer = readLoggedAnswer(question, own(objectOr(answers), question.id));
    return {
      question: at,
      label,
      isOpen: false,
      jev: typeof answer === 'string' ? undefined : opinionOf(question, answer, model ? String(model) : null),
      actual: readLabel(question, own(objectOr(actual), question.id)),
    };
  });
}

function caseView(desk: Desk, item: StoredCase, queue: Queue, isInSet: boolean): CaseView {
  const rows =
    queue === 'inbox'
      ? inboxRows(desk, item)
      : suspectQuestions(item, desk.opinions, desk.definition.questions).map((question) => ({
          question,
          label: item.labels[question],
          isOpen: true,
        }));
  return { id: item.id, version: versionOf(desk, item), state: item.state, note: item.note, isInSet, rows };
}

export function finishedRecap(desk: Desk, waited: StoredCase, finished: StoredCase): Recap {
  const { error } = loggedOf(waited);
  const rows = inboxRows(desk, waited, finished.labels).filter(({ label }) => typeof label === 'number');
  return { id: waited.id, rows, source: waited.source, error: typeof error === 'string' ? error : undefined };
}

export function reviewedRecap(desk: Desk, earlier: StoredCase, question: number, label: Option | null): Recap {
  const was = earlier.labels[question];
  const jev = desk.opinions.get(earlier.digest)?.[question];
  const row = { question, label, isOpen: false, jev, was: was === label ? undefined : was };
  return { id: earlier.id, rows: [row], source: undefined, error: undefined };
}

function scarceLabels({ definition }: Desk, { set }: Contents): Snapshot['scarce'] {
  const tallies = definition.questions.map(({ options }, question) =>
    options.map((_, option) => ({ question, option, cases: 0 })),
  );
  for (const { labels } of set.values()) {
    labels.forEach((label, question) => {
      if (label !== undefined) tallies[question]![label]!.cases++;
    });
  }
  return tallies
    .flat()
    .sort((a, b) => a.cases - b.cases)
    .slice(0, MOST_SCARCE);
}

/** What has been done since the command started. */
export interface Progress {
  done: Snapshot['done'];
  /** Ids of the cases that were moved to the set. */
  finished: Set<string>;
}

/** An editor that saves an old copy of the set takes the newest cases away. That may be meant, so it is only told. */
function vanished(desk: Desk, { inbox, set }: Contents, finished: ReadonlySet<string>): Problem[] {
  const ids = [...finished].filter((id) => !set.has(id) && !inbox.has(id));
  if (ids.length === 0) return [];
  const cause = `Something else removed ${count(ids.length, 'case')} that you had just labelled: ${some(ids)}.`;
  const copies = shownPath(scratchPath(desk.definition.dir, COPIES.finished));
  return [{ file: desk.set.file, cause, fix: `If that was not meant, copy the lines back from ${copies}.` }];
}

/** The page's whole picture, at the case `id` or `step` cases from it. A case that is gone means the first. */
export function snapshotOf(
  desk: Desk,
  contents: Contents,
  { done, finished }: Progress,
  { queue, id, step = 0 }: { queue: Queue; id?: string; step?: number },
): Snapshot {
  const queues = { inbox: queueOf(desk, contents, 'inbox'), review: queueOf(desk, contents, 'review') };
  const items = queues[queue];
  const at = items.findIndex((item) => item.id === id);
  const item = at < 0 ? items[0] : items.at((at + step) % items.length);
  const models = [...contents.waiting.slice(0, STATES_FOR_FORM), ...contents.set.values()].slice(0, STATES_FOR_FORM);
  return {
    suite: basename(desk.definition.dir),
    questions: desk.definition.questions.map(({ id, type, instructions, options, descriptions }) => ({
      id,
      type,
      instructions,
      options,
      descriptions: descriptions.map((text) => text ?? null),
    })),
    counts: { inbox: queues.inbox.length, review: queues.review.length, set: contents.set.size },
    done,
    hasAnswers: desk.opinions.size > 0,
    held: [...vanished(desk, contents, finished), ...contents.held].slice(0, MOST_HELD).map(describeProblem),
    form: formFor(models.map(({ state }) => state)),
    scarce: scarceLabels(desk, contents),
    item: item && caseView(desk, item, queue, contents.set.has(item.id)),
  };
}
