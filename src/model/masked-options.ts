import { mapNonEmpty } from '../text/lists.ts';
import { isMasked, MASKED } from './output.ts';
import type { Question } from './question.ts';
import type { Run } from './run.ts';
import type { TracedQuestion } from './trace.ts';
import { askedIn, observeTraces } from './traced-run.ts';

// An application may build options from people's details. A baseline keeps only the place of such an option, and
// gets its name back whenever the application asks that wording again.

function withNames(asked: TracedQuestion, question: Question): TracedQuestion {
  const nameOf = (option: string): string => question.options[asked.question.order.get(option) ?? -1] ?? option;
  const answers = mapNonEmpty(asked.answers, (answer) => ({
    ...answer,
    choice: answer.choice && nameOf(answer.choice),
    probabilities: new Map(Array.from(answer.probabilities, ([option, probability]) => [nameOf(option), probability])),
  }));
  return { question, wording: asked.wording, answers };
}

export function withMaskedOptions(asked: TracedQuestion, isPrivate: (option: string) => boolean): TracedQuestion {
  const { question } = asked;
  if (!question.options.some(isPrivate)) return asked;
  const options = question.options.map((option, at) => (isPrivate(option) ? `${MASKED}option ${at + 1}` : option));
  return withNames(asked, { ...question, options, order: new Map(options.map((option, at) => [option, at])) });
}

const hasMaskedOption = ({ question }: TracedQuestion): boolean => question.options.some(isMasked);

/** An archived asking, in the options of `question`, which has the same wording. */
export function withRealOptions(archived: TracedQuestion, question: Question): TracedQuestion {
  return hasMaskedOption(archived) ? withNames(archived, { ...question, id: archived.question.id }) : archived;
}

/** Gives a baseline the names of its masked options, wherever the candidate was asked the same wording. */
export function restoreOptions(baseline: Run, candidate: Run): void {
  const masked = askedIn(baseline).filter(hasMaskedOption);
  if (masked.length === 0) return;
  const questions = new Map(askedIn(candidate).map(({ wording, question }) => [wording, question]));
  for (const asked of masked) {
    const question = questions.get(asked.wording);
    if (question) Object.assign(asked, withRealOptions(asked, question));
  }
  observeTraces(baseline);
}
