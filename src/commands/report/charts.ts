import { casesOf, type Dated, milestonesOf, trendOf } from '../../analysis/history.ts';
import { costCurve } from '../../analysis/thresholds.ts';
import { confusionChange } from '../../metrics/confusion.ts';
import { scoreRun } from '../../metrics/scored.ts';
import type { Run } from '../../model/run.ts';
import { newestFirst } from '../../suite/baselines.ts';
import type { Trial } from '../judge/judge-suite.ts';
import type { Report } from './types.ts';

function* runsOf({ suite, today, releases }: Trial): Generator<Run & Dated> {
  yield { ...today.run, release: 'today', parents: [], date: new Date().toISOString() };
  yield* newestFirst(suite.dir, releases);
}

/** Adds what only charts show, and what takes every baseline to compute. */
export function withCharts(report: Report, trial: Trial): Report {
  const { run } = trial.today;
  const milestones = milestonesOf(run, runsOf(trial));
  const questions = run.questions.map((question, position) => {
    const { type, rules, id } = question;
    const scored = scoreRun(run, position);
    const hasCosts =
      type === 'noul'
        ? Object.keys(rules.costs).length > 0 || rules.threshold !== 0.5
        : rules.escalationCost !== undefined;
    const curve = hasCosts && scored.length > 0 ? { costCurve: costCurve(question, scored) } : {};
    const { paired } = report.questions[id]!;
    const change = paired ? { confusionChange: confusionChange(paired.before.confusion, paired.after.confusion) } : {};
    return [
      id,
      {
        ...report.questions[id]!,
        ...change,
        ...curve,
        trend: trendOf(run, milestones, position, casesOf(run, position)),
      },
    ];
  });
  return { ...report, questions: Object.fromEntries(questions) };
}
