import type { Answers } from '../model/answer.ts';
import type { CaseFacts } from '../model/case.ts';
import { isSameLabel, mapLabel, rightOptions, ruledOutBy } from '../model/label.ts';
import { type Observation, observe, type RightLabels } from '../model/observation.ts';
import type { Question } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { isVersion, jointQuestionsText, observationOf, type Run } from '../model/run.ts';
import { byId, groupBy, remembering } from '../text/lists.ts';
import type { CrossingFacts } from './noise.ts';
import { matchOptions, type OptionMatch, originOf, renamed } from './options.ts';
import { type TracePair, tracePairsOf } from './trace-pairs.ts';
import { pairTraced } from './traced-question.ts';

/** One case's answers to one question, on both sides. */
export interface Pair {
  /** The case and its right labels as they are now. */
  item: CaseFacts;
  labels: RightLabels;
  /** With the baseline's options, and labelled in them. The label is REMOVED if the baseline has no such option. */
  before: Observation;
  after: Observation;
  /** The label changed along with the question, so the two sides answer different things. */
  relabelled: boolean;
  /** The baseline's side has repeats that can confirm a change. */
  beforeRepeated: boolean;
  /** For an application's decision: what its calls show of a change. */
  facts?: CrossingFacts;
}

/** Two sides' answers to one question, with what it takes to read both in the options and costs of `after`. */
export interface PairedAnswers {
  after: RuledQuestion;
  match: OptionMatch;
  /** Set where the later side is an old release too, with options of its own. */
  laterMatch?: OptionMatch;
  /** Whether the earlier side's model is gone or names no version, so that asking it would confirm nothing. */
  isBeforeGone?: boolean;
  /** Both sides are the same requests to the same version, so only a change behind its name could do harm. */
  isRerun?: boolean;
  pairs: Pair[];
  /** For a set, whose classes are judged on a pair for each member of each case. */
  classPairs?: Pair[];
  /** For an output: how the probability behind a class's lost cases moved in all its cases. */
  movesOf?(members: readonly Pair[], lost: readonly Pair[]): number[];
}

export interface PairedQuestion extends PairedAnswers {
  before: RuledQuestion;
  /** Both sides put the same question to a model of the same name. */
  isSameRequest: boolean;
  /** Both sides are the very same answers, decided and labelled alike, so there is nothing to compare. */
  isUntouched: boolean;
  /** Answered cases that the baseline has no answer for. */
  unpaired: CaseFacts[];
}

export interface PairedRuns {
  candidate: Run;
  baseline: Run;
  /** The baseline's case, by the id of the candidate's, which may be another. */
  earlier: ReadonlyMap<string, CaseFacts>;
  /** By the id of the candidate's case, where both sides are applications. */
  tracePairs: ReadonlyMap<string, TracePair>;
}

export interface Pairing extends PairedRuns {
  /** The candidate's cases whose state is not the baseline's. */
  restated: CaseFacts[];
  questions: PairedQuestion[];
  gone: RuledQuestion[];
  added: RuledQuestion[];
}

/** What the baseline's questions got when they were asked again, by the candidate's question id and then case id. */
export type BaselineAnswers = Record<'first' | 'repeats', Map<string, Map<string, Answers>>>;

/** The earlier question for each id: the one with that id, or with that wording where the id alone changed. */
export function matchQuestions<Q extends Question>(
  questions: readonly Question[],
  earlier: readonly Q[],
): Map<string, Q> {
  const matches = new Map<string, Q>();
  const match = (isSame: (question: Question, old: Q) => boolean): void => {
    for (const question of questions.filter(({ id }) => !matches.has(id))) {
      const found = earlier.find((old) => isSame(question, old) && ![...matches.values()].includes(old));
      if (found) matches.set(question.id, found);
    }
  };
  match(({ id, type }, old) => old.id === id && old.type === type);
  match(({ text }, old) => old.text === text);
  return matches;
}

/** The earlier case for each id: the one with that id or, failing that, one with that state which has lost its id. */
export function matchCases(cases: readonly CaseFacts[], earlier: readonly CaseFacts[]): Map<string, CaseFacts> {
  const left = byId(earlier);
  const matches = new Map<string, CaseFacts>();
  for (const { id } of cases) {
    const old = left.get(id);
    if (old) matches.set(id, old);
  }
  if (matches.size === cases.length || matches.size === earlier.length) return matches;
  const byState = groupBy(
    earlier.filter(({ id }) => !matches.has(id)),
    ({ digest }) => digest,
  );
  for (const { id, digest } of cases) {
    const old = matches.has(id) ? undefined : byState.get(digest)?.shift();
    if (old) matches.set(id, old);
  }
  return matches;
}

/** A label with `not` counts under whichever option comes first, which says nothing of where an option went. */
function namedClass(item: CaseFacts | undefined, question: Question): string | undefined {
  const label = item?.labels.get(question.id);
  return label === undefined || ruledOutBy(label) ? undefined : rightOptions(question, label)[0];
}

/** Matches the options of two versions of a question, with the labels of the cases that both have as evidence. */
export function matchOptionsOn(
  cases: readonly CaseFacts[],
  earlier: Pairing['earlier'],
  before: Question,
  after: Question,
): OptionMatch {
  return matchOptions(before, after, () =>
    cases.map((item) => ({ from: namedClass(earlier.get(item.id), before), to: namedClass(item, after) })),
  );
}

export const hasSameCutOffs = ({ rules: a }: RuledQuestion, { rules: b }: RuledQuestion): boolean =>
  a.threshold === b.threshold && a.minConfidence === b.minConfidence;

function pairQuestion(
  { candidate, baseline, earlier }: Pick<Pairing, 'candidate' | 'baseline' | 'earlier'>,
  before: RuledQuestion,
  after: RuledQuestion,
  askedAgain?: BaselineAnswers,
): PairedQuestion {
  const isEdited = before.text !== after.text;
  const match = matchOptionsOn(candidate.cases, earlier, before, after);
  const isSameRequest =
    !isEdited &&
    candidate.endpoint === baseline.endpoint &&
    candidate.model === baseline.model &&
    jointQuestionsText(candidate) === jointQuestionsText(baseline);
  // A new case under an unchanged question and version has one answer, which is both sides'.
  const sharesAnswers = isSameRequest && isVersion(candidate.model);
  const [firsts, allRepeats] = [askedAgain?.first.get(after.id), askedAgain?.repeats.get(after.id)];
  const pairs: Pair[] = [];
  const unpaired: CaseFacts[] = [];
  const archive = baseline.observations.get(before.id);
  const sameOption = (option: string): string => renamed(match.same, option);
  const origin = remembering((option: string): string => originOf(match, option));
  candidate.observations.get(after.id)?.forEach((observation) => {
    const { item, labels } = observation;
    const old = earlier.get(item.id);
    const archived = old && archive?.get(old.id);
    const answers = archived?.answers ?? (sharesAnswers ? observation.answers : firsts?.get(item.id));
    if (!answers) {
      unpaired.push(item);
      return;
    }
    const oldLabel = old?.labels.get(before.id);
    const label = item.labels.get(after.id);
    const relabelled = isEdited && oldLabel !== undefined && !isSameLabel(mapLabel(oldLabel, sameOption), label);
    const repeats = allRepeats?.get(item.id);
    const isAsArchived = !isEdited && !repeats && archived && isSameLabel(oldLabel, label);
    pairs.push({
      item,
      labels,
      before: isAsArchived
        ? archived
        : observe(
            old ?? item,
            before,
            rightOptions(before, relabelled ? oldLabel : mapLabel(label ?? labels, origin)),
            repeats ? [...answers, ...repeats] : answers,
          ),
      after: observation,
      relabelled,
      beforeRepeated: repeats !== undefined,
    });
  });
  const isUntouched = !isEdited && hasSameCutOffs(before, after) && pairs.every(sharesItsAnswers);
  const isBeforeGone = !sharesAnswers && !allRepeats && pairs.some((pair) => pair.after.answers.length > 1);
  const isRerun = sharesAnswers && !isUntouched && !pairs.some(({ item }) => isRestated({ earlier }, item));
  return { before, after, match, isSameRequest, isUntouched, isBeforeGone, isRerun, pairs, unpaired };
}

/** What the baseline itself archived for one of the candidate's cases. */
export function archivedFor(
  { baseline, earlier }: Pairing,
  { before }: PairedQuestion,
  id: string,
): Observation | undefined {
  const old = earlier.get(id);
  return old && observationOf(baseline, before.id, old.id);
}

export function sharesItsAnswers({ before, after }: Pair): boolean {
  return before.answers === after.answers;
}

export function pairRuns(candidate: Run, baseline: Run, askedAgain?: BaselineAnswers): Pairing {
  const earlier = matchCases(candidate.cases, baseline.cases);
  const tracePairs = hasApplication({ candidate, baseline }) ? tracePairsOf(candidate, baseline, earlier) : new Map();
  const runs: PairedRuns = { candidate, baseline, earlier, tracePairs };
  const matches = matchQuestions(candidate.questions, baseline.questions);
  return {
    ...runs,
    restated: candidate.cases.filter((item) => isRestated(runs, item)),
    questions: candidate.questions.flatMap((after) => {
      const before = matches.get(after.id);
      if (!before) return [];
      return hasApplication(runs)
        ? pairTraced(runs, before, after, () => matchOptionsOn(candidate.cases, earlier, before, after))
        : pairQuestion(runs, before, after, askedAgain);
    }),
    gone: baseline.questions.filter((old) => ![...matches.values()].includes(old)),
    added: candidate.questions.filter(({ id }) => !matches.has(id)),
  };
}

export function hasApplication({ candidate, baseline }: Pick<Pairing, 'candidate' | 'baseline'>): boolean {
  return candidate.traces !== undefined || baseline.traces !== undefined;
}

/** Whether the baseline has this case with another state. */
export function isRestated({ earlier }: Pick<Pairing, 'earlier'>, { id, digest }: CaseFacts): boolean {
  return (earlier.get(id)?.digest ?? digest) !== digest;
}

/** Whether anything but chance could make this question's decisions differ from the baseline's. */
export function mayAnswerOtherwise(
  { candidate, restated }: Pairing,
  { before, after, isSameRequest }: PairedQuestion,
): boolean {
  return !isSameRequest || !isVersion(candidate.model) || restated.length > 0 || !hasSameCutOffs(before, after);
}

/** Whether the baseline's questions can be put to the candidate's cases, if the service still serves its model. */
export function canAskBaseline({ candidate, baseline, earlier, restated }: Pairing): boolean {
  // When most states changed, their shape did, and the baseline never saw a new case in that shape.
  const isReshaped =
    restated.length > 0 && restated.length * 2 > candidate.cases.filter(({ id }) => earlier.has(id)).length;
  return candidate.endpoint === baseline.endpoint && isVersion(baseline.model) && !isReshaped && !baseline.traces;
}
