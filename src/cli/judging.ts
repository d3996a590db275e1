import { type Command, Option } from 'commander';
import { amount, nonBlank, wholeNumber } from './arguments.ts';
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
    examples: [
      'jevreg check',
      'jevreg check --watch',
      'jevreg check evals --model jev-preview --html report.html',
      'jevreg check --against origin/main --allow-accepted --markdown comment.md',
    ],
    load: () => import('./commands/check.ts'),
  })
    .addOption(answers())
    .addOption(model())
    .addOption(against())
    .addOption(concurrency())
    .addOption(fresh())
    .addOption(offline())
    .option('--require-accepted', 'exit 1 unless this very version is archived')
    .option('--allow-accepted', 'with --against: exit 0 if the difference was accepted since, with a reason')
    .option('--watch', 'check again whenever a file of the suite is saved')
    .option('--markdown <file>', 'write the report as a pull request comment', nonBlank)
    .option('--junit <file>', 'write the report as JUnit XML', nonBlank)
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

  addCommand(program, {
    name: 'why',
    summary: 'find which of several edits broke which cases',
    examples: ['jevreg why', 'jevreg why --dry-run'],
    load: () => import('./commands/why.ts'),
  })
    .option('--dry-run', 'count the requests that it would take, and stop')
    .addOption(answers())
    .addOption(model())
    .addOption(against())
    .addOption(concurrency())
    .option('--verbose', 'show every case');

  addCommand(program, {
    name: 'history',
    summary: 'show the figures per release, and since which release something has been worse',
    examples: ['jevreg history', 'jevreg history --question route --class billing', 'jevreg history --show 1'],
    load: () => import('./commands/history.ts'),
  })
    .option('--question <id>', 'follow one question')
    .option('--class <label>', 'follow one class')
    .option('--case <id>', 'follow one case')
    .addOption(
      new Option('--show <release>', "print that release's questions, for a rollback").conflicts([
        'question',
        'class',
        'case',
      ]),
    )
    .option('--verbose', 'show every release');

  addCommand(program, {
    name: 'noise',
    summary: "measure this suite's own run-to-run noise",
    examples: ['jevreg noise', 'jevreg noise --runs 3 --shuffle'],
    load: () => import('./commands/noise.ts'),
  })
    .option('--runs <n>', 'how often to ask the suite (default: 5)', wholeNumber(2, 20))
    .option('--shuffle', 'also measure how much each Choice depends on the order of its options')
    .option('--seed <n>', 'for the orders that --shuffle tries (default: 1)', wholeNumber(0, 2 ** 31 - 1))
    .addOption(model())
    .addOption(concurrency())
    .option('--verbose', 'show every unstable case');

  addCommand(program, {
    name: 'tune',
    summary: 'find the thresholds with the lowest cost',
    examples: ['jevreg tune', 'jevreg tune --escalation-cost 0.3 --write'],
    load: () => import('./commands/tune.ts'),
  })
    .option('--question <id>', 'tune only this question')
    .option(
      '--escalation-cost <cost>',
      'what it costs when a person takes a case, where the settings do not say',
      amount,
    )
    .option('--write', 'put the recommended values into the settings')
    .addOption(answers())
    .addOption(concurrency())
    .addOption(offline());
}
