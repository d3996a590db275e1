import { type NoiseOptions, noise } from '../../commands/noise.ts';
import { noiseLines } from '../../render/terminal/noise.ts';
import { loadSuite } from '../../suite/suite.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { withProgress } from '../progress.ts';
import type { Terminal } from '../terminal.ts';

export async function run(
  flags: CommonFlags & NoiseOptions & { verbose?: boolean },
  terminal: Terminal,
): Promise<ExitCode> {
  const suite = await terminal.open(loadSuite);
  const measured = await withProgress(terminal, (onProgress) => noise(suite, { ...flags, onProgress }));
  terminal.print(measured, (result, screen) => noiseLines(result, screen, flags.verbose ?? false));
  return measured.gate ? EXIT.done : EXIT.couldNotJudge;
}
