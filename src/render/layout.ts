import { eastAsianWidth } from 'get-east-asian-width';
import { createColors } from 'picocolors';
import { plain, withoutCommands } from '../text/strings.ts';

/** What a terminal report is drawn for. */
export interface Screen {
  columns: number;
  colors: ReturnType<typeof createColors>;
}

export function createScreen(columns = 100, hasColor = false): Screen {
  return { columns, colors: createColors(hasColor) };
}

// Measured and wrapped here, because the usual libraries spend a fifth of a cached check compiling emoji tables.
const NARROW = /^[ -~·±–…→↔█░]*$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with one
const NO_WIDTH = /\x1b\[\d+m|[\u0300-\u036f]|[\u200b-\u200f\u2060]|[\ufe00-\ufe0f]/g;
/** What a line may break after: a space, a Chinese or Japanese character with its digits and punctuation, or a stretch of a word. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: likewise
const PIECE = / |[(（“]?[\u2e80-\u9fff][\d、。，；：？！）”),.:;]{0,20}|(?:\x1b\[\d+m|[^ \u2e80-\u9fff]){1,40}/gu;

export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  let width = 0;
  for (const character of text.replace(NO_WIDTH, '')) width += eastAsianWidth(character.codePointAt(0)!);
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

/** Rows in aligned columns. `align` has an `l` or `r` per column; its last letter stands for the rest. */
export function table(rows: readonly (readonly string[])[], align = 'lr', indent = '  '): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const place = (cell: string, column: number): string =>
    pad(cell, widths[column]!, (align[column] ?? align.at(-1)) === 'r' ? 'left' : 'right');
  return rows.map((row) => withoutCommands(indent + row.map(place).join('  ').trimEnd()));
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
