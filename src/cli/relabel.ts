import { type RelabelOptions, relabel } from '../commands/relabel.ts';
import { renderRelabelled } from '../render/relabel.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import type { Terminal } from './terminal.ts';

export async function run(flags: CommonFlags & RelabelOptions, terminal: Terminal): Promise<ExitCode> {
  const done = await relabel(await terminal.loadDefinition(), flags);
  terminal.print(done, (_, screen) => renderRelabelled(done, screen, flags.suite));
  return done.failures.length > 0 ? EXIT.couldNotJudge : EXIT.done;
}
