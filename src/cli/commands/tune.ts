import { type TuneOptions, tune } from '../../loop/tune.ts';
import { tuneLines } from '../../report/terminal/tune.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';

export async function run(flags: CommonFlags & TuneOptions): Promise<ExitCode> {
  const tuning = await withProgress((onProgress) => tune(flags.suite, { ...flags, onProgress }));
  const given = { '--question': flags.question, '--escalation-cost': flags.escalationCost, '--answers': flags.answers };
  const again = Object.entries(given).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]));
  print(flags, tuning, (result, screen) => tuneLines(result, screen, flags.suite, again));
  return tuning.missing.length > 0 ? EXIT.couldNotJudge : EXIT.done;
}
