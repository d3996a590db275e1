import { casesFor, type RescoredRelease, rescoreReleases, type TrendPoint, trendOf } from '../analysis/history.ts';
import { type Followed, type Regression, regressionFinder } from '../analysis/since.ts';
import { editsOf } from '../gate/edits.ts';
import { pairRuns } from '../gate/pairing.ts';
import { type LanguageOption, sharedWords, type Words } from '../messages/say.ts';
import { readLabel } from '../model/label.ts';
import { didYouMean, message } from '../model/message.ts';
import { rightLabels } from '../model/observation.ts';
import type { QuestionType } from '../model/question.ts';
import type { Baseline, Release } from '../model/release.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { findRelease, listReleases, newestFirst, openBaseline } from '../suite/baselines.ts';
import { InputError } from '../suite/problems.ts';
import { loadSuite, type Suite } from '../suite/suite.ts';
import { getOrCreate, idsOf, shortlist } from '../text/lists.ts';
import type { WordedEdit, WordedRelease } from './report/types.ts';
import { wordEdit, wordRelease } from './report/worded.ts';

export interface HistoryOptions extends LanguageOption {
  question?: string;
  class?: string;
  case?: string;
}

/** The release since which something has been worse, and what that release was. */
export interface Since
  extends Pick<Release, 'release' | 'reason' | 'date' | 'model' | 'forced'>,
    Pick<Regression, 'best' | 'loss' | 'steps' | 'cases'> {
  question: string;
  /** Null for a whole question, whose `loss` is in cost; otherwise it is in right answers. */
  label: string | null;
  edits: WordedEdit[];
}

export interface QuestionHistory {
  id: string;
  type: QuestionType;
  /** With a class or a case: its label. The trend is then of its cases only. */
  label: string | null;
  trend: TrendPoint[];
  /** With a case: its decision at each release. */
  decisions?: (string | null)[];
}

export interface History {
  releases: WordedRelease[];
  questions: QuestionHistory[];
  /** For a question, class or case. Null if it is as good as it has ever been, or if none was named. */
  since: Since | null;
  /** Every question and class in view that is behind its best release, the furthest first. */
  drift: Since[];
}

interface Focus extends Followed {
  label: string | null;
}

function unknownName(
  what: 'question' | 'class' | 'case' | 'release',
  name: string,
  known: readonly string[],
): InputError {
  return new InputError({ cause: message('history.unknownName', { what, name }), fix: didYouMean(name, known) });
}

function classFocus(suite: Suite, question: RuledQuestion, label: string): Focus {
  return { question, label, cases: casesFor(suite, question, label), scope: 'class' };
}

function caseFocuses({ cases }: Suite, questions: readonly RuledQuestion[], id: string): Focus[] {
  const item = cases.find((each) => each.id === id);
  if (!item) throw unknownName('case', id, idsOf(cases));
  return questions.flatMap((question): Focus[] => {
    const label = rightLabels(item, question)?.[0];
    return label === undefined
      ? []
      : [{ question, label, cases: casesFor({ cases: [item] }, question), scope: 'case' }];
  });
}

function namedClass(suite: Suite, questions: readonly RuledQuestion[], name: string): Focus {
  const [focus, ...others] = questions.flatMap((question) => {
    const label = readLabel(question, name);
    return label === undefined ? [] : [classFocus(suite, question, label)];
  });
  const classes = questions.flatMap(({ options }) => options);
  if (!focus) throw unknownName('class', name, classes);
  if (others.length === 0) return focus;
  throw new InputError({
    cause: message('history.sharedClass', {
      name,
      questions: shortlist([focus, ...others].map(({ question }) => question.id)),
    }),
    fix: message('history.addQuestion', { question: focus.question.id }),
  });
}

function focusesOf(suite: Suite, options: HistoryOptions): Focus[] {
  if (options.case !== undefined && options.class !== undefined)
    throw new InputError({ cause: message('history.caseAndClass'), fix: message('history.caseOrClass') });
  const questions = suite.questions.filter(({ id }) => id === (options.question ?? id));
  if (options.question !== undefined && questions.length === 0)
    throw unknownName('question', options.question, idsOf(suite.questions));
  if (options.case !== undefined) return caseFocuses(suite, questions, options.case);
  if (options.class !== undefined) return [namedClass(suite, questions, options.class)];
  return questions.map((question) => ({
    question,
    label: null,
    cases: casesFor(suite, question),
    scope: 'question',
  }));
}

function sinceFinder(
  suite: Suite,
  releases: readonly Release[],
  rescored: readonly RescoredRelease[],
  words: Words,
): (focus: Focus) => Since[] {
  const findRegression = regressionFinder(suite, rescored);
  const known = new Map<string, WordedEdit[]>();
  const editsAt = ({ since, parent }: Regression): WordedEdit[] =>
    getOrCreate(known, `${parent} ${since}`, () =>
      editsOf(pairRuns(openBaseline(suite.dir, since), openBaseline(suite.dir, parent))).map((edit) =>
        wordEdit(edit, words),
      ),
    );
  return (focus) => {
    const regression = findRegression(focus);
    const fallen = releases.find(({ release }) => release === regression?.since);
    if (!regression || !fallen) return [];
    const { release, reason, date, model, forced } = fallen;
    const { best, loss, steps, cases } = regression;
    const about = { question: focus.question.id, label: focus.label };
    return [{ release, reason, date, model, forced, ...about, best, loss, steps, edits: editsAt(regression), cases }];
  };
}

function decisionAt({ questions }: RescoredRelease, { question, cases: [one] }: Focus, words: Words): string | null {
  const archived = questions.get(question.id);
  const decision = one && archived?.observations.get(one.item.id)?.settled.decision;
  if (decision === undefined) return null;
  return archived?.match.replacement.get(decision) ?? words('history.removedOption');
}

/** Rescores every release on the current labels. It needs no network. */
export async function history(given: Suite | string, options: HistoryOptions = {}): Promise<History> {
  const suite = typeof given === 'string' ? await loadSuite(given) : given;
  const words = sharedWords(options, suite.settings);
  const focuses = focusesOf(suite, options);
  const releases = listReleases(suite.dir);
  const rescored = rescoreReleases(suite, newestFirst(suite.dir, releases));
  const findSince = sinceFinder(suite, releases, rescored, words);

  const questions = focuses.map((focus): QuestionHistory => {
    const { question, label, cases, scope } = focus;
    const decisions = scope === 'case' && { decisions: rescored.map((release) => decisionAt(release, focus, words)) };
    return { id: question.id, type: question.type, label, trend: trendOf(question, rescored, cases), ...decisions };
  });
  const own = focuses.flatMap(findSince);
  const classes = focuses
    .filter(({ scope }) => scope === 'question')
    .flatMap(({ question }) => question.options.flatMap((label) => findSince(classFocus(suite, question, label))))
    .sort((a, b) => b.loss - a.loss);
  const isNamed = (options.question ?? options.class ?? options.case) !== undefined;
  return {
    releases: releases.map((release) => wordRelease(release, words)),
    questions,
    // A question whose cost is level can still have lost a class, and that is the harm that users come to look for.
    since: isNamed ? (own[0] ?? classes[0] ?? null) : null,
    drift: [...own, ...classes],
  };
}

/** An archived release, for a rollback. */
export function oldRelease(dir: string, name: string): Baseline {
  const releases = listReleases(dir);
  const found = findRelease(releases, name);
  if (found) return openBaseline(dir, found.release);
  if (releases.length > 0) throw unknownName('release', name, releases.map(({ release }) => release).reverse());
  throw new InputError({ file: dir, cause: message('history.noRelease'), fix: message('history.runAccept') });
}
