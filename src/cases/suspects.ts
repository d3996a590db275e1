import type { Answer } from '../model/answer.ts';
import { decide, settle } from '../model/decision.ts';
import { labelValue, readLabel } from '../model/label.ts';
import type { Option, Question } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import type { Run } from '../model/run.ts';
import { withFields } from '../suite/case-lines.ts';
import { type JsonText, members, objectText, own } from '../text/json-text.ts';
import { EPSILON } from '../text/numbers.ts';
import type { StoredCase } from './case-file.ts';
import { withChoice } from './inbox.ts';

const CONFIDENT = 0.9;

/** What a model decided, and how probable it found that. */
export interface Opinion {
  option: Option;
  /** Absent where a log keeps only the decision. */
  probability?: number;
  model: string | null;
}

export function opinionOf(question: RuledQuestion, answer: Answer | Option, model: string | null): Opinion {
  if (typeof answer === 'number') return { option: answer, model };
  const option = decide(question.rules, answer);
  return { option, probability: answer.probabilities[option]!, model };
}

/** By the digest of the state, then by position in today's questions. */
export type Opinions = ReadonlyMap<string, (Opinion | undefined)[]>;

/** The baselines' confident answers to questions that have not been edited since. The newest baseline wins. */
export function confidentOpinions(baselines: readonly Run[], questions: readonly RuledQuestion[]): Opinions {
  const opinions = new Map<string, (Opinion | undefined)[]>();
  for (const { cases, model, questions: asked } of baselines) {
    const positions = questions.map(({ text }) => asked.findIndex((question) => question.text === text));
    for (const { digest, answers } of cases) {
      const found = questions.map((question, at) => {
        const draws = answers[positions[at]!];
        if (!draws) return opinions.get(digest)?.[at];
        const opinion = opinionOf(question, settle(draws), model);
        return opinion.probability! >= CONFIDENT - EPSILON ? opinion : undefined;
      });
      opinions.set(digest, found);
    }
  }
  return opinions;
}

/** Positions of the questions where the model is confidently against a label that nobody has confirmed. */
export function suspectQuestions(item: StoredCase, opinions: Opinions, questions: readonly Question[]): number[] {
  const suspect: number[] = [];
  opinions.get(item.digest)?.forEach((opinion, at) => {
    const label = item.labels[at];
    if (!opinion || label === undefined || label === opinion.option) return;
    const confirmed = item.text.includes('"confirmed"') ? JSON.parse(item.text).confirmed : undefined;
    if (readLabel(questions[at]!, own(confirmed ?? undefined, questions[at]!.id)) !== label) suspect.push(at);
  });
  return suspect;
}

/** Sets or removes a label after a second look. `confirmed` names the label, so it lapses when that is changed. */
export function withReviewed(line: JsonText, question: Question, option: Option | undefined): JsonText {
  const earlier = new Map(members(line)).get('confirmed');
  const confirmed = new Map(earlier?.[0] === '{' ? members(earlier) : []);
  if (option === undefined) confirmed.delete(question.id);
  else confirmed.set(question.id, JSON.stringify(labelValue(question, option)));
  return withFields(withChoice(line, question, option), {
    confirmed: confirmed.size > 0 ? objectText(confirmed) : undefined,
  });
}
