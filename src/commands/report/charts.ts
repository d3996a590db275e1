import { casesFor, type Dated, rescoreReleases, trendOf } from '../../analysis/history.ts';
import { costCurve, hasOwnCosts } from '../../analysis/thresholds.ts';
import { confusionChange } from '../../metrics/confusion.ts';
import { observationsOf, type Run } from '../../model/run.ts';
import { newestFirst } from '../../suite/baselines.ts';
import { own } from '../../text/json-text.ts';
import type { JudgedSuite } from '../judge/judge-suite.ts';
import type { Report } from './types.ts';

function* runsOf({ suite, candidate, releases }: JudgedSuite): Generator<Run & Dated> {
  yield { ...candidate.run, release: 'today', parents: [], date: new Date().toISOString() };
  yield* newestFirst(suite.dir, releases);
}

/** Adds what only charts show, and what takes every baseline to compute. */
export function withCharts(report: Report, judged: JudgedSuite): Report {
  const { run } = judged.candidate;
  const releases = rescoreReleases(run, runsOf(judged));
  const questions = run.questions.map((question) => {
    const reported = own(report.questions, question.id);
    const paired = reported?.paired;
    const observations = observationsOf(run, question.id);
    const charts = {
      ...(paired && { confusionChange: confusionChange(paired.before.confusion, paired.after.confusion) }),
      ...(hasOwnCosts(question) && observations.length > 0 && { costCurve: costCurve(question, observations) }),
      trend: trendOf(question, releases, casesFor(run, question)),
    };
    return [question.id, { ...reported, ...charts }];
  });
  return { ...report, questions: Object.fromEntries(questions) };
}
