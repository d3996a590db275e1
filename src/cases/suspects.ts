import { type Answer, probabilityOf } from '../model/answer.ts';
import { decide } from '../model/decision.ts';
import { isSameLabel, type Label, labelValue, readAnyLabel, rightOptions } from '../model/label.ts';
import { isRight } from '../model/observation.ts';
import { hasOption, type Question } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { observationsOf, type Run } from '../model/run.ts';
import { withFields } from '../suite/case-lines.ts';
import type { LastCheck } from '../suite/last-check.ts';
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
  /** The option is newer than the label, so whoever labelled the case could not choose it. */
  isNewOption?: true;
}

/** `answer` is an option's name where a log keeps only the decision. */
export function opinionOf(question: RuledQuestion, answer: Answer | string, model: string | null): Opinion {
  if (typeof answer === 'string') return { option: answer, model };
  const option = decide(question, answer);
  return { option, probability: probabilityOf(answer, option), model };
}

/** By case, then by question id. */
export type Opinions = ReadonlyMap<string, ReadonlyMap<string, Opinion>>;

/** The baselines' answers to questions that have not been edited since. By the state's digest; the newest wins. */
export function confidentOpinions(baselines: readonly Run[], questions: readonly RuledQuestion[]): Opinions {
  const opinions = new Map<string, Map<string, Opinion>>();
  for (const baseline of baselines) {
    for (const question of questions) {
      const asked = baseline.questions.find(({ text }) => text === question.text);
      for (const { item, settled } of asked ? observationsOf(baseline, asked.id) : []) {
        getOrCreate(opinions, item.digest, () => new Map()).set(
          question.id,
          opinionOf(question, settled.answer, baseline.model),
        );
      }
    }
  }
  return opinions;
}

/** The decisions of the last check that a new option took from an older label: by case id, then by question id. */
export function newOptionOpinions(check: LastCheck | undefined, questions: readonly Question[]): Opinions {
  const opinions = new Map<string, Map<string, Opinion>>();
  for (const question of questions) {
    for (const [id, option] of own(check?.questions, question.id)?.labelsToCheck ?? []) {
      if (!hasOption(question, option)) continue;
      getOrCreate(opinions, id, () => new Map()).set(question.id, { option, model: null, isNewOption: true });
    }
  }
  return opinions;
}

/** The opinions that go against a label which nobody has confirmed, by question id. */
export function doubtsAbout(
  item: StoredCase,
  { confident, newOptions }: { confident: Opinions; newOptions: Opinions },
  questions: readonly Question[],
): Map<string, Opinion> {
  const doubts = new Map<string, Opinion>();
  for (const question of questions) {
    const { id } = question;
    const label = item.labels.get(id);
    if (label === undefined) continue;
    const isAgainst = ({ option, probability = 1 }: Opinion): boolean =>
      probability >= CONFIDENT - EPSILON && !isRight(rightOptions(question, label, [option]), option);
    const opinion = [newOptions.get(item.id)?.get(id), confident.get(item.digest)?.get(id)].find(
      (each) => each && isAgainst(each) && !isConfirmed(item, question, each),
    );
    if (opinion) doubts.set(id, opinion);
  }
  return doubts;
}

/** A label that was confirmed before an option existed says nothing about that option. */
function isConfirmed({ text, labels }: StoredCase, question: Question, { option, isNewOption }: Opinion): boolean {
  if (!text.includes('"confirmed"')) return false;
  const { confirmed, confirmedOver } = JSON.parse(text);
  if (isNewOption && own(confirmedOver ?? undefined, question.id) !== option) return false;
  return isSameLabel(readAnyLabel(question, own(confirmed ?? undefined, question.id)), labels.get(question.id));
}

/** A field of the line that is keyed by question, with one entry set or removed. */
function withEntry(line: JsonText, field: string, question: string, value: unknown): JsonText {
  const earlier = new Map(members(line)).get(field);
  const entries = new Map(earlier?.[0] === '{' ? members(earlier) : []);
  if (value === undefined) entries.delete(question);
  else entries.set(question, JSON.stringify(value));
  return withFields(line, { [field]: entries.size > 0 ? objectText(entries) : undefined });
}

/**
 * Sets or removes a label after a second look at `doubt`. `confirmed` names the label, so it lapses when that is
 * changed. `confirmedOver` names a new option that the person saw and did not choose.
 */
export function withReviewed(line: JsonText, question: Question, label: Label | undefined, doubt?: Opinion): JsonText {
  const value = label === undefined ? undefined : labelValue(question, label);
  const reviewed = withEntry(withChoice(line, question, label), 'confirmed', question.id, value);
  if (!doubt?.isNewOption) return reviewed;
  const isPassedOver = label !== undefined && !isRight(rightOptions(question, label), doubt.option);
  return withEntry(reviewed, 'confirmedOver', question.id, isPassedOver ? doubt.option : undefined);
}
