import { optionNamed, readLabel } from '../../model/label.ts';
import type { Option } from '../../model/question.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { readId } from '../../suite/json-lines.ts';
import { LIMITS } from '../../suite/limits.ts';
import { isObject, type JsonText } from '../../text/json-text.ts';
import { fold } from '../../text/strings.ts';
import { roughLikeness } from './cursor.ts';
import { type Findings, noFindings, tally } from './findings.ts';
import { hashText, idHigh, idLow, rankOf } from './hashes.ts';
import { Layout, type Line, type Mapping, unwrapped } from './layout.ts';
import { decisionOf, errorText, isNearTie, readLoggedAnswer } from './logged-values.ts';
import * as R from './row.ts';

/** All that it takes to read a line. It is sent to worker threads, so it is plain data. */
export interface Reading {
  questions: RuledQuestion[];
  mappings: Mapping[];
  seed: number;
}

export const NO_STATE = 'This line has no state.';

function likenessOf(state: unknown): number | undefined {
  try {
    return roughLikeness(JSON.stringify(state));
  } catch {
    // Too deep even to write.
    return undefined;
  }
}

/** Turns the parsed lines of one block into rows and findings. */
export class LineReader {
  readonly #reading: Reading;
  readonly #layout: Layout;
  readonly #findings: Findings;
  readonly #positions: Map<string, number>;
  /** Per question, the values of `actual` met so far. */
  readonly #actuals: Map<unknown, { option: Option | undefined; n: number }>[];

  constructor(reading: Reading) {
    const { questions, mappings } = reading;
    this.#reading = reading;
    this.#layout = new Layout(mappings);
    this.#findings = noFindings(questions.length);
    const ids = questions.map(({ id }, position): [string, number] => [id, position]);
    this.#positions = new Map([...ids.map(([id, position]): [string, number] => [fold(id), position]), ...ids]);
    this.#actuals = questions.map(() => new Map());
  }

  /** Fills in `row`, which starts as zeros, or says why the line is of no use. */
  read(line: Line, text: JsonText, row: R.Row, hasOnlyOutcomes: boolean): string | undefined {
    if (this.#findings.keys.length === 0) this.#findings.keys = Object.keys(line).slice(0, 20);
    const { id: given, time, state, model, answers, actual, error, retryable } = this.#layout.values(line);
    const id = this.#idOf(given, line, text);
    let flags = errorText(error) === undefined ? 0 : R.HAS_ERROR;
    if (hasOnlyOutcomes || state === undefined || state === null) {
      if (!hasOnlyOutcomes && (answers || (actual ?? error ?? null) === null)) return NO_STATE;
      if (id === undefined) return 'This line has no id to join it to a call.';
    } else {
      if (typeof state !== 'string' && typeof state !== 'object') return 'The state is not text, an object or a list.';
      const likeness = likenessOf(state);
      if (likeness === undefined) return `The state is nested deeper than the limit of ${LIMITS.depth} levels.`;
      row[R.LIKENESS] = likeness;
      flags |= R.HAS_STATE | (this.#readAnswers(unwrapped(answers), row) ? R.HAS_ANSWERS : 0);
      if (retryable === true && flags === (R.HAS_STATE | R.HAS_ERROR)) flags |= R.RETRYABLE;
      if (typeof model === 'string' && flags & R.HAS_ANSWERS) tally(this.#findings.models, model);
    }
    // A file of outcomes may have a column per question.
    if (hasOnlyOutcomes && (actual === undefined || actual === null)) this.#readActual(line, row, false);
    else if (actual !== undefined && actual !== null) this.#readActual(unwrapped(actual), row, true);
    row[R.ID_HIGH] = idHigh(id ?? text);
    row[R.ID_LOW] = idLow(id ?? text);
    row[R.RANK] = rankOf(row, hashText(typeof time === 'string' ? time : ''), this.#reading.seed);
    row[R.FLAGS] = flags;
    return undefined;
  }

  finish(): Findings {
    for (const [position, values] of this.#actuals.entries()) {
      const { actuals, badActuals } = this.#findings.questions[position]!;
      for (const [value, { option, n }] of values) {
        if (option === undefined) tally(badActuals, `${value}`, n);
        else actuals.add(`${value}`);
      }
    }
    return { ...this.#findings, usedMappings: this.#layout.used };
  }

  #idOf(id: unknown, line: Line, text: JsonText): string | undefined {
    if (typeof id === 'string') return id.trim() || undefined;
    if (typeof id !== 'number') return undefined;
    return Number.isSafeInteger(id) ? `${id}` : readId(this.#layout.text('id', line, text));
  }

  #positionOf(id: string): number | undefined {
    return this.#positions.get(id) ?? this.#positions.get(fold(id));
  }

  #readAnswers(answers: unknown, row: R.Row): boolean {
    if (!isObject(answers)) return false;
    let hasAny = false;
    for (const id in answers) {
      const given = answers[id];
      if (given === null) continue;
      hasAny = true;
      const position = this.#positionOf(id);
      if (position === undefined) {
        tally(this.#findings.unknownAnswers, id);
        continue;
      }
      const question = this.#reading.questions[position]!;
      const found = this.#findings.questions[position]!;
      const answer = readLoggedAnswer(question, given);
      const isWhole = typeof answer === 'object';
      if (question.type !== 'noul' && (!isWhole || found.listed.size < question.options.length)) {
        const { probabilities, choice } = isObject(given) ? given : { probabilities: undefined, choice: given };
        if (isObject(probabilities)) {
          for (const name in probabilities) {
            if (optionNamed(question, name) === undefined) tally(found.unknownOptions, name);
            else found.listed.add(name);
          }
        } else if (typeof answer === 'string' && typeof choice === 'string') tally(found.unknownOptions, choice);
      }
      if (typeof answer === 'string') tally(found.badAnswers, answer);
      else R.setDecision(row, position, decisionOf(question, answer), isWhole && isNearTie(question, answer));
    }
    return hasAny;
  }

  #readActual(actual: unknown, row: R.Row, isAllQuestions: boolean): void {
    if (!isObject(actual)) {
      if (this.#reading.questions.length === 1) this.#readValue(0, actual, row);
      else if (actual !== '') tally(this.#findings.unknownActuals, '(a value with no question id)');
      return;
    }
    for (const id in actual) {
      const position = this.#positionOf(id);
      if (position !== undefined) this.#readValue(position, actual[id], row);
      else if (isAllQuestions) tally(this.#findings.unknownActuals, id);
    }
  }

  #readValue(position: number, given: unknown, row: R.Row): void {
    if (given === null || given === '') return;
    const value = typeof given === 'object' ? '(an object or a list)' : given;
    const values = this.#actuals[position]!;
    let known = values.get(value);
    if (!known) {
      known = { option: readLabel(this.#reading.questions[position]!, given), n: 0 };
      values.set(value, known);
    }
    known.n++;
    if (known.option !== undefined) R.setActual(row, position, known.option);
  }
}
