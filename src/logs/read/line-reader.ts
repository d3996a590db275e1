import { readLabel } from '../../model/label.ts';
import { isMessage, message, type Problem } from '../../model/message.ts';
import { hasOption } from '../../model/question.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { TYPES } from '../../model/types/index.ts';
import { readId } from '../../suite/json-lines.ts';
import { LIMITS } from '../../suite/limits.ts';
import { isObject } from '../../text/json-text.ts';
import { fold } from '../../text/strings.ts';
import type { CallSummary, LinePlace, QuestionSummary } from './call.ts';
import {
  countBadAnswer,
  countText,
  findingsOn,
  NO_QUESTION_ID,
  noFindings,
  OBJECT_OR_LIST,
  type QuestionFindings,
} from './findings.ts';
import type { ParsedLine } from './formats.ts';
import { hashContent, hashId, roughLikeness } from './hashes.ts';
import { LogLayout, unwrapped } from './layout.ts';
import { errorText, isNearTie, readLoggedAnswer } from './logged-values.ts';
import type { LogMapping } from './mappings.ts';

/** All that it takes to read a line. It is sent to worker threads, so it is plain data. */
export interface LogSchema {
  questions: readonly RuledQuestion[];
  mappings: readonly LogMapping[];
}

/** A question, with what the whole block and the current line have said of it. */
interface QuestionState {
  question: RuledQuestion;
  found: QuestionFindings;
  decision?: string;
  actual?: string;
  isNearTie?: boolean;
}

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;

/** A CSV cell gives it as text. */
const isTrue = (value: unknown): boolean => value === true || (typeof value === 'string' && fold(value) === 'true');

/** Summarises the parsed lines of one block, and gathers what they say about production. */
export class LineReader {
  readonly findings = noFindings();
  readonly #layout: LogLayout;
  readonly #states: QuestionState[];
  readonly #byName: Map<string, QuestionState>;

  /** With `hasOnlyOutcomes`, as for the `--actual` file, no line is a call. */
  constructor(
    { questions, mappings }: LogSchema,
    readonly hasOnlyOutcomes: boolean,
  ) {
    this.#layout = new LogLayout(mappings);
    this.findings.usedPaths = this.#layout.usedPaths;
    this.#states = questions.map((question) => ({ question, found: findingsOn(this.findings, question) }));
    this.#byName = new Map(this.#states.map((state) => [fold(state.question.id), state]));
    for (const state of this.#states) this.#byName.set(state.question.id, state);
  }

  /** A problem in place of the summary says why the line is of no use. */
  read(line: ParsedLine, place: LinePlace): CallSummary | Problem {
    const { findings, hasOnlyOutcomes } = this;
    if (findings.keys.length === 0) findings.keys = Object.keys(line.value).slice(0, 20);
    const { id: givenId, time, state, model, answers, actual, error, retryable } = this.#layout.values(line.value);
    const id = this.#idOf(givenId, line);
    const hasState = !hasOnlyOutcomes && isGiven(state);
    if (!hasState && !hasOnlyOutcomes && (answers || !isGiven(actual ?? error)))
      return { cause: message('logs.noState') };
    if (!hasState && id === undefined) return { cause: message('logs.noId') };
    if (hasState && typeof state !== 'string' && typeof state !== 'object') return { cause: message('logs.badState') };
    const likeness = hasState ? roughLikeness(state) : 0;
    if (likeness === undefined) return { cause: message('logs.stateTooDeep', { depth: LIMITS.depth }) };

    const hasAnswers = hasState && this.#readAnswers(unwrapped(answers));
    if (hasAnswers && typeof model === 'string') countText(findings.models, model);
    if (isGiven(actual)) this.#readActuals(unwrapped(actual), true);
    // A file of outcomes may have a column per question, among others.
    else if (hasOnlyOutcomes) this.#readActuals(line.value, false);
    const hasError = errorText(error) !== undefined;
    const { idHash, secondIdHash } = hashId(id ?? line.text());
    return {
      idHash,
      secondIdHash,
      contentHash: hashContent(idHash, likeness, typeof time === 'string' ? time : ''),
      likeness,
      hasState,
      hasAnswers,
      isFailedAttempt: hasState && hasError && !hasAnswers && isTrue(retryable),
      place,
      errorPlace: hasError ? place : undefined,
      questions: this.#takeQuestions(),
    };
  }

  #takeQuestions(): QuestionSummary[] {
    const summaries: QuestionSummary[] = [];
    for (const state of this.#states) {
      const { question, decision, actual, isNearTie = false } = state;
      if (decision !== undefined || actual !== undefined)
        summaries.push({ question: question.id, decision, actual, isNearTie });
      state.decision = state.actual = state.isNearTie = undefined;
    }
    return summaries;
  }

  #idOf(id: unknown, line: ParsedLine): string | undefined {
    if (typeof id === 'string') return id.trim() || undefined;
    if (typeof id !== 'number') return undefined;
    return Number.isSafeInteger(id) ? `${id}` : readId(this.#layout.text('id', line.value, line.text()));
  }

  #named(id: string): QuestionState | undefined {
    return this.#byName.get(id) ?? this.#byName.get(fold(id));
  }

  /** Says whether there are any, for the suite's questions or for others. */
  #readAnswers(answers: unknown): boolean {
    if (!isObject(answers)) return false;
    let hasAny = false;
    for (const id in answers) {
      if (answers[id] === null) continue;
      hasAny = true;
      const state = this.#named(id);
      if (state) readAnswerInto(state, answers[id]);
      else countText(this.findings.unknownAnswers, id);
    }
    return hasAny;
  }

  #readActuals(actual: unknown, isEveryKeyAQuestion: boolean): void {
    if (isObject(actual)) {
      for (const id in actual) {
        const state = this.#named(id);
        if (state) readActualInto(state, actual[id]);
        else if (isEveryKeyAQuestion) countText(this.findings.unknownActuals, id);
      }
      return;
    }
    const [first, second] = this.#states;
    if (first && !second) readActualInto(first, actual);
    else if (actual !== '') countText(this.findings.unknownActuals, NO_QUESTION_ID);
  }
}

function readAnswerInto(state: QuestionState, given: unknown): void {
  const { question, found } = state;
  const logged = readLoggedAnswer(question, given);
  const isBad = isMessage(logged);
  const answer = isBad ? undefined : logged.answer;
  if (isBad) countBadAnswer(found, logged);
  else state.decision = logged.decision;
  state.isNearTie = answer !== undefined && isNearTie(question, answer);
  // A whole answer has no unknown option, so it tells nothing new once every option has been listed.
  if (TYPES[question.type].options === 'fixed' || (answer && found.listed.size === question.options.length)) return;
  const { probabilities, choice } = isObject(given) ? given : { probabilities: undefined, choice: given };
  if (isObject(probabilities)) {
    for (const option in probabilities) {
      if (hasOption(question, option)) found.listed.add(option);
      else countText(found.unknownOptions, option);
    }
  } else if (isBad && typeof choice === 'string') countText(found.unknownOptions, choice);
}

function readActualInto(state: QuestionState, given: unknown): void {
  if (given === null || given === '') return;
  const label = readLabel(state.question, given);
  if (label === undefined) countText(state.found.badActuals, typeof given === 'object' ? OBJECT_OR_LIST : `${given}`);
  else state.found.actuals.add(label);
  state.actual = label ?? state.actual;
}
