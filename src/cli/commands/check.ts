import { check } from '../../commands/check.ts';
import type { Report } from '../../commands/report/types.ts';
import { nextCommand } from '../../render/next-command.ts';
import { checkLines } from '../../render/terminal/check.ts';
import { InputError } from '../../suite/problems.ts';
import { plain } from '../../text/strings.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';
import type { ReportFiles, ReportFlags } from '../report-files.ts';

export interface CheckFlags extends CommonFlags, ReportFlags {
  answers?: string;
  model?: string;
  against?: string;
  concurrency?: number;
  fresh?: boolean;
  offline?: boolean;
  requireAccepted?: boolean;
  allowAccepted?: boolean;
  watch?: boolean;
  verbose?: boolean;
}

const reportFiles = (): Promise<typeof import('../report-files.ts')> => import('../report-files.ts');

function exitCodeOf({ verdict, standing }: Report, { allowAccepted }: CheckFlags): ExitCode {
  if (allowAccepted ? standing!.allowed : verdict === 'green') return EXIT.done;
  const verdicts = [verdict, allowAccepted && standing!.latestVerdict];
  return verdicts.includes('incomplete') || verdicts.includes('no-baseline') ? EXIT.couldNotJudge : EXIT.stopped;
}

async function publish(flags: CheckFlags, files: ReportFiles, report: Report): Promise<ExitCode> {
  if (files.length > 0) await (await reportFiles()).writeReports(files, report);
  print(flags, report, (result, screen) => checkLines(result, screen, flags.verbose));
  const isUnarchived = flags.requireAccepted && report.accepted === null && report.verdict !== 'incomplete';
  const code = isUnarchived ? EXIT.stopped : exitCodeOf(report, flags);
  if (isUnarchived) {
    const accept = plain(nextCommand(report.run.suite, 'accept'));
    process.stderr.write(
      `This version is not archived, and --require-accepted is set. Run \`${accept}\` and commit the result.\n`,
    );
  }
  if (process.env.GITHUB_ACTIONS === 'true' && !flags.watch)
    (await import('../github.ts')).tellGithub(report, code === EXIT.done, flags.json ?? false);
  return code;
}

export async function run(flags: CheckFlags): Promise<ExitCode> {
  if (flags.allowAccepted && flags.against === undefined) {
    const cause = '--allow-accepted needs --against.';
    throw new InputError({ cause, fix: 'Name the target branch, as in --against origin/main.' });
  }
  const hasFiles = flags.html ?? flags.markdown ?? flags.junit;
  const files = hasFiles ? (await reportFiles()).claimReportFiles(flags) : [];
  const options = { ...flags, full: flags.html !== undefined || (flags.json && flags.verbose) };
  if (flags.watch) return (await import('../watch.ts')).watch(options, (report) => publish(flags, files, report));
  return publish(flags, files, await withProgress((onProgress) => check(flags.suite, { ...options, onProgress })));
}
