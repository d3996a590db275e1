import type { Draws } from '../model/answer.ts';
import type { CaseFacts } from '../model/case.ts';
import type { Option, Question } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { type AnsweredCase, isVersion, type Run } from '../model/run.ts';
import { matchOptions, type OptionMatch, originOf } from './options.ts';

/** One case's answers to one question, on both sides. */
export interface Pair {
  /** The case's position in today's run. */
  at: number;
  label: Option;
  /** The label that the baseline's side is scored by, among the baseline's options; GONE if it has no such option. */
  beforeLabel: Option;
  /** The label changed along with the question, so the two sides answer different things. */
  relabelled: boolean;
  before: Draws;
  after: Draws;
  /** The baseline's side was asked again today, to settle this change. */
  beforeRepeated: boolean;
}

export interface PairedQuestion extends OptionMatch {
  before: RuledQuestion;
  after: RuledQuestion;
  beforePosition: number;
  position: number;
  /** Both sides put the same question to a model of the same name. */
  isSameRequest: boolean;
  /** Both sides are the very same answers, decided and labelled alike, so there is nothing to compare. */
  isUntouched: boolean;
  pairs: Pair[];
  /** Positions of answered cases that the baseline has no answer for. */
  unpaired: number[];
}

export interface Pairing {
  today: Run;
  baseline: Run;
  /** The baseline's case for each of today's. */
  earlier: (AnsweredCase | undefined)[];
  questions: PairedQuestion[];
  gone: RuledQuestion[];
  added: RuledQuestion[];
}

/** What the baseline's side answered today, by today's question and then case position. */
export interface BaselineAnswers {
  first: Map<number, Draws>[];
  repeats: Map<number, Draws>[];
}

/** For each question, its position among the earlier ones: by id, or by wording where the id alone changed. */
export function matchQuestions(questions: readonly Question[], earlier: readonly Question[]): number[] {
  const matches = questions.map(({ id, type }) => earlier.findIndex((old) => old.id === id && old.type === type));
  for (const [position, { text }] of questions.entries()) {
    if (matches[position] === -1)
      matches[position] = earlier.findIndex((old, at) => old.text === text && !matches.includes(at));
  }
  return matches;
}

export function earlierCases(cases: readonly CaseFacts[], baseline: Run): (AnsweredCase | undefined)[] {
  const byId = new Map<string, AnsweredCase>();
  for (const item of baseline.cases) byId.set(item.id, item);
  return cases.map(({ id }) => byId.get(id));
}

/** The other questions that an answer depends on: none, unless the server decides them jointly. */
export function companyOf({
  wholeRequests,
  questions,
}: {
  wholeRequests: boolean;
  questions: readonly Question[];
}): string {
  return wholeRequests ? questions.map(({ text }) => text).join() : '';
}

type Runs = Pick<Pairing, 'today' | 'baseline' | 'earlier'>;

function pairQuestion(
  { today, baseline, earlier }: Runs,
  position: number,
  beforePosition: number,
  asked?: BaselineAnswers,
): PairedQuestion {
  const [before, after] = [baseline.questions[beforePosition]!, today.questions[position]!];
  const isEdited = before.text !== after.text;
  const match = matchOptions(before, after, () =>
    earlier.map((old, at) => [old?.labels[beforePosition], today.cases[at]!.labels[position]]),
  );
  const origins = after.options.map((_, option) => originOf(match, option));
  const isSameRequest =
    !isEdited &&
    today.endpoint === baseline.endpoint &&
    today.model === baseline.model &&
    companyOf(today) === companyOf(baseline);
  // A new case under an unchanged question and version has one answer, which is both sides'.
  const sharesAnswers = isSameRequest && isVersion(today.model);
  const pairs: Pair[] = [];
  const unpaired: number[] = [];
  for (let at = 0; at < earlier.length; at++) {
    const label = today.cases[at]!.labels[position];
    const draws = today.cases[at]!.answers[position];
    if (label === undefined || !draws) continue;
    const old = earlier[at];
    const oldDraws = old?.answers[beforePosition] ?? (sharesAnswers ? draws : asked?.first[position]?.get(at));
    if (!oldDraws) {
      unpaired.push(at);
      continue;
    }
    const oldLabel = old?.labels[beforePosition];
    const relabelled = isEdited && oldLabel !== undefined && match.same[oldLabel] !== label;
    const repeats = asked?.repeats[position]?.get(at);
    pairs.push({
      at,
      label,
      beforeLabel: relabelled ? oldLabel : origins[label]!,
      relabelled,
      before: repeats ? [...oldDraws, ...repeats] : oldDraws,
      after: draws,
      beforeRepeated: repeats !== undefined,
    });
  }
  const isUntouched =
    !isEdited &&
    before.rules.threshold === after.rules.threshold &&
    before.rules.minConfidence === after.rules.minConfidence &&
    pairs.every((pair) => pair.before === pair.after);
  return { before, after, beforePosition, position, isSameRequest, isUntouched, ...match, pairs, unpaired };
}

export function pairRuns(today: Run, baseline: Run, asked?: BaselineAnswers): Pairing {
  const runs = { today, baseline, earlier: earlierCases(today.cases, baseline) };
  const matches = matchQuestions(today.questions, baseline.questions);
  return {
    ...runs,
    questions: matches.flatMap((old, position) => (old === -1 ? [] : [pairQuestion(runs, position, old, asked)])),
    gone: baseline.questions.filter((_, old) => !matches.includes(old)),
    added: today.questions.filter((_, position) => matches[position] === -1),
  };
}

/** Positions of today's cases whose state is not the baseline's. */
export function restated({ today, earlier }: Pairing): number[] {
  const found: number[] = [];
  earlier.forEach((old, at) => {
    if (old && old.digest !== today.cases[at]!.digest) found.push(at);
  });
  return found;
}

/** Whether the baseline's questions can be put to today's cases, if the service still serves its model. */
export function canAskBaseline(pairing: Pairing): boolean {
  const { today, baseline, earlier } = pairing;
  // When most states changed, their shape did, and the baseline never saw a new case in that shape.
  const isReshaped = restated(pairing).length * 2 > earlier.filter(Boolean).length;
  return today.endpoint === baseline.endpoint && isVersion(baseline.model) && !isReshaped;
}
