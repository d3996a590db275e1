import { spawn } from 'node:child_process';
import { startLabelling } from '../label/start.ts';
import { labelLines } from '../render/label.ts';
import { nextCommand } from '../render/next-command.ts';
import { plain } from '../text/strings.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import type { Terminal } from './terminal.ts';

interface LabelFlags extends CommonFlags {
  port?: number;
  open?: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

function openBrowser(url: string): void {
  const opener = spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true });
  // The address is on the screen for a machine that has no browser.
  opener.on('error', () => {}).unref();
}

export async function run(flags: LabelFlags, terminal: Terminal): Promise<ExitCode> {
  const { start, progress } = await startLabelling(await terminal.loadDefinition(), flags);
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  terminal.print(start, labelLines);
  if (flags.open && process.stdout.isTTY) openBrowser(start.url);
  await stopped;
  const { done } = progress;
  if (done.inbox + done.review > 0) {
    const summary = { labelled: done.inbox, reviewed: done.review, command: nextCommand(flags.suite, 'check') };
    process.stderr.write(`\n${plain(terminal.words('cli.labellingDone', summary))}\n`);
  }
  return EXIT.done;
}
