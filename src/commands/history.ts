import { casesOf, type Milestone, milestonesOf, type TrendPoint, trendOf } from '../analysis/history.ts';
import { type Slide, type Subject, slideOf } from '../analysis/since.ts';
import { type Edit, editsOf } from '../gate/edits.ts';
import { pairRuns } from '../gate/pairing.ts';
import { readLabel } from '../model/label.ts';
import { didYouMean } from '../model/message.ts';
import type { Option, QuestionType } from '../model/question.ts';
import type { Baseline, Release } from '../model/release.ts';
import { findRelease, listReleases, newestFirst, openBaseline } from '../suite/baselines.ts';
import { InputError } from '../suite/problems.ts';
import { loadSuite, type Suite } from '../suite/suite.ts';
import { quote } from '../text/strings.ts';
import { some } from '../text/words.ts';

export interface HistoryOptions {
  question?: string;
  class?: string;
  case?: string;
}

/** The release since which something has been worse, and what that release was. */
export interface Since
  extends Pick<Release, 'release' | 'reason' | 'date' | 'model' | 'forced'>,
    Pick<Slide, 'best' | 'loss' | 'steps'> {
  question: string;
  /** Null for a whole question, whose `loss` is in cost; otherwise it is in right answers. */
  label: string | null;
  edits: Edit[];
  /** Ids of the cases that are worse than at the best release. */
  cases: string[];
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
  releases: Release[];
  questions: QuestionHistory[];
  /** For a question, class or case. Null if it is as good as it has ever been, or if none was named. */
  since: Since | null;
  /** Every question and class in view that is behind its best release, the furthest first. */
  drift: Since[];
}

function named(kind: string, typed: string, known: readonly string[]): never {
  throw new InputError({ cause: `${quote(typed)} names no ${kind}.`, fix: didYouMean(typed, known) });
}

interface Focus extends Subject {
  label: Option | undefined;
}

function focusesOf(suite: Suite, options: HistoryOptions): Focus[] {
  const { questions, cases } = suite;
  if (options.case !== undefined && options.class !== undefined)
    throw new InputError({ cause: 'A case has its own class.', fix: 'Use --case or --class, not both.' });
  const positions = [...questions.keys()].filter(
    (position) => (options.question ?? questions[position]!.id) === questions[position]!.id,
  );
  if (positions.length === 0)
    named(
      'question',
      options.question!,
      questions.map(({ id }) => id),
    );
  if (options.case !== undefined) {
    const at = cases.findIndex(({ id }) => id === options.case);
    if (at < 0)
      named(
        'case',
        options.case,
        cases.map(({ id }) => id),
      );
    const labelled = positions.filter((position) => cases[at]!.labels[position] !== undefined);
    return labelled.map((position) => ({
      position,
      label: cases[at]!.labels[position],
      cases: [at],
      measure: 'right',
      isOneCase: true,
    }));
  }
  if (options.class === undefined)
    return positions.map((position) => ({
      position,
      label: undefined,
      cases: casesOf(suite, position),
      measure: 'cost',
    }));
  const found = positions.flatMap((position) => {
    const label = readLabel(questions[position]!, options.class);
    return label === undefined ? [] : [classFocus(suite, position, label)];
  });
  if (found.length === 0)
    named(
      'class',
      options.class,
      positions.flatMap((position) => questions[position]!.options),
    );
  if (found.length === 1) return found;
  const owners = found.map(({ position }) => questions[position]!.id);
  throw new InputError({
    cause: `${quote(options.class)} is a class of ${some(owners)}.`,
    fix: `Add --question ${owners[0]}.`,
  });
}

function classFocus(suite: Suite, position: number, label: Option): Focus {
  return { position, label, cases: casesOf(suite, position, label), measure: 'right' };
}

function sinceFinder(
  suite: Suite,
  releases: readonly Release[],
  milestones: readonly Milestone[],
): (focus: Focus) => Since[] {
  const known = new Map<string, Edit[]>();
  function editsAt({ since, parent }: Slide): Edit[] {
    const key = `${parent} ${since}`;
    if (!known.has(key))
      known.set(key, editsOf(pairRuns(openBaseline(suite.dir, since), openBaseline(suite.dir, parent))));
    return known.get(key)!;
  }
  return (focus) => {
    const slide = slideOf(suite, milestones, focus);
    if (!slide) return [];
    const { id, options } = suite.questions[focus.position]!;
    const { release, reason, date, model, forced } = releases.find(({ release }) => release === slide.since)!;
    const { best, loss, steps } = slide;
    const cases = slide.cases.map((at) => suite.cases[at]!.id);
    return [
      {
        release,
        reason,
        date,
        model,
        forced,
        question: id,
        label: options[focus.label ?? -1] ?? null,
        best,
        loss,
        steps,
        edits: editsAt(slide),
        cases,
      },
    ];
  };
}

/** Rescores every release on today's labels. It needs no network. */
export async function history(dir: string, options: HistoryOptions = {}): Promise<History> {
  const suite = await loadSuite(dir);
  const focuses = focusesOf(suite, options);
  const releases = listReleases(suite.dir);
  const milestones = milestonesOf(suite, newestFirst(suite.dir, releases));
  const findSince = sinceFinder(suite, releases, milestones);
  const questions = focuses.map(({ position, label, cases }): QuestionHistory => {
    const { id, type, options: labels } = suite.questions[position]!;
    const decisions = milestones.map(({ questions: { [position]: rescored } }) =>
      rescored?.isAnswered[cases[0]!] ? (labels[rescored.settled[cases[0]!]!] ?? '(a removed option)') : null,
    );
    return {
      id,
      type,
      label: labels[label ?? -1] ?? null,
      trend: trendOf(suite, milestones, position, cases),
      ...(options.case === undefined ? {} : { decisions }),
    };
  });
  const own = focuses.flatMap(findSince);
  const classes = focuses
    .filter(({ label }) => label === undefined)
    .flatMap(({ position }) =>
      suite.questions[position]!.options.flatMap((_, label) => findSince(classFocus(suite, position, label))),
    )
    .sort((a, b) => b.loss - a.loss);
  const isNamed = (options.question ?? options.class ?? options.case) !== undefined;
  // A question whose cost is level can still have lost a class, and that is the harm that users come to look for.
  return { releases, questions, since: isNamed ? (own[0] ?? classes[0] ?? null) : null, drift: [...own, ...classes] };
}

/** An archived release, for a rollback. */
export function oldRelease(dir: string, name: string): Baseline {
  const releases = listReleases(dir);
  const found = findRelease(releases, name);
  if (!found && releases.length === 0)
    throw new InputError({ file: dir, cause: 'This suite has no release yet.', fix: 'Run `jevreg accept`.' });
  return openBaseline(dir, found?.release ?? named('release', name, releases.map(({ release }) => release).reverse()));
}
