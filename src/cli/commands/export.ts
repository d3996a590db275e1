import { type ExportOptions, exportCases } from '../../commands/export.ts';
import { renderExported } from '../../render/sheets.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';

export async function run(flags: CommonFlags & ExportOptions, [file]: string[]): Promise<ExitCode> {
  const exported = await exportCases(flags.suite, file!, flags);
  print(flags, exported, (result, screen) => renderExported(result, flags.suite, screen));
  return EXIT.done;
}
