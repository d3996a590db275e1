import { Command } from 'commander';
import { version } from '../../package.json' with { type: 'json' };
import { repeated, wholeNumber } from './arguments.ts';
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
  const withLogFlags = (command: Command): Command =>
    command
      .option('--actual <file>', 'a file of `actual` and `error`, joined on id; may be repeated', repeated)
      .option('--map <field=path>', 'where the log keeps a field; may be repeated', repeated)
      .option('--actual-is-label', "declare that `actual` was a person's decision, and use it as the label")
      .option('--no-mask', 'keep e-mail addresses, phone, card and ID numbers, and API keys');
  withLogFlags(
    addCommand(program, {
      name: 'sample',
      summary: 'draw cases from shadow logs into the inbox',
      examples: [
        'jevreg sample logs/*.jsonl.gz --suite evals',
        'jevreg sample calls.csv --map state=message --map actual.route=team',
      ],
      files: ['[log...]', 'JSONL or CSV, gzipped or not; - or none for standard input'],
      load: () => import('./commands/sample.ts'),
    })
      .option('--size <n>', 'the places in the mix (default: 200)', wholeNumber(1, 100_000))
      .option('--seed <n>', 'another number gives another draw (default: 1)', wholeNumber(0, 2 ** 32 - 1))
      .option('--dry-run', 'show the reconciliation and the draw, and write nothing'),
  );
  withLogFlags(
    addCommand(program, {
      name: 'add',
      summary: 'put one bad case from production into the set, pinned',
      examples: [
        'jevreg add --state "I was charged twice" --label route=billing',
        'jevreg add --from shadow.jsonl --id t-17 --label route=billing',
      ],
      load: () => import('./commands/add.ts'),
    })
      .option('--state <text>', 'the state, as text or JSON; - for standard input')
      .option('--from <log>', 'take the state from the call with --id in this log; may be repeated', repeated)
      .option('--id <id>', "the case's id (default: made from the state)")
      .option('--label <question=label>', 'the right answer; may be repeated', repeated)
      .option('--note <text>', 'what went wrong')
      .option('--tag <tag>', 'may be repeated', repeated),
  );

  // Labelling
  addCommand(program, {
    name: 'label',
    summary: 'label the inbox in a browser, write cases and review suspect labels',
    examples: ['jevreg label', 'jevreg label evals --port 4700 --no-open'],
    load: () => import('./commands/label.ts'),
  })
    .option('--port <number>', 'the port on 127.0.0.1 (default: a free one)', wholeNumber(0, 65535))
    .option('--no-open', 'print the address without opening a browser');

  // Spreadsheets and the health of the set
  addCommand(program, {
    name: 'import',
    summary: 'add cases from a spreadsheet, and update the labels of known ones',
    examples: ['jevreg import labels.xlsx', 'jevreg import tickets.csv --map state=body --map route=team'],
    files: ['<file>', 'CSV, TSV, XLSX, JSON or JSONL'],
    load: () => import('./commands/import.ts'),
  })
    .option(
      '--map <target=column>',
      'the column for id, state, state.FIELD, note or a question; may be repeated',
      repeated,
    )
    .option('--ignore <column>', 'leave a column out', repeated)
    .option('--encoding <name>', 'for text that is not Unicode: gb18030 for Chinese Excel')
    .option('--worksheet <name>', 'the worksheet to read, where several hold cases')
    .option('--no-mask', 'keep personal details in new cases')
    .option('--clear-empty', 'let an empty cell remove the label that the case has')
    .option('--partial', 'move cases out of the inbox with only some of their labels')
    .option('--dry-run', 'say what would change, and write nothing');
  addCommand(program, {
    name: 'export',
    summary: 'write the cases to a spreadsheet, for labelling there',
    examples: ['jevreg export cases.xlsx', 'jevreg export to-label.xlsx --inbox'],
    files: ['<file>', 'ends in .xlsx, .csv, .tsv, .json or .jsonl'],
    load: () => import('./commands/export.ts'),
  })
    .option('--inbox', "the cases that wait for labels, without Jev's answers")
    .option('--force', 'replace a file that holds something the suite does not');
  addCommand(program, {
    name: 'lint',
    summary: 'say whether this is a good regression set',
    examples: ['jevreg lint', 'jevreg lint evals --allow no-other'],
    load: () => import('./commands/lint.ts'),
  }).option('--allow <rule>', 'leave a rule out', repeated);

  return program;
}
