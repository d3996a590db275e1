import { type SampleOptions, sample } from '../../commands/sample.ts';
import { message } from '../../model/message.ts';
import { renderSample } from '../../render/sample.ts';
import { InputError } from '../../suite/problems.ts';
import { loadDefinition } from '../../suite/suite.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import type { Terminal } from '../terminal.ts';

export async function run(
  flags: CommonFlags & Omit<SampleOptions, 'logs'>,
  terminal: Terminal,
  files: string[],
): Promise<ExitCode> {
  if (files.length === 0 && process.stdin.isTTY) {
    throw new InputError({ cause: message('cli.noLog'), fix: message('cli.nameOrPipeLog') });
  }
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
  const result = await sample(await terminal.open(loadDefinition), {
    ...flags,
    logs: files.length > 0 ? files : ['-'],
    onProgress: (lines) => show(terminal.words('progress.linesRead', { lines })),
  }).finally(() => show(''));
  terminal.print(result, (_, screen) => renderSample(result, screen, flags.suite));
  return EXIT.done;
}
