import { type ImportOptions, importCases } from '../../commands/import.ts';
import { renderImported } from '../../render/sheets.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';

export async function run(flags: CommonFlags & ImportOptions, [file]: string[]): Promise<ExitCode> {
  const imported = await importCases(flags.suite, file!, flags);
  print(flags, imported, (result, screen) => renderImported(result, flags.suite, screen));
  return EXIT.done;
}
