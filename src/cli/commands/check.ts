import { check } from '../../loop/check.ts';
import type { Report } from '../../loop/report/types.ts';
import { nextCommand } from '../../report/next-command.ts';
import { checkLines } from '../../report/terminal/check.ts';
import { plain } from '../../text/words.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import { claimReportFiles, type ReportFlags, writeReports } from '../report-files.ts';

export interface CheckFlags extends CommonFlags, ReportFlags {
  answers?: string;
  model?: string;
  against?: string;
  concurrency?: number;
  fresh?: boolean;
  offline?: boolean;
  requireAccepted?: boolean;
  verbose?: boolean;
}

function exitCodeOf({ verdict }: Report): ExitCode {
  if (verdict === 'green') return EXIT.done;
  return verdict === 'incomplete' || verdict === 'no-baseline' ? EXIT.couldNotJudge : EXIT.stopped;
}

export async function run(flags: CheckFlags): Promise<ExitCode> {
  const files = claimReportFiles(flags);
  const full = flags.html !== undefined || (flags.json && flags.verbose);
  const report = await withProgress((onProgress) => check(flags.suite, { ...flags, full, onProgress }));
  await writeReports(files, report);
  print(flags, report, (result, screen) => checkLines(result, screen, flags.verbose));
  if (!flags.requireAccepted || report.accepted !== null || report.verdict === 'incomplete') return exitCodeOf(report);
  const accept = plain(nextCommand(report.run.suite, 'accept'));
  process.stderr.write(
    `This version is not archived, and --require-accepted is set. Run \`${accept}\` and commit the result.\n`,
  );
  return EXIT.stopped;
}
