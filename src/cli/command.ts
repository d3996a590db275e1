import type { Command } from 'commander';
import { InputError } from '../suite/problems.ts';

export const EXIT = { done: 0, stopped: 1, badInput: 2, couldNotJudge: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface CommonFlags {
  /** The suite folder. */
  suite: string;
  json?: boolean;
}

/** What each file in commands/ exports. */
export interface CommandModule {
  run(flags: never, files: string[]): Promise<ExitCode>;
}

export interface CommandSpec {
  name: string;
  summary: string;
  examples: string[];
  /** For a command whose arguments are files; any other takes the suite folder. */
  files?: [syntax: string, description: string];
  load(): Promise<CommandModule>;
}

/** Declares a command with the flags that all share. Its code is loaded only when it runs. */
export function addCommand(program: Command, { name, summary, examples, files, load }: CommandSpec): Command {
  const command = program
    .command(name)
    .description(summary)
    .argument(...(files ?? ['[folder]', 'the suite folder (default: the current folder)']))
    .allowExcessArguments(files !== undefined)
    .option('--suite <folder>', 'the suite folder')
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      `\nExample${examples.length > 1 ? 's' : ''}:\n${examples.map((line) => `  ${line}`).join('\n')}`,
    );
  return command.action(async () => {
    const flags = command.opts<Partial<CommonFlags>>();
    const folder = files ? undefined : command.args[0];
    if (folder !== undefined && flags.suite !== undefined && folder !== flags.suite) {
      throw new InputError({
        cause: 'The suite folder is given twice.',
        fix: 'Use the argument or --suite, not both.',
      });
    }
    if (files && !files[0].includes('...') && command.args.length > 1) {
      throw new InputError({ cause: `${name} takes one file.`, fix: 'The suite folder goes after --suite.' });
    }
    const { run } = await load();
    process.exitCode = await run({ ...flags, suite: folder ?? flags.suite ?? '.' } as never, command.args);
  });
}
