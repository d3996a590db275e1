import { type NoiseOptions, noise } from '../../commands/noise.ts';
import { noiseLines } from '../../render/terminal/noise.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';

export async function run(flags: CommonFlags & NoiseOptions & { verbose?: boolean }): Promise<ExitCode> {
  const measured = await withProgress((onProgress) => noise(flags.suite, { ...flags, onProgress }));
  print(flags, measured, (result, screen) => noiseLines(result, screen, flags.verbose ?? false));
  return measured.gate ? EXIT.done : EXIT.couldNotJudge;
}
