import type { Suite } from '../suite/suite.ts';
import { withAsker } from './ask/asker.ts';
import { buildReport } from './report/build.ts';
import type { Report } from './report/types.ts';
import { openSuite, runTrial, type TrialOptions } from './trial.ts';

export interface CheckOptions extends TrialOptions {
  /** Also report every case, the cost curves and the figures across releases, as the HTML report needs. */
  full?: boolean;
}

/** Evaluates a suite, compares it with the latest baseline and gives the verdict. Writes only inside `.jevreg/`. */
export async function check(suite: Suite | string = '.', options: CheckOptions = {}): Promise<Report> {
  const purpose = options.model === undefined && options.answers === undefined ? 'check' : 'experiment';
  return withAsker(await openSuite(suite), options, purpose, async (asker) => {
    const trial = await runTrial(asker, options);
    const report = buildReport(trial, asker.usage, options);
    return options.full ? (await import('./report/charts.ts')).withCharts(report, trial) : report;
  });
}
