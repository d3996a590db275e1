import { join } from 'node:path';
import type { Asker, AskOptions } from '../../answers/asker.ts';
import { gapsOf, type Unanswered } from '../../answers/gaps.ts';
import { askToday, type Today } from '../../answers/today.ts';
import { type Comparison, comparePairing, differencesOf, isSameVersion } from '../../gate/compare.ts';
import { pairRuns } from '../../gate/pairing.ts';
import { type Judgement, judge } from '../../gate/verdict.ts';
import { confidenceOf } from '../../model/decision.ts';
import { VERDICTS } from '../../model/reason.ts';
import type { Baseline, Release } from '../../model/release.ts';
import { latestOf, listReleases, openBaseline } from '../../suite/baselines.ts';
import { CASES_FILE, INBOX_FILE, readTextIfAny } from '../../suite/files.ts';
import { InputError } from '../../suite/problems.ts';
import { loadSuite, type Suite } from '../../suite/suite.ts';
import type { Target } from './against.ts';
import { pairAndSettle } from './settle.ts';

export interface TrialOptions extends AskOptions {
  /** A file of answers recorded elsewhere, judged with no network. */
  answers?: string;
  /** A release or a git ref to compare with, in place of the latest baseline. */
  against?: string;
}

export interface Ruling extends Judgement {
  baseline: Baseline | undefined;
  comparison: Comparison | undefined;
}

/** Today's answers, and what the gate makes of them. */
export interface Trial {
  suite: Suite;
  today: Today;
  releases: Release[];
  /** One per baseline, the worst first; one with no baseline if there is none. */
  rulings: Ruling[];
  /** The latest release, if today's suite is that very version. */
  archivedAs: Baseline | undefined;
  /** What `against` names. */
  target: Target | undefined;
}

export async function openSuite(suite: Suite | string): Promise<Suite> {
  const opened = typeof suite === 'string' ? await loadSuite(suite) : suite;
  if (opened.cases.some(({ skip, labels }) => !skip && labels.some((label) => label !== undefined))) return opened;
  const fix = readTextIfAny(join(opened.dir, INBOX_FILE)).trim()
    ? 'Cases wait in inbox.jsonl: label them with `jevreg label`.'
    : 'Add some with `jevreg sample` and `jevreg label`, `jevreg import` or `jevreg add`.';
  throw new InputError({ file: join(opened.dir, CASES_FILE), cause: 'There is no labelled case to judge.', fix });
}

function missingConfidence({ run }: Today): Unanswered[] {
  return run.questions.flatMap(({ id, rules }, position) => {
    if (rules.minConfidence === undefined) return [];
    const failure = {
      cause: `The service gave no confidence for ${id}, and minConfidence needs it.`,
      fix: 'Remove minConfidence, or use a route that keeps it.',
    };
    const lacking = run.cases.filter(
      ({ answers }) => answers[position] && confidenceOf(answers[position][0]!) === undefined,
    );
    return lacking.map((item) => ({ id: item.id, failure }));
  });
}

export async function answerToday(
  asker: Asker,
  { answers }: TrialOptions,
  baselines: readonly Baseline[],
): Promise<Today> {
  const today =
    answers === undefined
      ? await askToday(asker, baselines)
      : (await import('../../answers/recorded-today.ts')).recordedToday(asker.suite, asker.service, answers);
  today.gaps.push(...gapsOf(missingConfidence(today), 'usable answer'));
  return today;
}

export async function runTrial(asker: Asker, options: TrialOptions, isRelease = false): Promise<Trial> {
  const { suite } = asker;
  if (options.answers !== undefined && (options.model !== undefined || options.fresh)) {
    throw new InputError({
      cause: `--answers asks nothing, so --${options.fresh ? 'fresh' : 'model'} has no effect.`,
      fix: 'Use one of them.',
    });
  }
  const releases = listReleases(suite.dir);
  const latest = latestOf(releases).map(({ release }) => openBaseline(suite.dir, release));
  const target =
    options.against === undefined
      ? undefined
      : (await import('./against.ts')).findTarget(suite.dir, options.against, releases);
  const baselines = target?.baselines ?? latest;
  const today = await answerToday(asker, options, baselines === latest ? latest : [...baselines, ...latest]);
  const { run } = today;
  const pairings = today.recorded
    ? baselines.map((baseline) => pairRuns(run, baseline))
    : await pairAndSettle(asker, today, baselines, isRelease);
  if (asker.hasUnsaved)
    today.notices.push(
      'Answers could not be saved in .jevreg (a full or read-only disk?), so the next run asks again.',
    );
  const comparisons = pairings.length > 0 ? pairings.map(comparePairing) : [undefined];
  const rulings = comparisons
    .map((comparison, at): Ruling => ({ baseline: baselines[at], comparison, ...judge(run, comparison, today) }))
    .sort(
      (a, b) =>
        VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) ||
        b.comparison!.costChange - a.comparison!.costChange,
    );
  const isArchived =
    latest.length === 1 &&
    today.gaps.length === 0 &&
    isSameVersion(baselines === latest ? comparisons[0]! : differencesOf(pairRuns(run, latest[0]!)));
  return { suite, today, releases, rulings, archivedAs: isArchived ? latest[0] : undefined, target };
}
