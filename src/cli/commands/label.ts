import { spawn } from 'node:child_process';
import { openDesk } from '../../commands/label.ts';
import { serveSession } from '../../label/server.ts';
import { Session } from '../../label/session.ts';
import { labelLines } from '../../render/label.ts';
import { nextCommand } from '../../render/next-command.ts';
import { plain } from '../../text/strings.ts';
import { count } from '../../text/words.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';

interface Flags extends CommonFlags {
  port?: number;
  open: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

function openBrowser(url: string): void {
  const opener = spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true });
  // The address is on the screen for a machine that has no browser.
  opener.on('error', () => {}).unref();
}

export async function run(flags: Flags): Promise<ExitCode> {
  const session = new Session(await openDesk(flags.suite));
  const { counts, held } = (await session.act({ kind: 'show', queue: 'inbox' })).snapshot;
  const url = await serveSession(session, flags.port ?? 0);
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  print(flags, { url, waiting: counts.inbox, suspect: counts.review, cases: counts.set, held }, labelLines);
  if (flags.open && process.stdout.isTTY) openBrowser(url);
  await stopped;
  const { done } = session.progress;
  if (done.inbox + done.review > 0) {
    const summary = `Finished ${count(done.inbox, 'case')}, and reviewed ${done.review}.`;
    process.stderr.write(`\n${summary} Next: ${plain(nextCommand(flags.suite, 'check'))}\n`);
  }
  return EXIT.done;
}
