import { message } from '../../model/message.ts';
import { LIMITS } from '../../suite/limits.ts';
import { InputError } from '../../suite/problems.ts';
import { endOfCsvRow } from '../../text/csv.ts';
import type { CsvColumns } from './csv-format.ts';
import type { LogSource } from './source.ts';
import { readAt } from './spool.ts';

/** Some whole lines of UTF-8 in an open file. */
export interface LogBlock {
  fd: number;
  start: number;
  length: number;
  /** Undefined for JSONL. */
  csv: CsvColumns | undefined;
  /** How many of its first lines are a header, or titles above one. */
  headerLines: number;
}

const BLOCK = 2 * 1024 * 1024;
/** Enough of a block to see that its last line is over the limit. */
const LONGEST = BLOCK + LIMITS.lineBytes + 2;
const PROBE = 16 * 1024;

/** JSONL is cut at any line break, so little more is read than the place of the cut. */
function afterLineBreak(fd: number, from: number, to: number): number | undefined {
  for (let at = from; at < to; at += PROBE) {
    const found = readAt(fd, at, Math.min(PROBE, to - at)).indexOf(10);
    if (found >= 0) return at + found + 1;
  }
  return undefined;
}

/** A line break may be inside a cell, so CSV is cut by following its rows. */
function afterRows(fd: number, start: number, end: number, { dialect }: CsvColumns): number | undefined {
  for (const length of [BLOCK, LIMITS.lineBytes]) {
    const bytes = readAt(fd, start, Math.min(length, end - start));
    let rows = 0;
    for (let next: number | undefined = 0; next !== undefined; next = endOfCsvRow(bytes, next, dialect)) rows = next;
    if (rows > 0) return start + rows;
  }
  // The scan of a block that is all one row refuses the file, and can say at which row.
  return end - start > LIMITS.lineBytes ? start + LIMITS.lineBytes + 1 : undefined;
}

/** Cuts a log into blocks that can be read apart. Each comes with the number of bytes known to follow it. */
export async function* blocksOf(
  file: string,
  { fd, start: first, ends, isCopy }: LogSource,
  csv: CsvColumns | undefined,
): AsyncGenerator<[LogBlock, bytesAhead: number]> {
  let start = first;
  let end = first;
  let searched = first;
  const blockTo = (cut: number): LogBlock => {
    const headerLines = csv && start === first ? csv.header.at + 1 : 0;
    return { fd, start, length: Math.min(cut - start, LONGEST), csv, headerLines };
  };
  function* wholeBlocks(): Generator<[LogBlock, number]> {
    while (end - start > BLOCK) {
      const cut = csv ? afterRows(fd, start, end, csv) : afterLineBreak(fd, start + BLOCK, end);
      searched = cut ?? end;
      if (cut === undefined) break;
      yield [blockTo(cut), end - cut];
      start = cut;
    }
    if (isCopy && searched - start > 4 * LIMITS.lineBytes) {
      const cause = message('jsonl.lineTooLong', { bytes: LIMITS.lineBytes });
      throw new InputError({ file, cause, fix: message('logs.oneObjectALine') });
    }
  }
  for await (end of ends) {
    // One long line is not searched again for every piece of it that arrives.
    if (end - searched > searched - start) yield* wholeBlocks();
  }
  yield* wholeBlocks();
  if (end > start) yield [blockTo(end), 0];
}
