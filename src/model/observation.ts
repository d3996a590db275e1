import type { NonEmpty } from '../text/lists.ts';
import type { Answer, Answers } from './answer.ts';
import type { CaseFacts } from './case.ts';
import { type Decided, decided, meanAnswer } from './decision.ts';
import { rightOptions, ruledOutBy } from './label.ts';
import { ABSENT, membersOf } from './output.ts';
import type { Question } from './question.ts';
import type { RuledQuestion } from './rules.ts';

/** The options that count as right. The case belongs to the class of the first. */
export type RightLabels = NonEmpty<string>;

/** A question with its answers, decided. Telling noise from change takes no more than this, and so needs no label. */
export interface Answered {
  /** The question as this case was asked it, with its options and settings. */
  question: RuledQuestion;
  answers: Answers;
  /** What one call in production would have given. The figures count this. */
  readonly first: Decided;
  /** The decision on the mean of all the answers. The gate judges this. */
  readonly settled: Decided;
}

/** What one case got for one question. */
export interface Observation<Item extends CaseFacts = CaseFacts> extends Answered {
  item: Item;
  labels: RightLabels;
}

/** Decides only when a decision is read, since most of an unchanged baseline's never are. */
class LazyObservation<Item extends CaseFacts> implements Observation<Item> {
  // Only declared, since a field that the class defines is set twice, in each of many thousands.
  declare readonly item: Item;
  declare readonly question: RuledQuestion;
  declare readonly labels: RightLabels;
  declare readonly answers: Answers;
  declare private knownFirst: Decided | undefined;
  declare private knownSettled: Decided | undefined;

  constructor(item: Item, question: RuledQuestion, labels: RightLabels, answers: Answers) {
    this.item = item;
    this.question = question;
    this.labels = labels;
    this.answers = answers;
    this.knownFirst = undefined;
    this.knownSettled = undefined;
  }

  get first(): Decided {
    this.knownFirst ??= decided(this.question, this.answers[0]);
    return this.knownFirst;
  }

  get settled(): Decided {
    this.knownSettled ??=
      this.answers.length === 1 ? this.first : decided(this.question, meanAnswer(this.question, this.answers));
    return this.knownSettled;
  }
}

export function observe<Item extends CaseFacts>(
  item: Item,
  question: RuledQuestion,
  labels: RightLabels,
  answers: Answers,
): Observation<Item> {
  return new LazyObservation(item, question, labels, answers);
}

/** A question's answers to a call that has no label. */
export function answeredWith(question: RuledQuestion, answers: Answers): Answered {
  const first = decided(question, answers[0]);
  return {
    question,
    answers,
    first,
    settled: answers.length === 1 ? first : decided(question, meanAnswer(question, answers)),
  };
}

export function withAnswers<Item extends CaseFacts>(
  { item, question, labels }: Observation<Item>,
  answers: Answers,
): Observation<Item> {
  return observe(item, question, labels, answers);
}

/** The labels that a case's line makes right for a question; undefined if it has none. */
export function rightLabels(
  { labels }: Pick<CaseFacts, 'labels'>,
  question: Question,
  seen?: readonly string[],
): RightLabels | undefined {
  const label = labels.get(question.id);
  return label === undefined ? undefined : rightOptions(question, label, seen);
}

/** The one place that says whether a decision is right. */
export function isRight(labels: RightLabels, decision: string): boolean {
  return labels[0] === decision || (labels.length > 1 && labels.includes(decision));
}

/** The members that a set should have had. A label with `not` wants whichever others it has. */
export function wantedMembers(
  { item, question, labels }: Pick<Observation, 'item' | 'question' | 'labels'>,
  decision: string,
): string[] {
  const ruledOut = ruledOutBy(item.labels.get(question.id));
  return ruledOut ? membersOf(decision).filter((member) => !ruledOut.includes(member)) : membersOf(labels[0]);
}

/** The probability that an answer gives to all the right labels together. */
export function probabilityOfRight(
  labels: RightLabels,
  { probabilities }: Answer,
  names?: ReadonlyMap<string, string>,
): number {
  let sum = 0;
  probabilities.forEach((probability, option) => {
    const name = names ? names.get(option) : option;
    if (name !== undefined && isRight(labels, name)) sum += probability;
  });
  return sum;
}

/** False for a labelled question that an application did not ask, which is wrong and has no probabilities. */
export function wasAsked({ answers }: Answered): boolean {
  return answers[0].choice !== ABSENT;
}

export function isFirstRight({ labels, first }: Observation): boolean {
  return isRight(labels, first.decision);
}

export function isSettledRight({ labels, settled }: Observation): boolean {
  return isRight(labels, settled.decision);
}

/** The class that a case counts under. */
export function classOf({ labels }: Pick<Observation, 'labels'>): string {
  return labels[0];
}
