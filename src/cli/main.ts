#!/usr/bin/env node
import { CommanderError } from 'commander';
import { fileError } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';
import { EXIT } from './command.ts';
import { createProgram } from './program.ts';

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  const known = (error as NodeJS.ErrnoException | undefined)?.syscall ? fileError(error) : error;
  if (known instanceof InputError) {
    process.stderr.write(`${known.message}\n`);
    return EXIT.badInput;
  }
  process.stderr.write(`jevreg failed. This is a bug; please report it.\n${(error as Error)?.stack ?? error}\n`);
  return EXIT.couldNotJudge;
}

// Until a command says otherwise, so that nothing which ends the process early can pass for green.
process.exitCode = EXIT.couldNotJudge;
// A reader that leaves early, such as `head`, must not change the exit code.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

// A production module that the settings import may hold a timer or a connection open.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
