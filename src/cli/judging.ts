import { amount, nonBlank, wholeNumber } from './arguments.ts';
import type { CommandSpec, FlagSpec } from './command.ts';

const ANSWERS: FlagSpec = ['--answers <file>', 'help.answers', { read: nonBlank }];
const MODEL: FlagSpec = ['--model <name>', 'help.model', { read: nonBlank }];
const AGAINST: FlagSpec = ['--against <release>', 'help.against', { read: nonBlank }];
const CONCURRENCY: FlagSpec = ['--concurrency <n>', 'help.concurrency', { read: wholeNumber(1, 1024) }];
const FRESH: FlagSpec = ['--fresh', 'help.fresh'];
const OFFLINE: FlagSpec = ['--offline', 'help.offline'];

/** The commands that judge a change. */
export const JUDGING_COMMANDS: CommandSpec[] = [
  {
    name: 'check',
    summary: 'help.check',
    examples: () => [
      'jevreg check',
      'jevreg check --watch',
      'jevreg check evals --model jev-preview --html report.html',
      'jevreg check --against origin/main --allow-accepted --markdown comment.md',
    ],
    flags: [
      ANSWERS,
      MODEL,
      AGAINST,
      CONCURRENCY,
      FRESH,
      OFFLINE,
      ['--require-accepted', 'help.check.requireAccepted'],
      ['--allow-accepted', 'help.check.allowAccepted'],
      ['--watch', 'help.check.watch'],
      ['--markdown <file>', 'help.check.markdown', { read: nonBlank }],
      ['--junit <file>', 'help.check.junit', { read: nonBlank }],
      ['--html <file>', 'help.check.html', { read: nonBlank }],
      ['--verbose', 'help.check.verbose'],
    ],
    load: () => import('./commands/check.ts'),
  },
  {
    name: 'accept',
    summary: 'help.accept',
    examples: (help) => ['jevreg accept', `jevreg accept --reason '${help('help.accept.exampleReason')}'`],
    flags: [['--reason <text>', 'help.accept.reason'], ['--force', 'help.accept.force'], ANSWERS, CONCURRENCY, FRESH],
    load: () => import('./commands/accept.ts'),
  },
  {
    name: 'why',
    summary: 'help.why',
    examples: () => ['jevreg why', 'jevreg why --dry-run'],
    flags: [['--dry-run', 'help.why.dryRun'], ANSWERS, MODEL, AGAINST, CONCURRENCY, ['--verbose', 'help.why.verbose']],
    load: () => import('./commands/why.ts'),
  },
  {
    name: 'history',
    summary: 'help.history',
    examples: () => ['jevreg history', 'jevreg history --question route --class billing', 'jevreg history --show 1'],
    flags: [
      ['--question <id>', 'help.history.question'],
      ['--class <label>', 'help.history.class'],
      ['--case <id>', 'help.history.case'],
      ['--show <release>', 'help.history.show', { conflicts: ['question', 'class', 'case'] }],
      ['--verbose', 'help.history.verbose'],
    ],
    load: () => import('./commands/history.ts'),
  },
  {
    name: 'noise',
    summary: 'help.noise',
    examples: () => ['jevreg noise', 'jevreg noise --runs 3 --shuffle'],
    flags: [
      ['--runs <n>', 'help.noise.runs', { read: wholeNumber(2, 20) }],
      ['--shuffle', 'help.noise.shuffle'],
      ['--seed <n>', 'help.noise.seed', { read: wholeNumber(0, 2 ** 31 - 1) }],
      MODEL,
      CONCURRENCY,
      ['--verbose', 'help.noise.verbose'],
    ],
    load: () => import('./commands/noise.ts'),
  },
  {
    name: 'tune',
    summary: 'help.tune',
    examples: () => ['jevreg tune', 'jevreg tune --escalation-cost 0.3 --write'],
    flags: [
      ['--question <id>', 'help.tune.question'],
      ['--escalation-cost <cost>', 'help.tune.escalationCost', { read: amount }],
      ['--write', 'help.tune.write'],
      ANSWERS,
      CONCURRENCY,
      OFFLINE,
    ],
    load: () => import('./commands/tune.ts'),
  },
];
