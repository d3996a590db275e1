import { type Answer, probabilityOf } from '../model/answer.ts';
import { decide } from '../model/decision.ts';
import { labelValue, readLabel } from '../model/label.ts';
import { isRight, rightLabels } from '../model/observation.ts';
import type { Question } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { observationsOf, type Run } from '../model/run.ts';
import { withFields } from '../suite/case-lines.ts';
import { type JsonText, members, objectText, own } from '../text/json-text.ts';
import { getOrCreate } from '../text/lists.ts';
import { EPSILON } from '../text/numbers.ts';
import type { StoredCase } from './case-file.ts';
import { withChoice } from './inbox.ts';

const CONFIDENT = 0.9;

/** What a model decided, and how probable it found that. */
export interface Opinion {
  option: string;
  /** Absent where a log keeps only the decision. */
  probability?: number;
  model: string | null;
}

/** `answer` is an option's name where a log keeps only the decision. */
export function opinionOf(question: RuledQuestion, answer: Answer | string, model: string | null): Opinion {
  if (typeof answer === 'string') return { option: answer, model };
  const option = decide(question, answer);
  return { option, probability: probabilityOf(answer, option), model };
}

/** By the digest of the state, then by question id. */
export type Opinions = ReadonlyMap<string, ReadonlyMap<string, Opinion>>;

/** The baselines' confident answers to questions that have not been edited since. The newest baseline wins. */
export function confidentOpinions(baselines: readonly Run[], questions: readonly RuledQuestion[]): Opinions {
  const opinions = new Map<string, Map<string, Opinion>>();
  for (const baseline of baselines) {
    for (const question of questions) {
      const asked = baseline.questions.find(({ text }) => text === question.text);
      for (const { item, settled } of asked ? observationsOf(baseline, asked.id) : []) {
        const opinion = opinionOf(question, settled.answer, baseline.model);
        const ofCase = getOrCreate(opinions, item.digest, () => new Map());
        if (probabilityOf(settled.answer, opinion.option) >= CONFIDENT - EPSILON) ofCase.set(question.id, opinion);
        else ofCase.delete(question.id);
      }
    }
  }
  return opinions;
}

/** The ids of the questions where the model is confidently against a label that nobody has confirmed. */
export function suspectQuestions(item: StoredCase, opinions: Opinions, questions: readonly Question[]): string[] {
  const suspect = questions.filter((question) => {
    const opinion = opinions.get(item.digest)?.get(question.id);
    const labels = rightLabels(item, question.id);
    if (!opinion || !labels || isRight(labels, opinion.option)) return false;
    const confirmed = item.text.includes('"confirmed"') ? JSON.parse(item.text).confirmed : undefined;
    return readLabel(question, own(confirmed ?? undefined, question.id)) !== item.labels.get(question.id);
  });
  return suspect.map(({ id }) => id);
}

/** Sets or removes a label after a second look. `confirmed` names the label, so it lapses when that is changed. */
export function withReviewed(line: JsonText, question: Question, option: string | undefined): JsonText {
  const earlier = new Map(members(line)).get('confirmed');
  const confirmed = new Map(earlier?.[0] === '{' ? members(earlier) : []);
  if (option === undefined) confirmed.delete(question.id);
  else confirmed.set(question.id, JSON.stringify(labelValue(question, option)));
  return withFields(withChoice(line, question, option), {
    confirmed: confirmed.size > 0 ? objectText(confirmed) : undefined,
  });
}
