import { type InitOptions, init, openTarget } from '../../commands/init.ts';
import { renderStarted } from '../../render/init.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import type { Terminal } from '../terminal.ts';

export async function run(flags: CommonFlags & InitOptions, terminal: Terminal): Promise<ExitCode> {
  const target = await openTarget(flags.suite);
  terminal.settings = { language: target.language };
  terminal.print(await init(target, { ...flags, lang: terminal.words.language }), renderStarted);
  return EXIT.done;
}
