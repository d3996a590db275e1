import { type ExportOptions, exportCases } from '../commands/export.ts';
import { renderExported } from '../render/sheets.ts';
import { type CommonFlags, EXIT, type ExitCode } from './command.ts';
import type { Terminal } from './terminal.ts';

export async function run(flags: CommonFlags & ExportOptions, terminal: Terminal, file: string): Promise<ExitCode> {
  const definition = await terminal.loadDefinition();
  // A workbook is for people to fill in, so it follows the locale as the terminal does.
  const exported = await exportCases(definition, file, { ...flags, lang: terminal.words.language });
  terminal.print(exported, (result, screen) => renderExported(result, flags.suite, screen));
  return EXIT.done;
}
