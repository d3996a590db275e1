import type { Progress } from '../answers/asker.ts';
import { type CheckOptions, check } from '../commands/check.ts';
import type { Report } from '../commands/report/types.ts';
import type { Suite } from '../suite/suite.ts';
import { type Breakdown, breakdownOf } from './failure.ts';
import { Terminal } from './terminal.ts';
import { dataFilesOf, importsOf, traceModules } from './watch-modules.ts';

// One run of `check --watch`, in a process of its own.

export type WatchedCheck = CheckOptions & { suite: string };
export type RunResult = { report: Report } | { breakdown: Breakdown };

/** What the run tells the process that started it. */
export interface RunUpdate {
  /** Modules and the questions file, which the next run is likely to read too. */
  sources?: string[];
  /** Files that the modules may have read or looked for. */
  guesses?: string[];
  settings?: Terminal['settings'];
  progress?: Progress;
  result?: RunResult;
}

const send = (update: RunUpdate, then?: () => void): unknown => process.send?.(update, undefined, undefined, then);

async function load(terminal: Terminal): Promise<Suite> {
  const modules = new Set<string>();
  const stopTracing = traceModules((module) => {
    modules.add(module);
    send({ sources: [module] });
  });
  try {
    const suite = await terminal.loadSuite().finally(stopTracing);
    send({ sources: [suite.questionsFile] });
    return suite;
  } catch (error) {
    const faulty = breakdownOf(error).problems.flatMap(({ file }) => file ?? []);
    send({ sources: faulty, guesses: [...modules].flatMap(importsOf) });
    throw error;
  } finally {
    // Only now, or a file that a module writes as it loads would cancel every run.
    send({ guesses: [...modules].flatMap(dataFilesOf), settings: terminal.settings });
  }
}

// A watch that was killed leaves nothing behind that goes on asking.
process.on('disconnect', () => process.exit());

const options: WatchedCheck = JSON.parse(process.argv.splice(2).join(''));
load(new Terminal(options))
  .then((suite) => check(suite, { ...options, onProgress: (progress) => send({ progress }) }))
  .then(
    (report): RunResult => ({ report }),
    (error): RunResult => ({ breakdown: breakdownOf(error) }),
  )
  .then((result) => send({ result }, () => process.exit()));
