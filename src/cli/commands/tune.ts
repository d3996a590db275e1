import { type TuneOptions, tune } from '../../commands/tune.ts';
import { tuneLines } from '../../render/terminal/tune.ts';
import { isModule } from '../../suite/document.ts';
import { shownPath } from '../../suite/problems.ts';
import { findFile } from '../../suite/suite.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';

export async function run(flags: CommonFlags & TuneOptions): Promise<ExitCode> {
  const tuning = await withProgress((onProgress) => tune(flags.suite, { ...flags, onProgress }));
  const given = { '--question': flags.question, '--escalation-cost': flags.escalationCost, '--answers': flags.answers };
  const again = Object.entries(given).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]));
  const settings = findFile(flags.suite, 'jevreg');
  const code = settings !== undefined && isModule(settings) ? shownPath(settings) : undefined;
  print(flags, tuning, (result, screen) => tuneLines(result, screen, flags.suite, again, code));
  return tuning.missing.length > 0 ? EXIT.couldNotJudge : EXIT.done;
}
