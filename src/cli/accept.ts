import { type AcceptOptions, accept } from '../commands/accept.ts';
import { acceptLines } from '../render/terminal/accept.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import type { Terminal } from './terminal.ts';

export async function run(flags: CommonFlags & AcceptOptions, terminal: Terminal): Promise<ExitCode> {
  const suite = await terminal.loadSuite();
  const acceptance = await terminal.withProgress((onProgress) => accept(suite, { ...flags, onProgress }));
  terminal.print(acceptance, acceptLines);
  if (acceptance.outcome !== 'refused') return EXIT.done;
  return acceptance.report.verdict === 'incomplete' ? EXIT.couldNotJudge : EXIT.stopped;
}
