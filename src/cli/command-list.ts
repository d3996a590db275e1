import { wholeNumber } from './arguments.ts';
import type { CommandSpec, FlagSpec } from './command.ts';
import { JUDGING_COMMANDS } from './judging.ts';

const LOG_FLAGS: FlagSpec[] = [
  ['--actual <file>', 'help.actual', { isRepeated: true }],
  ['--map <field=path>', 'help.logMap', { isRepeated: true }],
  ['--actual-is-label', 'help.actualIsLabel'],
  ['--no-mask', 'help.noMask'],
];

/** In the order of `--help`. */
export const COMMANDS: CommandSpec[] = [
  {
    name: 'init',
    summary: 'help.init',
    examples: () => ['jevreg init evals --questions src/triage.ts#questions', 'jevreg init tickets --example'],
    flags: [
      ['--example', 'help.init.example'],
      ['--questions <path[#export]>', 'help.init.questions'],
    ],
    load: () => import('./commands/init.ts'),
  },
  ...JUDGING_COMMANDS,
  {
    name: 'sample',
    summary: 'help.sample',
    examples: () => [
      'jevreg sample logs/*.jsonl.gz --suite evals',
      'jevreg sample calls.csv --map state=message --map actual.route=team',
    ],
    files: ['[log...]', 'help.sample.logs'],
    flags: [
      ['--size <n>', 'help.sample.size', { read: wholeNumber(1, 100_000) }],
      ['--seed <n>', 'help.sample.seed', { read: wholeNumber(0, 2 ** 32 - 1) }],
      ['--dry-run', 'help.sample.dryRun'],
      ...LOG_FLAGS,
    ],
    load: () => import('./commands/sample.ts'),
  },
  {
    name: 'add',
    summary: 'help.add',
    examples: (help) => [
      `jevreg add --state "${help('help.add.exampleState')}" --label route=billing`,
      'jevreg add --from shadow.jsonl --id t-17 --label route=billing',
    ],
    flags: [
      ['--state <text>', 'help.add.state'],
      ['--from <log>', 'help.add.from', { isRepeated: true }],
      ['--id <id>', 'help.add.id'],
      ['--label <question=label>', 'help.add.label', { isRepeated: true }],
      ['--note <text>', 'help.add.note'],
      ['--tag <tag>', 'help.add.tag', { isRepeated: true }],
      ...LOG_FLAGS,
    ],
    load: () => import('./commands/add.ts'),
  },
  {
    name: 'label',
    summary: 'help.label',
    examples: () => ['jevreg label', 'jevreg label evals --port 4700 --no-open'],
    flags: [
      ['--port <number>', 'help.label.port', { read: wholeNumber(0, 65535) }],
      ['--no-open', 'help.label.noOpen'],
    ],
    load: () => import('./commands/label.ts'),
  },
  {
    name: 'import',
    summary: 'help.import',
    examples: () => ['jevreg import labels.xlsx', 'jevreg import tickets.csv --map state=body --map route=team'],
    files: ['<file>', 'help.import.file'],
    flags: [
      ['--map <target=column>', 'help.import.map', { isRepeated: true }],
      ['--ignore <column>', 'help.import.ignore', { isRepeated: true }],
      ['--encoding <name>', 'help.import.encoding'],
      ['--worksheet <name>', 'help.import.worksheet'],
      ['--no-mask', 'help.import.noMask'],
      ['--clear-empty', 'help.import.clearEmpty'],
      ['--partial', 'help.import.partial'],
      ['--dry-run', 'help.import.dryRun'],
    ],
    load: () => import('./commands/import.ts'),
  },
  {
    name: 'export',
    summary: 'help.export',
    examples: () => ['jevreg export cases.xlsx', 'jevreg export to-label.xlsx --inbox'],
    files: ['<file>', 'help.export.file'],
    flags: [
      ['--inbox', 'help.export.inbox'],
      ['--force', 'help.export.force'],
    ],
    load: () => import('./commands/export.ts'),
  },
  {
    name: 'lint',
    summary: 'help.lint',
    examples: () => ['jevreg lint', 'jevreg lint evals --allow no-other'],
    flags: [['--allow <rule>', 'help.lint.allow', { isRepeated: true }]],
    load: () => import('./commands/lint.ts'),
  },
];
