import { type AcceptOptions, accept } from '../../commands/accept.ts';
import { acceptLines } from '../../render/terminal/accept.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';

export async function run(flags: CommonFlags & AcceptOptions): Promise<ExitCode> {
  const acceptance = await withProgress((onProgress) => accept(flags.suite, { ...flags, onProgress }));
  print(flags, acceptance, acceptLines);
  if (acceptance.outcome !== 'refused') return EXIT.done;
  return acceptance.report.verdict === 'incomplete' ? EXIT.couldNotJudge : EXIT.stopped;
}
