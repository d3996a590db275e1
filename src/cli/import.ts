import { type ImportOptions, importCases } from '../commands/import.ts';
import { renderImported } from '../render/sheets.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import type { Terminal } from './terminal.ts';

export async function run(flags: CommonFlags & ImportOptions, terminal: Terminal, file: string): Promise<ExitCode> {
  const definition = await terminal.loadDefinition();
  const imported = await importCases(definition, file, { ...flags, sheetLang: terminal.words.language });
  terminal.print(imported, (result, screen) => renderImported(result, flags.suite, screen));
  return EXIT.done;
}
