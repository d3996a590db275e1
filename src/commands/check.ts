import { type Asker, withAsker } from '../answers/asker.ts';
import type { Suite } from '../suite/suite.ts';
import { openSuite, runTrial, type Trial, type TrialOptions } from './judge/judge-suite.ts';
import { buildReport } from './report/build.ts';
import type { Report } from './report/types.ts';

export interface CheckOptions extends TrialOptions {
  /** Also report every case, the cost curves and the figures across releases, as the HTML report needs. */
  full?: boolean;
  /** Go on from the last check, as `--watch` does: reuse its answers even if the service names no version. */
  isFollowUp?: boolean;
}

async function reportOn(trial: Trial, asker: Asker, options: CheckOptions): Promise<Report> {
  const { target, rulings } = trial;
  if (!target) return buildReport(trial, asker.usage, options);
  const isOwnLatest = target.since.length + target.missing.length + target.rewritten.length === 0;
  const [latest] =
    isOwnLatest || rulings[0]!.verdict === 'incomplete'
      ? rulings
      : (await runTrial(asker, { ...options, against: undefined })).rulings;
  const { withStanding } = await import('./report/standing.ts');
  return withStanding(buildReport(trial, asker.usage, options), target, latest!.verdict);
}

/** Evaluates a suite, compares it with the latest baseline and gives the verdict. Writes only inside `.jevreg/`. */
export async function check(suite: Suite | string = '.', options: CheckOptions = {}): Promise<Report> {
  const opened = await openSuite(suite);
  const isExperiment = options.model !== undefined || options.answers !== undefined;
  const isFollowUp = options.isFollowUp && opened.settings.reuse !== 'never';
  return withAsker(opened, options, isExperiment ? 'experiment' : isFollowUp ? 'follow-up' : 'check', async (asker) => {
    const trial = await runTrial(asker, options);
    const report = await reportOn(trial, asker, options);
    return options.full ? (await import('./report/charts.ts')).withCharts(report, trial) : report;
  });
}
