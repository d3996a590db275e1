import { Command } from 'commander';
import { version } from '../../package.json' with { type: 'json' };
import { addCommand } from './command.ts';
import { addJudgingCommands } from './judging.ts';

export function createProgram(): Command {
  const program = new Command('jevreg')
    .description('The regression test loop for software built on Jev.')
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();

  // Starting a suite
  addCommand(program, {
    name: 'init',
    summary: 'start a suite',
    examples: ['jevreg init evals --questions src/triage.ts#questions', 'jevreg init tickets --example'],
    load: () => import('./commands/init.ts'),
  })
    .option('--example', 'write a complete suite that runs with no key')
    .option('--questions <path[#export]>', "use production's own questions: JSON, YAML, TypeScript or JavaScript");

  // Judging a change
  addJudgingCommands(program);

  // Building the set from logs

  // Labelling

  // Spreadsheets and the health of the set

  return program;
}
