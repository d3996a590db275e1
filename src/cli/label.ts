import { openInBrowser } from '../label/launch.ts';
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

export async function run(flags: LabelFlags, terminal: Terminal): Promise<ExitCode> {
  const definition = await terminal.loadDefinition();
  const { start, progress } = await startLabelling(definition, flags);
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  terminal.print(start, labelLines);
  if (flags.open && process.stdout.isTTY) openInBrowser(definition.dir, start.url);
  await stopped;
  const { done } = progress;
  if (done.inbox + done.review > 0) {
    const summary = { labelled: done.inbox, reviewed: done.review, command: nextCommand(flags.suite, 'check') };
    process.stderr.write(`\n${plain(terminal.words('cli.labellingDone', summary))}\n`);
  }
  return EXIT.done;
}
