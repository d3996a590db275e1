import { type ImportOptions, importCases } from '../../commands/import.ts';
import { renderImported } from '../../render/sheets.ts';
import { loadDefinition } from '../../suite/suite.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import type { Terminal } from '../terminal.ts';

export async function run(flags: CommonFlags & ImportOptions, terminal: Terminal, [file]: [string]): Promise<ExitCode> {
  const imported = await importCases(await terminal.open(loadDefinition), file, flags);
  terminal.print(imported, (result, screen) => renderImported(result, flags.suite, screen));
  return EXIT.done;
}
