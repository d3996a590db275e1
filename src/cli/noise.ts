import { type NoiseOptions, noise } from '../commands/noise.ts';
import { noiseLines } from '../render/terminal/noise.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import type { Terminal } from './terminal.ts';

export async function run(flags: CommonFlags & NoiseOptions, terminal: Terminal): Promise<ExitCode> {
  const suite = await terminal.loadSuite();
  const measured = await terminal.withProgress((onProgress) => noise(suite, { ...flags, onProgress }));
  terminal.print(measured, (result, screen) => noiseLines(result, screen, flags.verbose ?? false));
  return measured.gate ? EXIT.done : EXIT.couldNotJudge;
}
