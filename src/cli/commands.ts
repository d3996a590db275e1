import type { AcceptOptions } from '../commands/accept.ts';
import type { ExportOptions } from '../commands/export.ts';
import type { ImportOptions } from '../commands/import.ts';
import type { InitOptions } from '../commands/init.ts';
import type { LintOptions } from '../commands/lint.ts';
import type { NoiseOptions } from '../commands/noise.ts';
import type { RelabelOptions } from '../commands/relabel.ts';
import type { SampleOptions } from '../commands/sample.ts';
import type { TuneOptions } from '../commands/tune.ts';
import type { WhyOptions } from '../commands/why.ts';
import { amount, nonBlank, wholeNumber } from './arguments.ts';
import { type CommandSpec, type CommonFlags, EXIT, type FlagSpec } from './command.ts';

const ANSWERS: FlagSpec = ['--answers <file>', 'help.answers', { read: nonBlank }];
const MODEL: FlagSpec = ['--model <name>', 'help.model', { read: nonBlank }];
const AGAINST: FlagSpec = ['--against <release>', 'help.against', { read: nonBlank }];
const CONCURRENCY: FlagSpec = ['--concurrency <n>', 'help.concurrency', { read: wholeNumber(1, 1024) }];
const FRESH: FlagSpec = ['--fresh', 'help.fresh'];
const OFFLINE: FlagSpec = ['--offline', 'help.offline'];

const LOG_FLAGS: FlagSpec[] = [
  ['--actual <file>', 'help.actual', { isRepeated: true }],
  ['--map <field=path>', 'help.logMap', { isRepeated: true }],
  ['--actual-is-label', 'help.actualIsLabel'],
  ['--no-mask', 'help.noMask'],
];

/**
 * Every command, in the order of `--help`. A new one is an entry here, with its texts in messages/help.ts.
 * This file is loaded at every start, so each `run` imports what it needs.
 */
export const COMMANDS: CommandSpec[] = [
  {
    name: 'init',
    examples: () => [
      'jevreg init evals --run app/triage.py#triage',
      'jevreg init evals --questions src/triage.ts#questions',
      'jevreg init tickets --example',
    ],
    flags: [
      ['--example [python]', 'help.init.example'],
      ['--run <file#function>', 'help.init.run'],
      ['--questions <path[#export]>', 'help.init.questions'],
    ],
    async run(flags: CommonFlags & InitOptions, terminal) {
      const { init, openTarget } = await import('../commands/init.ts');
      const { renderStarted } = await import('../render/init.ts');
      // In `init --example tickets`, the word after the flag is the folder.
      const { suite, example } = flags;
      const isFolder = typeof example === 'string' && example !== 'python' && suite === '.';
      const target = await openTarget(isFolder ? example : suite);
      terminal.settings = { language: target.language };
      const options = { ...flags, example: isFolder || example, lang: terminal.words.language };
      terminal.print(await init(target, options), renderStarted);
      return EXIT.done;
    },
  },
  {
    name: 'check',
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
    run: async (flags, terminal) => (await import('./check.ts')).run(flags, terminal),
  },
  {
    name: 'accept',
    examples: (help) => ['jevreg accept', `jevreg accept --reason '${help('help.accept.exampleReason')}'`],
    flags: [['--reason <text>', 'help.accept.reason'], ['--force', 'help.accept.force'], ANSWERS, CONCURRENCY, FRESH],
    async run(flags: CommonFlags & AcceptOptions, terminal) {
      const { accept } = await import('../commands/accept.ts');
      const { acceptLines } = await import('../render/terminal/accept.ts');
      const suite = await terminal.loadSuite();
      const acceptance = await terminal.withProgress((onProgress) => accept(suite, { ...flags, onProgress }));
      terminal.print(acceptance, acceptLines);
      if (acceptance.outcome !== 'refused') return EXIT.done;
      return acceptance.report.verdict === 'incomplete' ? EXIT.couldNotJudge : EXIT.stopped;
    },
  },
  {
    name: 'why',
    examples: () => ['jevreg why', 'jevreg why --dry-run'],
    flags: [['--dry-run', 'help.why.dryRun'], ANSWERS, MODEL, AGAINST, CONCURRENCY, ['--verbose', 'help.why.verbose']],
    async run(flags: CommonFlags & WhyOptions, terminal) {
      const { why } = await import('../commands/why.ts');
      const { whyLines } = await import('../render/terminal/why.ts');
      const suite = await terminal.loadSuite();
      const onPlan: WhyOptions['onPlan'] = (plan) => {
        process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${terminal.words('progress.whyPlan', plan)}\n`);
      };
      const explanation = await terminal.withProgress((onProgress) => why(suite, { ...flags, onProgress, onPlan }));
      terminal.print(explanation, (result, screen) => whyLines(result, screen, flags.verbose ?? false));
      const { report, missing } = explanation;
      return report.baseline === null || report.verdict === 'incomplete' || missing.length > 0
        ? EXIT.couldNotJudge
        : EXIT.done;
    },
  },
  {
    name: 'history',
    examples: () => ['jevreg history', 'jevreg history --question route --class billing', 'jevreg history --show 1'],
    flags: [
      ['--question <id>', 'help.history.question'],
      ['--class <label>', 'help.history.class'],
      ['--case <id>', 'help.history.case'],
      ['--show <release>', 'help.history.show', { conflicts: ['question', 'class', 'case'] }],
      ['--verbose', 'help.history.verbose'],
    ],
    run: async (flags, terminal) => (await import('./history.ts')).run(flags, terminal),
  },
  {
    name: 'noise',
    examples: () => ['jevreg noise', 'jevreg noise --runs 3 --shuffle'],
    flags: [
      ['--runs <n>', 'help.noise.runs', { read: wholeNumber(2, 20) }],
      ['--shuffle', 'help.noise.shuffle'],
      ['--seed <n>', 'help.noise.seed', { read: wholeNumber(0, 2 ** 31 - 1) }],
      MODEL,
      CONCURRENCY,
      ['--verbose', 'help.noise.verbose'],
    ],
    async run(flags: CommonFlags & NoiseOptions, terminal) {
      const { noise } = await import('../commands/noise.ts');
      const { noiseLines } = await import('../render/terminal/noise.ts');
      const suite = await terminal.loadSuite();
      const measured = await terminal.withProgress((onProgress) => noise(suite, { ...flags, onProgress }));
      terminal.print(measured, (result, screen) => noiseLines(result, screen, flags.verbose ?? false));
      return measured.gate ? EXIT.done : EXIT.couldNotJudge;
    },
  },
  {
    name: 'tune',
    examples: () => ['jevreg tune', 'jevreg tune --escalation-cost 0.3 --write'],
    flags: [
      ['--question <id>', 'help.tune.question'],
      ['--escalation-cost <cost>', 'help.tune.escalationCost', { read: amount }],
      ['--write', 'help.tune.write'],
      ANSWERS,
      CONCURRENCY,
      OFFLINE,
    ],
    async run(flags: CommonFlags & TuneOptions, terminal) {
      const { tune } = await import('../commands/tune.ts');
      const { tuneLines } = await import('../render/terminal/tune.ts');
      const { isModule } = await import('../suite/document.ts');
      const { shownPath } = await import('../suite/problems.ts');
      const suite = await terminal.loadSuite();
      const tuning = await terminal.withProgress((onProgress) => tune(suite, { ...flags, onProgress }));
      const given = {
        '--question': flags.question,
        '--escalation-cost': flags.escalationCost,
        '--answers': flags.answers,
      };
      const again = Object.entries(given).flatMap(([flag, value]) =>
        value === undefined ? [] : [flag, String(value)],
      );
      const { settingsFile } = suite;
      const code = settingsFile !== undefined && isModule(settingsFile) ? shownPath(settingsFile) : undefined;
      terminal.print(tuning, (result, screen) => tuneLines(result, screen, flags.suite, again, code));
      return tuning.missing.length > 0 ? EXIT.couldNotJudge : EXIT.done;
    },
  },
  {
    name: 'sample',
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
    async run(flags: CommonFlags & Omit<SampleOptions, 'logs'>, terminal, files) {
      const { sample } = await import('../commands/sample.ts');
      const { renderSample } = await import('../render/sample.ts');
      const { logsOrInput, withLineCount } = await import('./log-input.ts');
      const logs = logsOrInput(files);
      const suite = await terminal.loadDefinition();
      const result = await withLineCount(terminal, (onProgress) => sample(suite, { ...flags, logs, onProgress }));
      terminal.print(result, (_, screen) => renderSample(result, screen, flags.suite));
      return EXIT.done;
    },
  },
  {
    name: 'replay',
    examples: () => [
      'jevreg replay logs/*.jsonl.gz --suite evals',
      'jevreg replay shadow.jsonl --model jev-preview --html replay.html',
    ],
    files: ['[log...]', 'help.sample.logs'],
    flags: [
      ['--size <n>', 'help.replay.size', { read: wholeNumber(1, 100_000) }],
      ['--label <n>', 'help.replay.label', { read: wholeNumber(0, 10_000) }],
      ['--seed <n>', 'help.sample.seed', { read: wholeNumber(0, 2 ** 32 - 1) }],
      ['--dry-run', 'help.replay.dryRun', { conflicts: ['markdown', 'html'] }],
      MODEL,
      AGAINST,
      CONCURRENCY,
      OFFLINE,
      ...LOG_FLAGS,
      ['--markdown <file>', 'help.canary.markdown', { read: nonBlank }],
      ['--html <file>', 'help.check.html', { read: nonBlank }],
      ['--verbose', 'help.replay.verbose'],
    ],
    run: async (flags, terminal, files) => (await import('./replay.ts')).run(flags, terminal, files),
  },
  {
    name: 'canary',
    examples: () => [
      'jevreg canary --before old.jsonl --after new.jsonl --suite evals',
      'jevreg canary logs/*.jsonl.gz --at 7d --html canary.html',
    ],
    files: ['[log...]', 'help.canary.logs'],
    flags: [
      ['--before <log>', 'help.canary.before', { isRepeated: true }],
      ['--after <log>', 'help.canary.after', { isRepeated: true }],
      ['--at <time>', 'help.canary.at', { read: nonBlank }],
      ['--drop <share>', 'help.canary.drop', { read: amount }],
      ['--actual <file>', 'help.actual', { isRepeated: true }],
      ['--map <field=path>', 'help.logMap', { isRepeated: true }],
      ['--markdown <file>', 'help.canary.markdown', { read: nonBlank }],
      ['--html <file>', 'help.check.html', { read: nonBlank }],
      ['--verbose', 'help.canary.verbose'],
    ],
    run: async (flags, terminal, files) => (await import('./canary.ts')).run(flags, terminal, files),
  },
  {
    name: 'add',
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
      OFFLINE,
      ...LOG_FLAGS,
    ],
    run: async (flags, terminal) => (await import('./add.ts')).run(flags, terminal),
  },
  {
    name: 'label',
    examples: () => ['jevreg label', 'jevreg label evals --port 4700 --no-open'],
    flags: [
      ['--port <number>', 'help.label.port', { read: wholeNumber(0, 65535) }],
      ['--no-open', 'help.label.noOpen'],
    ],
    run: async (flags, terminal) => (await import('./label.ts')).run(flags, terminal),
  },
  {
    name: 'relabel',
    examples: () => ['jevreg relabel --id t-17 --label route=billing', 'jevreg relabel --rename route:tech=technical'],
    flags: [
      ['--id <id>', 'help.relabel.id', { isRepeated: true }],
      ['--label <question=label>', 'help.add.label', { isRepeated: true }],
      ['--rename <question:old=new>', 'help.relabel.rename', { isRepeated: true }],
      ['--outputs', 'help.relabel.outputs'],
      ['--dry-run', 'help.relabel.dryRun'],
    ],
    async run(flags: CommonFlags & RelabelOptions, terminal) {
      const { relabel } = await import('../commands/relabel.ts');
      const { renderRelabelled } = await import('../render/relabel.ts');
      const done = await relabel(await terminal.loadDefinition(), flags);
      terminal.print(done, (_, screen) => renderRelabelled(done, screen, flags.suite));
      return done.failures.length > 0 ? EXIT.couldNotJudge : EXIT.done;
    },
  },
  {
    name: 'import',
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
      ['--conflicts <file>', 'help.import.conflicts'],
      ['--dry-run', 'help.import.dryRun'],
    ],
    async run(flags: CommonFlags & ImportOptions, terminal, [file]: [string]) {
      const { importCases } = await import('../commands/import.ts');
      const { renderImported } = await import('../render/sheets.ts');
      const definition = await terminal.loadDefinition();
      const imported = await importCases(definition, file, { ...flags, sheetLang: terminal.words.language });
      terminal.print(imported, (result, screen) => renderImported(result, flags.suite, screen));
      return EXIT.done;
    },
  },
  {
    name: 'export',
    examples: () => ['jevreg export cases.xlsx', 'jevreg export to-label.xlsx --inbox'],
    files: ['<file>', 'help.export.file'],
    flags: [
      ['--inbox', 'help.export.inbox'],
      ['--id <id>', 'help.export.id', { isRepeated: true }],
      ['--tag <tag>', 'help.export.tag', { isRepeated: true }],
      ['--changed', 'help.export.changed'],
      ['--force', 'help.export.force'],
    ],
    async run(flags: CommonFlags & ExportOptions, terminal, [file]: [string]) {
      const { exportCases } = await import('../commands/export.ts');
      const { renderExported } = await import('../render/sheets.ts');
      const definition = await terminal.loadDefinition();
      // A workbook is for people to fill in, so it follows the locale as the terminal does.
      const exported = await exportCases(definition, file, { ...flags, lang: terminal.words.language });
      terminal.print(exported, (result, screen) => renderExported(result, flags.suite, screen));
      return EXIT.done;
    },
  },
  {
    name: 'lint',
    examples: () => ['jevreg lint', 'jevreg lint evals --allow no-other'],
    flags: [['--allow <rule>', 'help.lint.allow', { isRepeated: true }]],
    async run(flags: CommonFlags & LintOptions, terminal) {
      const { lint } = await import('../commands/lint.ts');
      const { renderLint } = await import('../render/lint.ts');
      const report = await lint(await terminal.loadSuite(), flags);
      terminal.print(report, renderLint);
      return report.errors > 0 ? EXIT.stopped : EXIT.done;
    },
  },
];
