import type { Option, Question, QuestionType } from '../../model/question.ts';
import * as R from '../read/row.ts';

/** One kind of disagreement between Jev and `actual`. */
export interface Kind {
  position: number;
  actual: Option;
  decision: Option;
  n: number;
}

export interface Agreement {
  type: QuestionType;
  /** Calls with an answer. */
  answered: number;
  /** Calls with both an answer and an `actual`. */
  compared: number;
  agreed: number;
  agreement: number | null;
}

/** Counts, over every call in the logs, how Jev's decisions compare with `actual`. */
export class Reconciliation {
  calls = 0;
  errors = 0;
  /** Attempts that failed for a passing reason. They are not among the calls, since most were tried again. */
  failedAttempts = 0;
  readonly #questions: readonly Question[];
  /** Per question, by `actual` and then by decision. The first row and column stand for none. */
  readonly #counts: Float64Array[];

  constructor(questions: readonly Question[]) {
    this.#questions = questions;
    this.#counts = questions.map(({ options }) => new Float64Array((options.length + 1) ** 2));
  }

  add(row: R.Row): void {
    if (row[R.FLAGS]! & R.RETRYABLE) {
      this.failedAttempts++;
      return;
    }
    this.calls++;
    if (row[R.FLAGS]! & R.HAS_ERROR) this.errors++;
    for (let position = 0; position < this.#counts.length; position++) {
      this.#counts[position]![this.#cell(position, R.actualIn(row, position), R.decisionIn(row, position))]!++;
    }
  }

  #cell(position: number, actual: Option, decision: Option): number {
    return (actual + 1) * (this.#questions[position]!.options.length + 1) + decision + 1;
  }

  *#pairs(position: number): Generator<Kind> {
    const { length } = this.#questions[position]!.options;
    for (let actual = -1; actual < length; actual++) {
      for (let decision = 0; decision < length; decision++) {
        const n = this.#counts[position]![this.#cell(position, actual, decision)]!;
        if (n > 0) yield { position, actual, decision, n };
      }
    }
  }

  agreement(position: number): Agreement {
    let [answered, compared, agreed] = [0, 0, 0];
    for (const { actual, decision, n } of this.#pairs(position)) {
      answered += n;
      if (actual >= 0) compared += n;
      if (actual === decision) agreed += n;
    }
    const { type } = this.#questions[position]!;
    return { type, answered, compared, agreed, agreement: compared === 0 ? null : agreed / compared };
  }

  /** The commonest first. */
  disagreements(position: number, most: number): Kind[] {
    return [...this.#pairs(position)]
      .filter(({ actual, decision }) => actual >= 0 && actual !== decision)
      .sort((a, b) => b.n - a.n)
      .slice(0, most);
  }
}
