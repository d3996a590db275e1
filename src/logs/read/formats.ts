import type { Problem } from '../../model/message.ts';
import { parseJsonLine } from '../../suite/json-lines.ts';
import type { JsonText } from '../../text/json-text.ts';
import { type CsvColumns, csvFormat } from './csv-format.ts';
import type { LogLine } from './layout.ts';

export interface ParsedLine {
  value: LogLine;
  /** The line as JSON, with key order and digits as they were written. */
  text(): JsonText;
}

export interface BadLine {
  /** It is slow to work out, and is wanted only for the first few. */
  problem(): Problem;
}

/** How a file is cut into lines, and how one is parsed. In CSV, a line is a row. */
export interface LogFormat {
  /** The position after the line that begins at `start`, or undefined if the bytes end first. */
  endOfLine(bytes: Buffer, start: number): number | undefined;
  /** Undefined for a blank line. */
  parse(text: string): ParsedLine | BadLine | undefined;
}

/** A shorter line is not worth measuring for depth before it is parsed. */
const LONG = 256 * 1024;

function parseObject(text: string): LogLine | undefined {
  if (text.length > LONG) {
    const parsed = parseJsonLine(text);
    return 'value' in parsed ? parsed.value : undefined;
  }
  try {
    // The test spares an exception for each line of something that is not JSON at all.
    return text[0] === '{' ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function whyUnreadable(text: string): Problem {
  const parsed = parseJsonLine(text);
  if ('value' in parsed) throw new TypeError('A line that was refused is valid JSON.');
  return parsed;
}

const JSONL: LogFormat = {
  endOfLine: (bytes, start) => bytes.indexOf(10, start) + 1 || undefined,
  parse(written) {
    const text = written.trim();
    if (text === '') return undefined;
    const value = parseObject(text);
    return value ? { value, text: () => text } : { problem: () => whyUnreadable(text) };
  },
};

export const formatOf = (csv: CsvColumns | undefined): LogFormat => (csv ? csvFormat(csv) : JSONL);
