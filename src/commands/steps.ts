import { withAsker } from '../answers/asker.ts';
import type { Today } from '../answers/today.ts';
import { comparePairing } from '../gate/compare.ts';
import { pairRuns } from '../gate/pairing.ts';
import { judge } from '../gate/verdict.ts';
import { type Reading, readingOf } from '../metrics/reading.ts';
import { scoreRun } from '../metrics/scored.ts';
import type { Reason } from '../model/reason.ts';
import type { Usage } from '../service/client.ts';
import { latestBaselines } from '../suite/baselines.ts';
import { InputError } from '../suite/problems.ts';
import type { Suite } from '../suite/suite.ts';
import { answerToday, openSuite, type TrialOptions } from './judge/judge-suite.ts';
import { buildReport } from './report/build.ts';
import type { Report } from './report/types.ts';

// `check` in three steps, for comparing two versions with each other and not with a baseline.

export type EvaluateOptions = Omit<TrialOptions, 'against'>;

/** A suite's answers, read by question. */
export interface Evaluation extends Usage {
  model: string | null;
  /** Why answers are missing; empty when the evaluation is whole. */
  missing: Reason[];
  questions: Record<string, Reading>;
}

/** What differs between two evaluations, before any verdict. */
export type Difference = Omit<Report, 'verdict' | 'summary' | 'reasons'>;

const evaluated = new WeakMap<Evaluation, { suite: Suite; today: Today; options: EvaluateOptions }>();
const reports = new WeakMap<Difference, Report>();

function behind<Key extends object, Value>(known: WeakMap<Key, Value>, key: Key, maker: string): Value {
  if (known.has(key)) return known.get(key)!;
  throw new InputError({
    cause: `This is not what ${maker}() returned.`,
    fix: 'Pass its result as it is, and not a copy.',
  });
}

export async function evaluate(given: Suite | string = '.', options: EvaluateOptions = {}): Promise<Evaluation> {
  const suite = await openSuite(given);
  return withAsker(suite, options, 'experiment', async (asker) => {
    const today = await answerToday(asker, options, latestBaselines(suite.dir));
    const { run, gaps } = today;
    const readings = run.questions.map((question, position) => [
      question.id,
      readingOf(question, scoreRun(run, position)),
    ]);
    const evaluation = { model: run.model, ...asker.usage, missing: gaps, questions: Object.fromEntries(readings) };
    evaluated.set(evaluation, { suite, today, options });
    return evaluation;
  });
}

/** Pairs the two case by case. Nothing is asked again, so changes are judged on one answer a side. */
export function compare(before: Evaluation, after: Evaluation): Difference {
  const earlier = behind(evaluated, before, 'evaluate').today;
  const { suite, today, options } = behind(evaluated, after, 'evaluate');
  const comparison = comparePairing(pairRuns(today.run, earlier.run));
  const judgement = judge(today.run, comparison, { ...today, gaps: [...earlier.gaps, ...today.gaps] });
  const trial = {
    suite,
    today,
    releases: [],
    rulings: [{ ...judgement, comparison, baseline: undefined }],
    archivedAs: undefined,
    target: undefined,
  };
  const { requests, inputTokens, dollars } = after;
  const report = buildReport(trial, { requests, inputTokens, dollars }, options);
  const { verdict: _verdict, summary: _summary, reasons: _reasons, ...difference } = report;
  reports.set(difference, report);
  return difference;
}

/** The verdict on a difference, as a whole report. */
export function gate(difference: Difference): Report {
  return behind(reports, difference, 'compare');
}
