import { inOptionOrder, type Question, type QuestionType } from '../../model/question.ts';
import { inClasses } from '../../model/traffic.ts';
import { getOrCreate, sumOf } from '../../text/lists.ts';
import type { CallSummary } from '../read/call.ts';

/** How many calls got one decision where `actual` was another. */
export interface Disagreement {
  question: string;
  actual: string;
  decision: string;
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
  /** Attempts that failed for a transient reason. They are not among the calls, since most were tried again. */
  failedAttempts = 0;
  /** By question, decision and `actual`. */
  readonly #counts = new Map<string, Map<string, Map<string | undefined, { n: number }>>>();

  add({ isFailedAttempt, errorPlace, questions }: CallSummary): void {
    if (isFailedAttempt) {
      this.failedAttempts++;
      return;
    }
    this.calls++;
    if (errorPlace) this.errors++;
    for (const summary of questions) {
      const { question, decision, actual } = inClasses(summary);
      if (decision === undefined) continue;
      const byDecision = getOrCreate(this.#counts, question, () => new Map());
      const byActual = getOrCreate(byDecision, decision, () => new Map());
      getOrCreate(byActual, actual, () => ({ n: 0 })).n++;
    }
  }

  #pairs({ id }: Question): { decision: string; actual: string | undefined; n: number }[] {
    return [...(this.#counts.get(id) ?? [])].flatMap(([decision, byActual]) =>
      Array.from(byActual, ([actual, { n }]) => ({ decision, actual, n })),
    );
  }

  agreement(question: Question): Agreement {
    const pairs = this.#pairs(question);
    const answered = sumOf(pairs, ({ n }) => n);
    const compared = sumOf(pairs, ({ actual, n }) => actual !== undefined && n);
    const agreed = sumOf(pairs, ({ actual, decision, n }) => actual === decision && n);
    return { type: question.type, answered, compared, agreed, agreement: compared === 0 ? null : agreed / compared };
  }

  /** The commonest first. */
  disagreements(question: Question): Disagreement[] {
    const byOption = inOptionOrder(question);
    return this.#pairs(question)
      .flatMap(({ actual, decision, n }) =>
        actual === undefined || actual === decision ? [] : { question: question.id, actual, decision, n },
      )
      .sort((a, b) => b.n - a.n || byOption(a.actual, b.actual) || byOption(a.decision, b.decision));
  }
}
