import Papa from 'papaparse';
import type { Problem } from '../model/message.ts';
import { LIMITS } from '../suite/limits.ts';
import { InputError } from '../suite/problems.ts';
import { quote } from '../text/strings.ts';
import { findHeader, HEADER_WITHIN, type IsHeaderWord, sheetOf, tooManyRows } from './grid.ts';
import { cutToCell, guard } from './guards.ts';
import { isBlank, problemAt, type Row, type Sheet } from './sheet.ts';
import type { Table } from './table.ts';

const SEPARATORS = [',', '\t', ';', '|'];

function parse(text: string, delimiter: string, preview: number): Papa.ParseResult<string[]> {
  return Papa.parse<string[]>(text, { delimiter, newline: '\n', preview, fastMode: false });
}

/** The library guesses by counting, which a title or tickets full of commas mislead. The header settles it. */
function dialectOf(text: string, isHeaderWord: IsHeaderWord): { separator: string; isSpaced: boolean } {
  const top = text.slice(0, 1_000_000);
  const tried = SEPARATORS.map((separator) => {
    const { data } = parse(top, separator, HEADER_WITHIN);
    const { at = 0, known = 0, width = 0 } = findHeader(data, isHeaderWord) ?? {};
    const even = width > 1 ? data.filter((cells) => cells.length === data[at]!.length).length : 0;
    return { separator, known, even, isSpaced: width > 1 && data[at]!.slice(1).every((name) => name[0] === ' ') };
  });
  return tried.sort((a, b) => b.known - a.known || b.even - a.even)[0]!;
}

/** A file typed by hand has a space after each separator, which is not part of the cell. */
function unspaced(text: string, separator: string): string {
  return text.replace(new RegExp(`("[^"]*")|([${separator}]) `, 'g'), '$1$2');
}

function misfit(cells: Row['cells'], width: number, separator: string): Problem | undefined {
  if (cells.length > width && !cells.slice(width).every(isBlank)) {
    const cause = `There are ${cells.length} cells, and the header has ${width}.`;
    return { cause, fix: `Put text that holds ${quote(separator)} in double quotes.` };
  }
  const other = width > 1 && cells.length === 1 && SEPARATORS.find((one) => cells[0]!.split(one).length >= width);
  if (!other) return undefined;
  return {
    cause: `The cells are separated by ${quote(other)}, and the header's by ${quote(separator)}.`,
    fix: 'Use one.',
  };
}

export function readCsv(source: string, file: string, isHeaderWord: IsHeaderWord): Sheet {
  // Inside cells too, so that a file gives the same states and ids whichever system saved it.
  const text = source.replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
  const { separator, isSpaced } = dialectOf(text, isHeaderWord);
  const { data, errors, meta } = parse(isSpaced ? unspaced(text, separator) : text, separator, 2 * LIMITS.cases);
  if (meta.truncated) throw tooManyRows(file);
  const sheet = sheetOf(file, data, findHeader(data, isHeaderWord));
  if (errors[0]) {
    const cause = 'A cell opens with a double quote that does not close at its end.';
    const fix = 'Put the whole cell in double quotes, and double each quote inside it.';
    throw new InputError(problemAt(sheet, (errors[0].row ?? 0) + 1, { cause, fix }));
  }
  const problems = sheet.rows.flatMap(({ number, cells }) => {
    const problem = misfit(cells, sheet.columns.length, separator);
    return problem ? problemAt(sheet, number, problem) : [];
  });
  if (problems.length > 0) throw new InputError(problems);
  return sheet;
}

export function csvText({ columns, rows }: Table, delimiter: string): string {
  const cells = [columns.map(({ name }) => name), ...rows].map((row) => row.map((cell) => guard(cutToCell(`${cell}`))));
  // Spreadsheets in other regions split on the other separators.
  const quotes = (cell: string): boolean => /[,;\t]/.test(cell);
  // Without the byte order mark, Excel reads the file in the system's code page.
  return `\ufeff${Papa.unparse(cells, { delimiter, newline: '\r\n', quotes })}\r\n`;
}
