import { type Command, Option } from 'commander';
import { nonBlank, wholeNumber } from './arguments.ts';
import { addCommand } from './command.ts';

const answers = (): Option =>
  new Option('--answers <file>', 'judge answers recorded elsewhere, with no network').argParser(nonBlank);
const model = (): Option =>
  new Option('--model <name>', "try this model in place of the settings'").argParser(nonBlank);
const against = (): Option =>
  new Option('--against <release>', 'compare with this release or git ref, not the latest baseline').argParser(
    nonBlank,
  );
const concurrency = (): Option => new Option('--concurrency <n>', 'requests at once').argParser(wholeNumber(1, 1024));
const fresh = (): Option => new Option('--fresh', 'reuse no stored answer');
const offline = (): Option => new Option('--offline', 'use stored answers only');

export function addJudgingCommands(program: Command): void {
  addCommand(program, {
    name: 'check',
    summary: 'evaluate the suite, compare it with the latest baseline and give a verdict',
    examples: ['jevreg check', 'jevreg check evals --model jev-preview --html report.html'],
    load: () => import('./commands/check.ts'),
  })
    .addOption(answers())
    .addOption(model())
    .addOption(against())
    .addOption(concurrency())
    .addOption(fresh())
    .addOption(offline())
    .option('--require-accepted', 'exit 1 unless this very version is archived')
    .option('--html <file>', 'write the report as one page that works offline', nonBlank)
    .option('--verbose', 'show every case, edit and table');

  addCommand(program, {
    name: 'accept',
    summary: 'archive the suite as the new baseline, with a changelog entry',
    examples: ['jevreg accept', "jevreg accept --reason 'Fewer false alarms are worth two missed refunds'"],
    load: () => import('./commands/accept.ts'),
  })
    .option('--reason <text>', 'why this is released; needed for anything but green')
    .option('--force', 'archive a red run; needs --reason')
    .addOption(answers())
    .addOption(concurrency())
    .addOption(fresh());
}
