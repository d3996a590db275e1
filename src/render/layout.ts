import { eastAsianWidth } from 'get-east-asian-width';
import { createColors } from 'picocolors';
import type { Words } from '../messages/say.ts';
import { plain, withoutCommands } from '../text/strings.ts';

/** What a terminal report is drawn for. */
export interface Screen {
  columns: number;
  colors: ReturnType<typeof createColors>;
  words: Words;
}

export function createScreen(columns: number | undefined, hasColor: boolean, words: Words): Screen {
  return { columns: columns ?? 100, colors: createColors(hasColor), words };
}

// Measured and wrapped here, because the usual libraries spend a fifth of a cached check compiling emoji tables.
const NARROW = /^[ -~·±–…→↔█░]*$/;
const COLOR = String.raw`\x1b\[\d+m`;
const NO_WIDTH = new RegExp(String.raw`${COLOR}|[\u0300-\u036f]|[\u200b-\u200f\u2060]|[\ufe00-\ufe0f]`, 'g');
const CHARACTER = String.raw`[(（“]{0,2}[\u2e80-\u9fff][\d),.:;]{0,20}`;
const WORD = String.raw`(?:${COLOR}|(?![（“]{1,2}[\u2e80-\u9fff])[^ \u2e80-\u9fff]){1,40}`;
const CLOSING = `(?:(?:${COLOR})*[、。，；：？！）”》」][),.:;]{0,3}){0,20}`;
/** A line may break after a space, a Chinese character or a word, but never before closing punctuation. */
const PIECE = new RegExp(` |(?:${CHARACTER}|${WORD})${CLOSING}`, 'gu');

export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  let width = 0;
  for (const character of text.replace(NO_WIDTH, '')) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

/** Users' text on one line of at most `columns` columns. */
export function fit(text: string, columns: number): string {
  const line = plain(text.slice(0, columns * 4));
  if (widthOf(line) <= columns) return line;
  let kept = '';
  let width = 0;
  for (const character of line) {
    width += widthOf(character);
    if (width >= columns) break;
    kept += character;
  }
  return `${kept}…`;
}

export function pad(text: string, columns: number, side: 'left' | 'right' = 'right'): string {
  const gap = ' '.repeat(Math.max(0, columns - widthOf(text)));
  return side === 'right' ? text + gap : gap + text;
}

type Cells = readonly string[];

/** Measures the rows, and gives the function that lays one of them out. */
export function columnsFor(rows: readonly Cells[], align: string, indent: string): (row: Cells) => string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const place = (cell: string, column: number): string =>
    pad(cell, widths[column] ?? 0, (align[column] ?? align.at(-1)) === 'r' ? 'left' : 'right');
  return (row) => withoutCommands(indent + row.map(place).join('  ').trimEnd());
}

/** Rows in aligned columns. `align` has an `l` or `r` per column; its last letter stands for the rest. */
export function table(rows: readonly Cells[], align = 'lr', indent = '  '): string[] {
  return rows.map(columnsFor(rows, align, indent));
}

/** Wraps text that has been made `plain`, and may be coloured. */
export function wrap(text: string, { columns }: Screen, indent = '', firstIndent = indent): string[] {
  const room = Math.max(20, columns - indent.length);
  const lines = [''];
  let used = 0;
  for (const piece of text.match(PIECE) ?? []) {
    const width = widthOf(piece);
    if (used > 0 && used + width > room && piece !== ' ') {
      lines.push('');
      used = 0;
    }
    lines[lines.length - 1] += piece;
    used += width;
  }
  return lines.map((line, at) => withoutCommands((at === 0 ? firstIndent : indent) + line.trimEnd()));
}
