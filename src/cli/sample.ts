import { type SampleOptions, sample } from '../commands/sample.ts';
import { renderSample } from '../render/sample.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import { logsOrInput, withLineCount } from './log-input.ts';
import type { Terminal } from './terminal.ts';

export async function run(
  flags: CommonFlags & Omit<SampleOptions, 'logs'>,
  terminal: Terminal,
  files: string[],
): Promise<ExitCode> {
  const logs = logsOrInput(files);
  const suite = await terminal.loadDefinition();
  const result = await withLineCount(terminal, (onProgress) => sample(suite, { ...flags, logs, onProgress }));
  terminal.print(result, (_, screen) => renderSample(result, screen, flags.suite));
  return EXIT.done;
}
