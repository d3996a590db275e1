import { type InitOptions, init } from '../../commands/init.ts';
import { renderStarted } from '../../render/init.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';

export async function run(flags: CommonFlags & InitOptions): Promise<ExitCode> {
  print(flags, await init(flags.suite, flags), renderStarted);
  return EXIT.done;
}
