import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import { createColors } from 'picocolors';
import { plain, withoutCommands } from '../text/words.ts';

/** What a terminal report is drawn for. */
export interface Screen {
  columns: number;
  colors: ReturnType<typeof createColors>;
}

export function createScreen(columns = 100, hasColor = false): Screen {
  return { columns, colors: createColors(hasColor) };
}

// The library's first call compiles large Unicode tables, which narrow text does not need.
const NARROW = /^[ -~·±–…→↔█░]*$/;

export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : stringWidth(text);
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
  const lines = widthOf(text) <= room ? [text] : wrapAnsi(text, room, { hard: true }).split('\n');
  return lines.map((line, at) => withoutCommands((at === 0 ? firstIndent : indent) + line));
}
