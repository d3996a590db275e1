import type { StoredCase } from '../../cases/case-file.ts';
import { likeness } from '../../cases/likeness.ts';
import type { MaskCounts } from '../../cases/mask.ts';
import { labelsText, NewCases } from '../../cases/new-case.ts';
import { seededRandom, shuffled } from '../../metrics/random.ts';
import { answerText } from '../../model/answer.ts';
import type { Source } from '../../model/case.ts';
import { labelValue, readLabel, rightOptions } from '../../model/label.ts';
import { isMessage } from '../../model/message.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { caseLine, withFields } from '../../suite/case-lines.ts';
import { type JsonText, objectText, own } from '../../text/json-text.ts';
import { clip } from '../../text/strings.ts';
import type { LoggedCall } from '../read/call.ts';
import { readLoggedAnswer } from '../read/logged-values.ts';
import type { Logs } from '../read/logs.ts';
import type { Candidates, KnownCases } from './candidates.ts';
import { type ClassSize, ClassSizes } from './class-sizes.ts';
import { type Drawn, type DrawReason, draw } from './draw.ts';

export interface IntakeOptions {
  logs: Logs;
  questions: readonly RuledQuestion[];
  candidates: Candidates;
  known: KnownCases;
  size: number;
  seed: number;
  actualIsLabel: boolean;
  mask: boolean;
}

export interface Intake {
  drawn: Drawn[];
  /** Lines for cases.jsonl. */
  labelled: JsonText[];
  /** Lines for the inbox. */
  waiting: JsonText[];
  masked: MaskCounts;
  needed: ClassSize[];
}

const SOURCE: Record<DrawReason, Source> = {
  traffic: 'shadow',
  rare: 'shadow',
  disagreement: 'disagreement',
  error: 'hard',
  nearTie: 'hard',
};

const MOST_TEXT = 500;

/** A case with no label yet counts under what its log said. */
function classSizesOf(cases: readonly StoredCase[], questions: readonly RuledQuestion[]): ClassSizes {
  const sizes = new ClassSizes(questions);
  for (const { labels, text, skip } of cases) {
    if (skip !== undefined) continue;
    const { actual, answers } = (labels.size < questions.length && JSON.parse(text).logged) || {};
    for (const question of questions) {
      const { id } = question;
      const given = labels.get(id);
      const label =
        given === undefined ? readLabel(question, own(actual ?? undefined, id)) : rightOptions(question, given)[0];
      const guess =
        label === undefined ? readLoggedAnswer(question, own(answers ?? undefined, id)) : { decision: label };
      if (!isMessage(guess)) sizes.add(id, guess.decision);
    }
  }
  return sizes;
}

function wireAnswer(question: RuledQuestion, given: unknown): JsonText | undefined {
  const logged = readLoggedAnswer(question, given);
  if (isMessage(logged)) return undefined;
  const text = logged.answer
    ? answerText(question, logged.answer)
    : JSON.stringify({ [question.type]: labelValue(question, logged.decision) });
  return withFields(text, { type: JSON.stringify(question.type) });
}

/** An inbox line's `logged`. Answers and `actual` are written anew, so they hold nothing that needs masking. */
function loggedText(call: LoggedCall, questions: readonly RuledQuestion[], newCases: NewCases): JsonText {
  const text = (value: unknown): JsonText | undefined =>
    typeof value === 'string' ? JSON.stringify(clip(newCases.maskText(value), MOST_TEXT)) : undefined;
  const answers = questions.flatMap((question): [string, JsonText][] => {
    const answer = wireAnswer(question, call.answerTo(question.id));
    return answer === undefined ? [] : [[question.id, answer]];
  });
  return caseLine({
    time: typeof call.time === 'number' ? JSON.stringify(call.time) : text(call.time),
    model: text(call.model),
    answers: answers.length > 0 ? objectText(answers) : undefined,
    actual: call.actual.size > 0 ? labelsText(questions, call.actual) : undefined,
    error: text(call.error),
  });
}

/** Draws from the candidates and writes them as case lines. */
export function intake(options: IntakeOptions): Intake {
  const { logs, questions, candidates, size, seed, actualIsLabel, mask } = options;
  const { cases, discarded } = options.known;
  const newCases = new NewCases(questions, cases, { mask, reservedIds: discarded.map(({ id }) => id) });
  const likenesses = new Set([...cases.map(({ state }) => likeness(state)), ...discarded.map((each) => each.likeness)]);

  /** Stricter than `sameAs`: a log has calls to spare, so one that is only like a known case is passed over too. */
  function admit({ id, state }: LoggedCall): boolean {
    const key = likeness(state);
    if (likenesses.has(key) || (id !== undefined && newCases.isInUse(id))) return false;
    likenesses.add(key);
    return true;
  }

  const classSizes = classSizesOf(cases, questions);
  const drawn = draw({ logs, candidates, size, classSizes, admit });
  const labelled: JsonText[] = [];
  const waiting: JsonText[] = [];
  // Shuffled, so that a person who stops half-way has still labelled the whole mix.
  for (const { call, reason } of shuffled(drawn, seededRandom(seed))) {
    const labels = actualIsLabel ? call.actual : new Map();
    const fields = { source: JSON.stringify(SOURCE[reason]), tags: reason === 'rare' ? '["rare"]' : undefined };
    const { line } = newCases.write(newCases.draft(call.state, call.id), labels, fields);
    if (labels.size === questions.length) labelled.push(line);
    else waiting.push(withFields(line, { logged: loggedText(call, questions, newCases) }));
  }
  return { drawn, labelled, waiting, masked: newCases.masked, needed: classSizes.smallest() };
}
