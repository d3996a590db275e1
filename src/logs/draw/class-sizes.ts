import { FEWEST } from '../../cases/mix.ts';
import type { Question } from '../../model/question.ts';
import { isUnlisted } from '../read/packing.ts';

export interface ClassSize {
  question: string;
  label: string;
  n: number;
}

/** How many cases each class of each question has. */
export class ClassSizes {
  readonly #sizes: Map<string, Map<string, number>>;

  constructor(questions: readonly Question[]) {
    this.#sizes = new Map(
      questions
        .filter((question) => !isUnlisted(question))
        .map(({ id, options }) => [id, new Map(options.map((label) => [label, 0]))]),
    );
  }

  of(question: string, label: string): number {
    // Values that no list names are never a class to fill or to protect.
    return this.#sizes.get(question)?.get(label) ?? Number.POSITIVE_INFINITY;
  }

  add(question: string, label: string, n = 1): void {
    const sizes = this.#sizes.get(question);
    if (sizes?.has(label)) sizes.set(label, this.of(question, label) + n);
  }

  /** The classes that need more cases, and at least three. The smallest first. */
  smallest(): ClassSize[] {
    return [...this.#sizes]
      .flatMap(([question, sizes]) => Array.from(sizes, ([label, n]) => ({ question, label, n })))
      .sort((a, b) => a.n - b.n)
      .filter(({ n }, place) => n < FEWEST || place < 3);
  }
}
