import { type LintOptions, lint } from '../commands/lint.ts';
import { renderLint } from '../render/lint.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import type { Terminal } from './terminal.ts';

export async function run(flags: CommonFlags & LintOptions, terminal: Terminal): Promise<ExitCode> {
  const report = await lint(await terminal.loadSuite(), flags);
  terminal.print(report, renderLint);
  return report.errors > 0 ? EXIT.stopped : EXIT.done;
}
