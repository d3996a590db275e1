import { type LintOptions, lint } from '../../commands/lint.ts';
import { renderLint } from '../../render/lint.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';

export async function run(flags: CommonFlags & LintOptions): Promise<ExitCode> {
  const report = await lint(flags.suite, flags);
  print(flags, report, renderLint);
  return report.errors > 0 ? EXIT.stopped : EXIT.done;
}
