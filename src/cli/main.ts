#!/usr/bin/env node
import { CommanderError } from 'commander';
import { EXIT } from './command.ts';
import { asInputError, bugMessage } from './failure.ts';
import { createProgram } from './program.ts';

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  const known = asInputError(error);
  process.stderr.write(`${known?.message ?? bugMessage(error)}\n`);
  return known ? EXIT.badInput : EXIT.couldNotJudge;
}

// Until a command says otherwise, so that nothing which ends the process early can pass for green.
process.exitCode = EXIT.couldNotJudge;
// A reader that leaves early, such as `head`, must not change the exit code.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

async function main(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (error) {
    process.exitCode = report(error);
    const [name, ...args] = process.argv.slice(2);
    if (name === 'check' && process.exitCode !== EXIT.done)
      await (await import('./check-failure.ts')).reportFailedCheck(args, error);
  }
  // A production module that the settings import may hold a timer or a connection open.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()));
}

main();
