import { type WhyOptions, why } from '../../commands/why.ts';
import { whyLines } from '../../render/terminal/why.ts';
import { count } from '../../text/words.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';
import { withProgress } from '../progress.ts';

const announce: WhyOptions['onPlan'] = ({ requests, cases, edits }) => {
  const line = `Trying ${count(edits, 'edit')} on ${count(cases, 'changed case')} takes ${count(requests, 'request')}.`;
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${line}\n`);
};

export async function run(flags: CommonFlags & WhyOptions & { verbose?: boolean }): Promise<ExitCode> {
  const explanation = await withProgress((onProgress) => why(flags.suite, { ...flags, onProgress, onPlan: announce }));
  print(flags, explanation, (result, screen) => whyLines(result, screen, flags.verbose ?? false));
  const { report, missing } = explanation;
  return report.baseline === null || report.verdict === 'incomplete' || missing.length > 0
    ? EXIT.couldNotJudge
    : EXIT.done;
}
