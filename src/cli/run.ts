import { CommanderError } from 'commander';
import { type Message, message } from '../model/message.ts';
import { InputError } from '../suite/problems.ts';
import { UsageError } from './arguments.ts';
import { EXIT, type ExitCode } from './command.ts';
import type { Invocation } from './program.ts';
import { Terminal } from './terminal.ts';

function refuse(cause: Message, fix: Message): never {
  throw new InputError({ cause, fix });
}

/** Says why there is no result: on the terminal, and for `check` also in its report files and to CI. */
async function fail(
  error: unknown,
  command: string | undefined,
  args: string[],
  terminal: Terminal,
): Promise<ExitCode> {
  const { breakdownOf, printBreakdown } = await import('./failure.ts');
  const breakdown = breakdownOf(error);
  await terminal.findLanguage();
  printBreakdown(breakdown, terminal.words);
  if (command === 'check') {
    // The flags are read anew, since they may be what failed.
    const { values } = (await import('./usage.ts')).skim(args, ['html', 'markdown', 'junit']);
    await (await import('./report-files.ts')).writeFailure(values, breakdown.problems, terminal.sharedWords);
    if (process.env.GITHUB_ACTIONS === 'true')
      (await import('./github.ts')).tellGithubOfFailure(breakdown.problems, terminal.sharedWords);
  }
  return breakdown.kind === 'bug' ? EXIT.couldNotJudge : EXIT.badInput;
}

export async function runCommand({ spec, flags, operands }: Invocation, args: string[]): Promise<ExitCode> {
  const folder = spec.files ? undefined : operands[0];
  const allFlags = { ...flags, suite: folder ?? flags.suite ?? '.' };
  const terminal = new Terminal(allFlags);
  try {
    if (folder !== undefined && flags.suite !== undefined && folder !== flags.suite)
      refuse(message('cli.folderTwice'), message('cli.argumentOrSuite'));
    if (spec.files?.[0] === '<file>' && operands.length > 1)
      refuse(message('cli.takesOneFile', { command: spec.name }), message('cli.folderAfterSuite'));
    return await (await spec.load()).run(allFlags as never, terminal, operands as never);
  } catch (error) {
    return fail(error, spec.name, args, terminal);
  }
}

/** Answers a command line that names nothing to run: with the help that it asks for, or with what is wrong in it. */
export async function explainUsage(error: unknown, args: string[]): Promise<ExitCode> {
  const { guessFlags, parserProblem } = await import('./usage.ts');
  const { command, ...flags } = guessFlags(args);
  const terminal = new Terminal(flags);
  if (!(error instanceof CommanderError)) return fail(error, command, args, terminal);
  if (!error.code.startsWith('commander.help'))
    return fail(new UsageError(parserProblem(error)), command, args, terminal);
  await terminal.findLanguage();
  (await import('./help.ts')).printHelp(args, terminal.words);
  return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
}
