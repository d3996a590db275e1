import { currentCost } from '../gate/changes.ts';
import { matchByName, type OptionMatch, renamed } from '../gate/options.ts';
import { matchCases, matchOptionsOn, matchQuestions } from '../gate/pairing.ts';
import { eceOf, type Forecast } from '../metrics/calibration.ts';
import { meanOf } from '../metrics/statistics.ts';
import { hasSameProbabilities, probabilityOf } from '../model/answer.ts';
import { type CaseFacts, isAsked } from '../model/case.ts';
import { hasDeclaredValues, isSet } from '../model/label.ts';
import { classOf, isRight, type Observation, type RightLabels, rightLabels } from '../model/observation.ts';
import { ABSENT, isOutput, membersOf, UNWANTED } from '../model/output.ts';
import type { Question } from '../model/question.ts';
import type { Baseline, Release } from '../model/release.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { observationOf, observationsOf, type Run } from '../model/run.ts';
import { TYPES } from '../model/types/index.ts';
import { getOrCreate, sumOf } from '../text/lists.ts';

/** The current labels and costs, by which every release is scored again. */
export type CurrentSet = Pick<Run, 'questions' | 'cases'>;

/** A case with its current labels for one question. */
export interface LabelledCase {
  item: CaseFacts;
  labels: RightLabels;
}

/** One release's answers to one of the current questions. */
export interface ArchivedQuestion {
  question: RuledQuestion;
  /** From that release's options to the current ones. */
  match: OptionMatch;
  /** Equal for releases that sent the same request. */
  request: string;
  /** By case id. Releases share the observations that did not change, as there may be hundreds of releases. */
  observations: ReadonlyMap<string, Observation>;
  /** For an application: the cases whose change from the release before was noise, as the gate judged it then. */
  wobbled?: ReadonlySet<string>;
}

export type Dated = Pick<Release, 'release' | 'parents' | 'date' | 'model'>;

export interface RescoredRelease extends Dated {
  /** By current question id, for those that the release had. */
  questions: ReadonlyMap<string, ArchivedQuestion>;
}

export interface TrendPoint extends Omit<Dated, 'parents'> {
  /** The cases that the releases share; 0, with null figures, for a release that shares too few. */
  n: number;
  accuracy: number | null;
  ece: number | null;
  otherRate: number | null;
  cost: number | null;
}

/** An old release that would shrink the shared cases below this share is left out, and not the cases. */
const LEAST_SHARED = 0.2;

function hasSameAnswers(a: Observation, b: Observation): boolean {
  return (
    a.answers.length === b.answers.length &&
    a.answers.every(({ choice, confidence, probabilities }, at) => {
      const other = b.answers[at];
      const isAlike = other !== undefined && other.choice === choice && other.confidence === confidence;
      return isAlike && hasSameProbabilities(probabilities, other.probabilities);
    })
  );
}

function sharedWith(
  later: ArchivedQuestion | undefined,
  run: Run,
  question: RuledQuestion,
  earlier: ReadonlyMap<string, CaseFacts>,
): Map<string, Observation> {
  const decidedBy = ({ text, rules }: RuledQuestion): string => text + JSON.stringify(rules);
  const known = later && decidedBy(later.question) === decidedBy(question) ? later.observations : undefined;
  const observations = new Map<string, Observation>();
  for (const [id, old] of earlier) {
    const [own, other] = [observationOf(run, question.id, old.id), known?.get(id)];
    if (own) observations.set(id, other && hasSameAnswers(own, other) ? other : own);
  }
  return observations;
}

function wobbledIn(
  wobbles: NonNullable<Baseline['wobbles']>,
  { id }: Question,
  earlier: ReadonlyMap<string, CaseFacts>,
): Set<string> {
  const ids = new Set(wobbles.flatMap(([question, each]) => (question === id ? [each] : [])));
  return new Set([...earlier].flatMap(([now, old]) => (ids.has(old.id) ? [now] : [])));
}

/** Takes the runs newest first, one at a time, so that a question is followed back through its renamings. */
export function rescoreReleases(
  current: CurrentSet,
  newestFirst: Iterable<Run & Dated & Pick<Baseline, 'wobbles'>>,
): RescoredRelease[] {
  const lastSeen = new Map<string, ArchivedQuestion>();
  const releases: RescoredRelease[] = [];
  for (const run of newestFirst) {
    const asLastSeen = current.questions.map((question): Question => lastSeen.get(question.id)?.question ?? question);
    const [followed, direct] = [
      matchQuestions(asLastSeen, run.questions),
      matchQuestions(current.questions, run.questions),
    ];
    const earlier = matchCases(current.cases, run.cases);
    const questions = new Map<string, ArchivedQuestion>();
    for (const now of current.questions) {
      const later = lastSeen.get(now.id);
      const question = followed.get((later?.question ?? now).id) ?? direct.get(now.id);
      if (!question) continue;
      const archived = {
        question,
        match:
          run.traces && !hasDeclaredValues(now)
            ? matchByName([
                ...question.options,
                ...now.options,
                ...observationsOf(run, question.id).flatMap(({ settled: { decision } }) =>
                  isSet(now) ? [decision, ...membersOf(decision)] : decision,
                ),
                ...(isSet(now) ? [ABSENT, UNWANTED, ...casesByClass(current, now).keys()] : []),
              ])
            : matchOptionsOn(current.cases, earlier, question, now),
        request: `${run.endpoint} ${run.model} ${question.text}`,
        observations: sharedWith(later, run, question, earlier),
        wobbled: run.wobbles && wobbledIn(run.wobbles, question, earlier),
      };
      questions.set(now.id, archived);
      lastSeen.set(now.id, archived);
    }
    releases.unshift({ release: run.release, parents: run.parents, date: run.date, model: run.model, questions });
  }
  return releases;
}

/** The cases that are asked a question. */
export function casesFor({ cases }: Pick<CurrentSet, 'cases'>, question: Question): LabelledCase[] {
  return cases.flatMap((item) => {
    const labels = isAsked(item, question.id) ? rightLabels(item, question) : undefined;
    return labels ? [{ item, labels }] : [];
  });
}

/** The same by class. A case of a set is in the class of each of its members. */
export function casesByClass(current: Pick<CurrentSet, 'cases'>, question: Question): Map<string, LabelledCase[]> {
  const classes = new Map<string, LabelledCase[]>();
  for (const each of casesFor(current, question))
    for (const label of isSet(question) ? membersOf(each.labels[0]) : [classOf(each)])
      getOrCreate(classes, label, () => []).push(each);
  return classes;
}

function figuresOf(
  question: RuledQuestion,
  archived: ArchivedQuestion | undefined,
  cases: readonly LabelledCase[],
): Omit<TrendPoint, keyof Dated> {
  const { forecastOption, settings } = TYPES[question.type];
  const rescored = cases.flatMap(({ item, labels: listed }): (Forecast & { decision: string; cost: number })[] => {
    const observation = archived?.observations.get(item.id);
    if (!archived || !observation) return [];
    const { answer, decision: own } = observation.first;
    const decision = renamed(archived.match.replacement, own);
    const labels = rightLabels(item, question, [decision]) ?? listed;
    return [
      {
        decision,
        probability: probabilityOf(answer, forecastOption(own)),
        cameTrue: isRight(labels, forecastOption(decision)),
        wasRight: isRight(labels, decision),
        cost: currentCost(question, labels, observation, 'first', decision),
      },
    ];
  });
  const otherRate = meanOf(rescored, ({ decision }) => question.rules.other.includes(decision));
  return {
    n: rescored.length,
    accuracy: meanOf(rescored, ({ wasRight }) => wasRight),
    ece: isOutput(question) ? null : eceOf(rescored),
    otherRate: settings.includes('other') ? otherRate : null,
    cost: rescored.length === 0 ? null : sumOf(rescored, ({ cost }) => cost),
  };
}

/** Figures per release over those of the cases that the releases share, so that a growing set is no decline. */
export function trendOf(
  question: RuledQuestion,
  releases: readonly RescoredRelease[],
  cases: readonly LabelledCase[],
): TrendPoint[] {
  const included = new Set<RescoredRelease>();
  let shared = cases;
  let least = 0;
  for (const release of releases.toReversed()) {
    const answered = release.questions.get(question.id)?.observations;
    const left = shared.filter(({ item }) => answered?.has(item.id));
    if (left.length === 0 || left.length < least) continue;
    least ||= left.length * LEAST_SHARED;
    included.add(release);
    shared = left;
  }
  return releases.map((each) => ({
    release: each.release,
    date: each.date,
    model: each.model,
    ...figuresOf(question, each.questions.get(question.id), included.has(each) ? shared : []),
  }));
}
