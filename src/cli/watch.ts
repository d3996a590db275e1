import { fork } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Progress } from '../answers/asker.ts';
import type { CheckOptions } from '../commands/check.ts';
import type { Report } from '../commands/report/types.ts';
import { InputError, shownPath } from '../suite/problems.ts';
import { plain } from '../text/strings.ts';
import { some } from '../text/words.ts';
import { asInputError, bugMessage } from './failure.ts';
import { withProgress } from './progress.ts';
import { claimReportFiles, type ReportFlags, writeFailure } from './report-files.ts';
import { Inputs } from './watch-inputs.ts';
import type { Message, Order, Outcome } from './watch-run.ts';

const POLL_MS = 100;
const QUIET_MS = 40;
const CLEAR = '\x1b[2J\x1b[3J\x1b[H';

/** Runs one check in a process of its own, as Node never loads a module twice. Gives nothing if it is overtaken. */
async function runOnce(
  order: Order,
  inputs: Inputs,
  onProgress: (progress: Progress) => void,
): Promise<(Outcome & { log: Buffer }) | undefined> {
  const child = fork(fileURLToPath(new URL('watch-run.cjs', import.meta.url)), [JSON.stringify(order)], {
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    // As under `node --watch`, Node then names every module that it loads.
    env: { ...process.env, WATCH_REPORT_DEPENDENCIES: '1' },
  });
  const log: Buffer[] = [];
  let outcome: Outcome | undefined;
  for (const stream of [child.stdout!, child.stderr!]) stream.on('data', (chunk) => log.push(chunk));
  child.on('message', (message: Message) => {
    if (message.input) inputs.add(message.input);
    if (message.progress) onProgress(message.progress);
    for (const url of message['watch:import'] ?? []) if (url.startsWith('file:')) inputs.addModule(fileURLToPath(url));
    outcome ??= message.outcome;
  });
  let isOvertaken = false;
  const poll = setInterval(() => {
    isOvertaken ||= inputs.changed().length > 0;
    if (isOvertaken) child.kill('SIGKILL');
  }, POLL_MS);
  const ending = await new Promise((resolve) =>
    child.on('error', resolve).on('close', (code, by) => resolve(by ?? code)),
  );
  clearInterval(poll);
  if (isOvertaken || inputs.changed().length > 0) return undefined;
  return { ...(outcome ?? { failure: `The run ended with no verdict (${ending}).` }), log: Buffer.concat(log) };
}

/** Waits for a save, and then until the editor has finished writing. */
async function nextSave(inputs: Inputs): Promise<string[]> {
  while (inputs.changed().length === 0) await sleep(POLL_MS);
  const saved = inputs.changed();
  do {
    inputs.settle();
    await sleep(QUIET_MS);
  } while (inputs.changed().length > 0);
  return saved;
}

/** Checks again whenever a file that the last check read is saved, until the process is stopped. */
export async function watch(
  options: CheckOptions & ReportFlags & { suite: string; json?: boolean },
  publish: (report: Report) => Promise<unknown>,
): Promise<never> {
  if (options.fresh) {
    throw new InputError({
      cause: '--watch asks only for what was edited, and --fresh for all.',
      fix: 'Use one of them.',
    });
  }
  const { stdout, stderr } = process;
  let saved: string[] = [];
  let isFollowUp = false;
  for (;;) {
    const inputs = new Inputs();
    // Only a bar, which is wiped, may be seen of a run that could yet be overtaken.
    const result = await withProgress((show) =>
      runOnce({ ...options, isFollowUp }, inputs, stderr.isTTY ? show : () => {}),
    );
    if (result) {
      if (stdout.isTTY && !options.json) stdout.write(CLEAR);
      stderr.write(result.log);
      let { failure } = result;
      try {
        if (result.report) {
          isFollowUp = true;
          claimReportFiles(options);
          await publish(result.report);
        }
      } catch (error) {
        failure = asInputError(error)?.message ?? bugMessage(error);
      }
      if (failure !== undefined) {
        stderr.write(`${failure}\n`);
        await writeFailure(options, failure);
      }
      const verdict = failure === undefined ? result.report!.verdict.toUpperCase() : 'Not judged';
      const cause = saved.length > 0 ? ` after saving ${some(saved.map(shownPath), 3)}` : '';
      const time = new Date().toTimeString().slice(0, 8);
      stderr.write(`\n${plain(`${verdict} at ${time}${cause}. Watching for changes; Ctrl+C stops.`)}\n`);
      saved = [];
    }
    saved = [...new Set([...saved, ...(await nextSave(inputs))])];
  }
}
