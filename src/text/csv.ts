import Papa from 'papaparse';
import { findHeader, type Grid, type GridHeader, HEADER_WITHIN, type IsHeaderWord } from './grid.ts';

export const SEPARATORS = [',', '\t', ';', '|'];

export interface CsvDialect {
  separator: string;
  /** Whether a space follows each separator, as in a file typed by hand. That space is no part of the cell. */
  isSpaced: boolean;
}

export interface CsvRows {
  rows: Grid;
  /** The first row, counted from 0, that has a quote which is not closed or not doubled. */
  misquoted: number | undefined;
  /** Whether it stopped at `mostRows`. */
  isCut: boolean;
}

/** Inside cells too, so that a file gives the same states and ids whichever system saved it. */
function withPlainLineEnds(text: string): string {
  if (!text.includes('\r')) return text;
  return text.replace(/\r+\n?/g, (ends) => (ends.endsWith('\n') ? '\n' : '\n'.repeat(ends.length)));
}

/** The parser takes a whole file, or any rows of it. */
export function csvParser({ separator, isSpaced }: CsvDialect, mostRows = 0): (text: string) => CsvRows {
  // The library's fast mode, for text with no quotes, miscounts the rows of a preview.
  const fastMode = mostRows > 0 ? false : undefined;
  const parser = new Papa.Parser({ delimiter: separator, newline: '\n', preview: mostRows, fastMode });
  const quotedCellOrSpace = new RegExp(`(?<=^|\n|[${separator}] ?)((?:"[^"]*")+)|([${separator}]) `, 'g');
  return (written) => {
    const text = withPlainLineEnds(written);
    const unspaced = isSpaced ? text.replace(quotedCellOrSpace, '$1$2') : text;
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(unspaced, 0, false);
    return { rows: data, misquoted: errors[0]?.row, isCut: meta.truncated };
  };
}

/** The library guesses the separator by counting, which a title or texts full of commas mislead. The header settles it. */
export function findDialect(text: string, isHeaderWord: IsHeaderWord): { dialect: CsvDialect; header?: GridHeader } {
  const top = text.slice(0, 1_000_000);
  const read = (separator: string, isSpaced: boolean) => {
    const dialect = { separator, isSpaced };
    const { rows } = csvParser(dialect, HEADER_WITHIN)(top);
    const header = findHeader(rows, isHeaderWord);
    const even = header && header.width > 1 ? rows.filter(({ length }) => length === header.names.length).length : 0;
    return { dialect, header, known: header?.known ?? 0, even };
  };
  const best = SEPARATORS.map((separator) => {
    const tight = read(separator, false);
    const [, ...later] = tight.header?.names ?? [];
    return later.some((name) => name.trim()) && later.every((name) => name[0] === ' ') ? read(separator, true) : tight;
  }).reduce((best, next) => ((next.known - best.known || next.even - best.even) > 0 ? next : best));
  return { dialect: best.dialect, header: best.header };
}

const [LINE_FEED, RETURN, SPACE, QUOTE] = [10, 13, 32, 34];

/** So many lines that each have a whole row's separators are rows, even if two stray quotes enclose them. */
const SURELY_ROWS = 4;

function looksLikeRows(bytes: Uint8Array, { separator }: CsvDialect, columns: number): boolean {
  const lines = new TextDecoder().decode(bytes).trimEnd().split('\n');
  return columns > 1 && lines.length >= SURELY_ROWS && lines.every((line) => line.split(separator).length === columns);
}

/**
 * The position after the row that begins at `start`, or undefined if the bytes end first. It lets a file that does
 * not fit in memory be parsed a row at a time, since a line break inside a quoted cell ends no row. A row with a stray
 * quote ends with its first line, so that it cannot swallow those after it.
 */
export function endOfCsvRow(
  bytes: Uint8Array,
  start: number,
  dialect: CsvDialect,
  columns: number,
): number | undefined {
  const separator = dialect.separator.charCodeAt(0);
  let firstLineEnd: number | undefined;
  for (let at = start, cellStart = start, { length } = bytes; at < length; at++) {
    const byte = bytes[at];
    if (byte === LINE_FEED)
      return firstLineEnd && looksLikeRows(bytes.subarray(start, at), dialect, columns) ? firstLineEnd : at + 1;
    if (byte === separator) cellStart = at + (dialect.isSpaced && bytes[at + 1] === SPACE ? 2 : 1);
    else if (byte === QUOTE && at === cellStart) {
      // A doubled quote closes the cell and opens it again at once.
      for (at++; at < length && bytes[at] !== QUOTE; at++) if (bytes[at] === LINE_FEED) firstLineEnd ??= at + 1;
      cellStart = at + 1;
      if (firstLineEnd && !closesCell(bytes, cellStart, separator)) return firstLineEnd;
    } else if (byte === RETURN && ![LINE_FEED, RETURN, undefined].includes(bytes[at + 1])) return at + 1;
  }
  return undefined;
}

/** Whether the quote before `after` is one of a pair, or the end of its cell. */
function closesCell(bytes: Uint8Array, after: number, separator: number): boolean {
  let at = after;
  while (bytes[at] === SPACE) at++;
  return bytes[after] === QUOTE || [separator, LINE_FEED, RETURN, undefined].includes(bytes[at]);
}
