import type { Problem } from '../model/message.ts';
import { depthOf, isObject, type JsonText, stringOf } from '../text/json-text.ts';
import { LIMITS, mebibytes } from './limits.ts';
import { InputError } from './problems.ts';
import { slipIn } from './slips.ts';

export const LINE_BREAK = /\r\n|\n|\r/;

/** Past this many, the file is plainly something else, and reading on only delays the message. */
const MOST_PROBLEMS = 1000;

/** A line with fewer cannot be too deep, and a regular expression counts them far faster than a loop. */
const MANY_BRACKETS = new RegExp(`^(?:[^[{]*[[{]){${LIMITS.depth + 1}}`);

export interface JsonLine {
  text: JsonText;
  value: Record<string, unknown>;
  line: number;
}

function whyNotJson(text: string, error: unknown): Pick<Problem, 'cause' | 'fix'> {
  if (/^(#|\/\/)/.test(text)) return { cause: 'A JSONL file cannot have comments.', fix: 'Remove this line.' };
  const slip = slipIn(text);
  if (slip) return slip;
  if (text.includes('\0')) return { cause: 'This is not UTF-8 text.', fix: 'Save the file as UTF-8.' };
  const position = /at position (\d+)/.exec((error as Error).message)?.[1];
  const cause = `This is not valid JSON${position ? ` (at character ${Number(position) + 1})` : ''}.`;
  if (/^[[{]$/.test(text)) return { cause, fix: 'Put each object on one line, with no list around them.' };
  if (/,\s*([}\]]|$)/.test(text)) return { cause, fix: 'Look for a comma with nothing after it.' };
  if (/[{,]\s*['“]|["”]：/.test(text)) return { cause, fix: 'Use straight double quotes and ASCII punctuation.' };
  return { cause, fix: 'Each line must be one whole JSON object; look for a missing quote, comma or brace.' };
}

function pastLimit(text: string): string | undefined {
  // A UTF-16 unit is at most three bytes, so most lines need no counting.
  if (text.length * 3 > LIMITS.lineBytes && Buffer.byteLength(text) > LIMITS.lineBytes) {
    return `This line is over the limit of ${mebibytes(LIMITS.lineBytes)}.`;
  }
  if (MANY_BRACKETS.test(text) && depthOf(text) > LIMITS.depth) {
    return `This line is nested deeper than the limit of ${LIMITS.depth} levels.`;
  }
  return undefined;
}

/** One line as an object, or why it is none. */
export function parseJsonLine(text: string): { value: Record<string, unknown> } | Pick<Problem, 'cause' | 'fix'> {
  const cause = pastLimit(text);
  if (cause) return { cause, fix: 'Shorten or flatten it.' };
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return { value };
    return { cause: 'This line is not a JSON object.', fix: 'Write one {…} a line, with no list around them.' };
  } catch (error) {
    return whyNotJson(text, error);
  }
}

/** Visits each object of a JSONL file. Lines that hold none go to `problems`. */
export function eachJsonLine(text: string, file: string, problems: Problem[], visit: (line: JsonLine) => void): void {
  const lines = text.split(text.includes('\r') ? LINE_BREAK : '\n');
  if (lines.length > LIMITS.cases && lines.filter((line) => line.trim()).length > LIMITS.cases) {
    throw new InputError({ file, cause: 'The file is over the limit of 1,000,000 cases.', fix: 'Use a sample of it.' });
  }
  for (let at = 0; at < lines.length && problems.length < MOST_PROBLEMS; at++) {
    const trimmed = lines[at]!.trim();
    if (trimmed === '') continue;
    const parsed = parseJsonLine(trimmed);
    if ('value' in parsed) visit({ text: trimmed, value: parsed.value, line: at + 1 });
    else problems.push({ file, line: at + 1, ...parsed });
    // Every line of an indented list is wrong, and would bury the one message that says why.
    if (trimmed === '[') return;
  }
}

/** An id as text, with the digits of a numeric one intact. */
export function readId(text: JsonText | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (text[0] === '"') return stringOf(text).trim() || undefined;
  return /^-?\d/.test(text) ? text.replace(/\.0+$/, '') : undefined;
}
