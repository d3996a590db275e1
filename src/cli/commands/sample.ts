import { type SampleOptions, sample } from '../../commands/sample.ts';
import { renderSample } from '../../render/sample.ts';
import { InputError } from '../../suite/problems.ts';
import { count } from '../../text/words.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';

export async function run(flags: CommonFlags & Omit<SampleOptions, 'logs'>, files: string[]): Promise<ExitCode> {
  if (files.length === 0 && process.stdin.isTTY) {
    throw new InputError({ cause: 'No log is named.', fix: 'Name one or more files, or pipe a log in.' });
  }
  const show = (text: string): void => void (process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
  const result = await sample(flags.suite, {
    ...flags,
    logs: files.length > 0 ? files : ['-'],
    onProgress: (lines) => show(`Read ${count(lines, 'line')}`),
  }).finally(() => show(''));
  print(flags, result, (_, screen) => renderSample(result, screen, flags.suite));
  return EXIT.done;
}
