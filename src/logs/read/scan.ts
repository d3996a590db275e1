import { isUtf8 } from 'node:buffer';
import { readSync } from 'node:fs';
import type { Problem } from '../../model/message.ts';
import { parseJsonLine } from '../../suite/json-lines.ts';
import { LIMITS, mebibytes } from '../../suite/limits.ts';
import { isObject } from '../../text/json-text.ts';
import type { Findings } from './findings.ts';
import type { Line } from './layout.ts';
import { LineReader, type Reading } from './line-reader.ts';
import { QuickReader } from './quick-reader.ts';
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

/** In another layout every line is unusual, and the quick reader only costs time. */
const MOST_MISSES = 50;

let buffer = Buffer.alloc(0);

/** The block's bytes, ending in a line break. They are good until the next call. */
function load({ fd, start, length }: Block): Buffer {
  if (buffer.length <= length) buffer = Buffer.allocUnsafeSlow(Math.ceil(length * 1.1) + 1);
  const read = readSync(fd, buffer, 0, length, start);
  buffer[read] = NEWLINE;
  return buffer.subarray(0, buffer[read - 1] === NEWLINE ? read : read + 1);
}

export function scanBlock(reading: Reading, job: ScanJob): Scanned {
  const bytes = load(job);
  const isText = isUtf8(bytes);
  const reader = new LineReader(reading);
  const quickReader = new QuickReader(reading, bytes);
  const row = new Int32Array(QUESTIONS + reading.questions.length);
  const examples: Unreadable[] = [];
  let rows = new Int32Array(row.length * 1024);
  let [filled, lines, unreadable, misses] = [0, 0, 0, 0];

  function clear(): void {
    for (let at = 0; at < row.length; at++) row[at] = 0;
  }

  function keep(start: number, end: number): undefined {
    row[PLACE] = row[ERROR_PLACE] = job.number;
    row[PLACE + 1] = row[ERROR_PLACE + 1] = start;
    row[PLACE + 2] = row[ERROR_PLACE + 2] = end - start;
    if (filled === rows.length) {
      const larger = new Int32Array(filled * 4);
      larger.set(rows);
      rows = larger;
    }
    for (let at = 0; at < row.length; at++) rows[filled++] = row[at]!;
  }

  /** For a line of no use, gives a way to say why, since only the first few reasons are wanted. */
  function take(start: number, end: number): (() => Omit<Unreadable, 'line'>) | undefined {
    if (end - start > LIMITS.lineBytes) return () => ({ cause: OVER_LIMIT });
    if (!isText && !isUtf8(bytes.subarray(start, end))) return () => ({ cause: 'This is not UTF-8 text.' });
    // The first line always goes the long way, which notes its keys.
    if (reading.mappings.length === 0 && lines > 1 && misses < MOST_MISSES + lines / 8) {
      clear();
      if (quickReader.read(start, end, row, job.hasOnlyOutcomes)) return keep(start, end);
      misses++;
    }
    const text = bytes.toString('utf8', start, end).trim();
    if (text === '') return undefined;
    const line = parsed(text);
    if (!line) return () => parseJsonLine(text) as Omit<Unreadable, 'line'>;
    clear();
    const cause = reader.read(line, text, row, job.hasOnlyOutcomes);
    return cause === undefined ? keep(start, end) : () => ({ cause });
  }

  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(NEWLINE, start);
    lines++;
    const why = take(start, end);
    if (why && unreadable++ < MOST_EXAMPLES) examples.push({ line: lines, ...why() });
    start = end + 1;
  }
  const findings = reader.finish();
  quickReader.addTo(findings);
  return { rows: rows.subarray(0, filled), lines, unreadable, examples, findings };
}
