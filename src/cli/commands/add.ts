import { type AddOptions, add } from '../../commands/add.ts';
import { renderAdded } from '../../render/add.ts';
import { decodeText } from '../../suite/files.ts';
import { LIMITS, mebibytes } from '../../suite/limits.ts';
import { InputError } from '../../suite/problems.ts';
import { type CommonFlags, EXIT, type ExitCode } from '../command.ts';
import { print } from '../output.ts';

const FILE = 'standard input';

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > LIMITS.lineBytes) {
      throw new InputError({ file: FILE, cause: `The case is over the limit of ${mebibytes(LIMITS.lineBytes)}.` });
    }
  }
  return decodeText(Buffer.concat(chunks), FILE).replace(/\r?\n$/, '');
}

export async function run(flags: CommonFlags & AddOptions): Promise<ExitCode> {
  const state = flags.state === '-' ? await readInput() : flags.state;
  const input = state === undefined && !flags.from && !process.stdin.isTTY ? await readInput() : undefined;
  const added = await add(flags.suite, { ...flags, state, input });
  print(flags, added, (_, screen) => renderAdded(added, screen, flags.suite));
  return EXIT.done;
}
