import { readSync } from 'node:fs';
import { LIMITS } from '../../suite/limits.ts';
import { InputError } from '../../suite/problems.ts';
import { type Block, OVER_LIMIT } from './scan.ts';
import type { Source } from './source.ts';

const BLOCK = 2 * 1024 * 1024;
/** Enough of a block to see that its last line is over the limit. */
const LONGEST = BLOCK + LIMITS.lineBytes + 2;

const probe = Buffer.allocUnsafeSlow(16 * 1024);

/** The position just after the first line break in a range. */
function afterBreak(fd: number, from: number, to: number): number | undefined {
  for (let at = from; at < to; at += probe.length) {
    const found = probe.subarray(0, readSync(fd, probe, 0, Math.min(probe.length, to - at), at)).indexOf(10);
    if (found >= 0) return at + found + 1;
  }
  return undefined;
}

/** Cuts a log at line breaks, reading little more than the places where it cuts. */
export async function* blocksOf(file: string, source: Source): AsyncGenerator<[Block, bytesAhead: number]> {
  const { fd } = source;
  let { start } = source;
  let searched = start;
  for await (const end of source.ends) {
    for (;;) {
      const cut = afterBreak(fd, Math.max(start + BLOCK, searched), end);
      if (cut === undefined) break;
      yield [{ fd, start, length: Math.min(cut - start, LONGEST) }, end - cut];
      start = cut;
    }
    searched = end;
    if (source.isCopy && end - start > 4 * LIMITS.lineBytes) {
      throw new InputError({ file, cause: OVER_LIMIT, fix: 'A log has one JSON object a line.' });
    }
  }
  if (searched > start) yield [{ fd, start, length: Math.min(searched - start, LONGEST) }, 0];
}
