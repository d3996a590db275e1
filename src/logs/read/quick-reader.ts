import { type Answer, contradiction } from '../../model/answer.ts';
import { decide } from '../../model/decision.ts';
import { readLabel } from '../../model/label.ts';
import type { Option } from '../../model/question.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { Cursor, OPEN_LIST, OPEN_OBJECT, QUOTE, UNUSUAL } from './cursor.ts';
import { type Findings, tally } from './findings.ts';
import { hashText, hashUnit, idHigh, idLow, LOW_SEED, rankOf } from './hashes.ts';
import type { Reading } from './line-reader.ts';
import { isNearTie } from './logged-values.ts';
import * as R from './row.ts';

const hashes = (names: string): number[] => names.split(' ').map((name) => hashText(name));
const [ID, TIME, STATE, MODEL, ANSWERS, ACTUAL, ERROR] = hashes('id time state model answers actual error');
const [REQUEST, RESPONSE, RESULT, NO_TIME] = hashes('request response result ');
const [TYPE, NOUL, PROBABILITY, CHOICE, SCORE] = hashes('type noul probability choice score');
const [PROBABILITIES, CONFIDENCE, BOOLEAN] = hashes('probabilities confidence boolean');
const NULL = 'n'.charCodeAt(0);

interface Known {
  question: RuledQuestion;
  position: number;
  type: number;
  options: Map<number, Option>;
  listed: Uint8Array;
  /** By the hash of how the value is written. */
  actuals: Map<number, { value: unknown; option: Option }>;
  /** Filled in again for each line. */
  answer: Answer;
}

/**
 * Reads ordinary lines of jevreg's own format without JSON.parse, which would take most of the time. It decides
 * nothing else: any line that is torn, unusual or worth a notice is left to `LineReader`, which gives the same rows.
 */
export class QuickReader {
  readonly #cursor: Cursor;
  readonly #seed: number;
  readonly #questions = new Map<number, Known>();
  readonly #models = new Map<number, { name: string; n: number }>();

  constructor({ questions, seed }: Reading, bytes: Buffer) {
    this.#cursor = new Cursor(bytes);
    this.#seed = seed;
    for (const [position, question] of questions.entries()) {
      const { id, type, options } = question;
      this.#questions.set(hashText(id), {
        question,
        position,
        type: hashText(type),
        options: new Map(options.map((name, option) => [hashText(name), option])),
        listed: new Uint8Array(options.length),
        actuals: new Map(),
        answer: { probabilities: options.map(() => 0.5), choice: undefined, score: undefined, confidence: undefined },
      });
    }
  }

  /** Fills in `row`, which starts as zeros, if the line between these positions is an ordinary one. */
  read(start: number, end: number, row: R.Row, hasOnlyOutcomes: boolean): boolean {
    this.#cursor.at = start;
    try {
      return this.#line(end, row, hasOnlyOutcomes);
    } catch (thrown) {
      if (thrown !== UNUSUAL) throw thrown;
      return false;
    }
  }

  addTo(findings: Findings): void {
    for (const { name, n } of this.#models.values()) if (n > 0) tally(findings.models, name, n);
    for (const { question, position, listed, actuals } of this.#questions.values()) {
      const found = findings.questions[position]!;
      for (const [option, name] of question.options.entries()) if (listed[option]) found.listed.add(name);
      for (const { value } of actuals.values()) found.actuals.add(`${value}`);
    }
  }

  #line(end: number, row: R.Row, hasOnlyOutcomes: boolean): boolean {
    const cursor = this.#cursor;
    let time = NO_TIME!;
    let model: { n: number } | undefined;
    let [hasId, hasActual, hasAnswers] = [false, false, false];
    for (let has = cursor.enter(OPEN_OBJECT); has; has = cursor.hasNext(OPEN_OBJECT)) {
      const key = cursor.key();
      const first = cursor.peek();
      if (key === ID) hasId = this.#id(row);
      else if (key === TIME && first === QUOTE) time = cursor.hash();
      else if (key === MODEL && first === QUOTE) model = this.#model();
      else if (key === STATE && (first === QUOTE || first === OPEN_OBJECT || first === OPEN_LIST)) {
        row[R.LIKENESS] = cursor.value();
        row[R.FLAGS]! |= R.HAS_STATE;
      } else if (key === ANSWERS && !hasAnswers) hasAnswers = this.#answers(row);
      else if (key === ACTUAL && !hasActual && first !== NULL) hasActual = this.#actual(row);
      else if (key === STATE || key === ANSWERS || key === REQUEST || key === RESPONSE || key === RESULT) return false;
      else if ((key === ERROR && first !== NULL) || (key === ACTUAL && hasActual)) return false;
      else cursor.value();
    }
    cursor.peek();
    const isCall = (row[R.FLAGS]! & R.HAS_STATE) !== 0;
    if (cursor.at !== end || !hasId || (isCall ? hasOnlyOutcomes : hasAnswers || !hasActual)) return false;
    if (model && row[R.FLAGS]! & R.HAS_ANSWERS) model.n++;
    row[R.RANK] = rankOf(row, time, this.#seed);
    return true;
  }

  #since(start: number): string {
    return this.#cursor.bytes.toString('utf8', start, this.#cursor.at);
  }

  #id(row: R.Row): true {
    const cursor = this.#cursor;
    const { at: start, bytes } = cursor;
    if (bytes[start] === QUOTE) {
      row[R.ID_HIGH] = cursor.hash();
      cursor.at = start;
      row[R.ID_LOW] = cursor.hash(LOW_SEED);
      // Then there is no space to trim.
      const isBare = (byte: number): boolean => byte > QUOTE && byte < 127 && byte !== 92;
      if (isBare(bytes[start + 1]!) && isBare(bytes[cursor.at - 2]!) && !this.#endsInEscape(start)) return true;
    } else cursor.number();
    const text = this.#since(start);
    const id = text[0] === '"' ? JSON.parse(text).trim() : /^\d+$/.exec(text)?.[0];
    if (!id) throw UNUSUAL;
    row[R.ID_HIGH] = idHigh(id);
    row[R.ID_LOW] = idLow(id);
    return true;
  }

  #endsInEscape(start: number): boolean {
    const { bytes, at } = this.#cursor;
    return bytes[at - 3] === 92 || (at - 7 > start && bytes[at - 7] === 92);
  }

  #model(): { n: number } {
    const start = this.#cursor.at;
    const hash = this.#cursor.hash();
    if (!this.#models.has(hash)) this.#models.set(hash, { name: JSON.parse(this.#since(start)), n: 0 });
    return this.#models.get(hash)!;
  }

  #question(): Known {
    const known = this.#questions.get(this.#cursor.key());
    if (!known) throw UNUSUAL;
    return known;
  }

  #answers(row: R.Row): true {
    const cursor = this.#cursor;
    for (let has = cursor.enter(OPEN_OBJECT); has; has = cursor.hasNext(OPEN_OBJECT)) {
      const known = this.#question();
      const { question, position } = known;
      const answer = this.#answer(known);
      R.setDecision(row, position, decide(question.rules, answer), isNearTie(question, answer));
      row[R.FLAGS]! |= R.HAS_ANSWERS;
    }
    return true;
  }

  #probability(): number {
    const value = this.#cursor.number();
    if (value < 0 || value > 1) throw UNUSUAL;
    return value;
  }

  #answer({ question, type, options, listed, answer }: Known): Answer {
    const cursor = this.#cursor;
    const { probabilities } = answer;
    const isNoul = question.type === 'noul';
    let hasProbabilities = false;
    answer.choice = answer.score = undefined;
    for (let has = cursor.enter(OPEN_OBJECT); has; has = cursor.hasNext(OPEN_OBJECT)) {
      const key = cursor.key();
      if (key === TYPE) {
        const given = cursor.hash();
        if (given !== type && !(isNoul && given === BOOLEAN)) throw UNUSUAL;
      } else if (isNoul ? key === NOUL || key === PROBABILITY : key === PROBABILITIES) {
        if (hasProbabilities) throw UNUSUAL;
        hasProbabilities = true;
        if (isNoul) {
          probabilities[1] = this.#probability();
          continue;
        }
        for (let option = 0; option < probabilities.length; option++) probabilities[option] = 0;
        for (let more = cursor.enter(OPEN_OBJECT); more; more = cursor.hasNext(OPEN_OBJECT)) {
          const option = options.get(cursor.key());
          if (option === undefined) throw UNUSUAL;
          probabilities[option] = this.#probability();
          listed[option] = 1;
        }
      } else if (key === CHOICE && type === CHOICE) answer.choice = options.get(cursor.hash());
      else if (key === SCORE && type === SCORE) answer.score = cursor.number();
      else if (key === CONFIDENCE && cursor.peek() !== NULL) cursor.number();
      else cursor.value();
    }
    const isWhole = isNoul || ((answer.choice ?? answer.score) !== undefined && contradiction(answer) === undefined);
    if (!hasProbabilities || !isWhole) throw UNUSUAL;
    return answer;
  }

  #actual(row: R.Row): true {
    const cursor = this.#cursor;
    for (let has = cursor.enter(OPEN_OBJECT); has; has = cursor.hasNext(OPEN_OBJECT)) {
      const { question, position, actuals } = this.#question();
      const isNull = cursor.peek() === NULL;
      const start = cursor.at;
      cursor.value();
      if (isNull) continue;
      let written = LOW_SEED;
      for (let at = start; at < cursor.at; at++) written = hashUnit(written, cursor.bytes[at]!);
      let known = actuals.get(written);
      if (!known) {
        const value: unknown = JSON.parse(this.#since(start));
        const option = readLabel(question, value);
        if (option === undefined) throw UNUSUAL;
        known = { value, option };
        actuals.set(written, known);
      }
      R.setActual(row, position, known.option);
    }
    return true;
  }
}
