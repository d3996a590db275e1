import { Command } from 'commander';
import { version } from '../../package.json' with { type: 'json' };

export function createProgram(): Command {
  const program = new Command('jevreg')
    .description('The regression test loop for software built on Jev.')
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  // Starting a suite

  // Judging a change

  // Building the set from logs

  // Labelling

  // Spreadsheets and the health of the set

  return program;
}
