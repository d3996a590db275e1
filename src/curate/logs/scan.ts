import { isAscii, isUtf8 } from 'node:buffer';
import { readSync } from 'node:fs';
import { parseJsonLine } from '../../suite/json-lines.ts';
import { LIMITS, mebibytes } from '../../suite/limits.ts';
import type { Problem } from '../../suite/problems.ts';
import { isObject } from '../../text/json-text.ts';
import type { Findings } from './findings.ts';
import type { Line } from './layout.ts';
import { LineReader, type Reading } from './line-reader.ts';
import { ERROR_PLACE, PLACE, QUESTIONS } from './row.ts';

/** Some whole lines of UTF-8 in an open file. */
export interface Block {
  fd: number;
  start: number;
  length: number;
}

export interface ScanJob extends Block {
  number: number;
  /** For the `--actual` file. */
  hasOnlyOutcomes: boolean;
}

export type Unreadable = Pick<Problem, 'cause' | 'fix'> & { line: number };

export interface Scanned {
  rows: Int32Array<ArrayBuffer>;
  /** Blank ones included. */
  lines: number;
  unreadable: number;
  /** The first few, numbered from the block's start. */
  examples: Unreadable[];
  findings: Findings;
}

export const MOST_EXAMPLES = 3;
export const OVER_LIMIT = `This line is over the limit of ${mebibytes(LIMITS.lineBytes)}.`;
const NEWLINE = 10;
/** Only a longer line is worth measuring for depth before it is parsed. */
const SHORT = 256 * 1024;

function parsed(text: string): Line | undefined {
  if (text.length > SHORT) {
    const result = parseJsonLine(text);
    return 'value' in result ? result.value : undefined;
  }
  // Spares the cost of an exception for each line of something that is not JSON at all.
  if (text.charCodeAt(0) !== 123) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

let buffer = Buffer.alloc(0);

export function scanBlock(reading: Reading, job: ScanJob): Scanned {
  if (buffer.length < job.length) buffer = Buffer.allocUnsafeSlow(Math.ceil(job.length * 1.1));
  const bytes = buffer.subarray(0, readSync(job.fd, buffer, 0, job.length, job.start));
  const encoding = isAscii(bytes) ? 'latin1' : 'utf8';
  const isText = encoding === 'latin1' || isUtf8(bytes);
  const reader = new LineReader(reading);
  const row = new Int32Array(QUESTIONS + reading.questions.length);
  const examples: Unreadable[] = [];
  let rows = new Int32Array(row.length * 1024);
  let filled = 0;
  let lines = 0;
  let unreadable = 0;

  /** For a line of no use, gives a way to say why, since only the first few reasons are wanted. */
  function take(start: number, end: number): (() => Omit<Unreadable, 'line'>) | undefined {
    if (end - start > LIMITS.lineBytes) return () => ({ cause: OVER_LIMIT });
    if (!isText && !isUtf8(bytes.subarray(start, end))) return () => ({ cause: 'This is not UTF-8 text.' });
    const text = bytes.toString(encoding, start, end).trim();
    if (text === '') return undefined;
    const line = parsed(text);
    if (!line) return () => parseJsonLine(text) as Omit<Unreadable, 'line'>;
    for (let at = 0; at < row.length; at++) row[at] = 0;
    const cause = reader.read(line, text, row, job.hasOnlyOutcomes);
    if (cause !== undefined) return () => ({ cause });
    row[PLACE] = row[ERROR_PLACE] = job.number;
    row[PLACE + 1] = row[ERROR_PLACE + 1] = start;
    row[PLACE + 2] = row[ERROR_PLACE + 2] = end - start;
    if (filled === rows.length) {
      const larger = new Int32Array(filled * 4);
      larger.set(rows);
      rows = larger;
    }
    for (let at = 0; at < row.length; at++) rows[filled++] = row[at]!;
    return undefined;
  }

  for (let start = 0; start < bytes.length; ) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    lines++;
    const why = take(start, end);
    if (why && unreadable++ < MOST_EXAMPLES) examples.push({ line: lines, ...why() });
    start = end + 1;
  }
  return { rows: rows.subarray(0, filled), lines, unreadable, examples, findings: reader.finish() };
}
