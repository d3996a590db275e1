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

const CELL_END = 0;
let unquoted = Buffer.alloc(0);

/**
 * The cells of one row as programs write it, and sooner than the parser gives them. Undefined for a row that
 * needs the parser: one with a stray quote, a space after its separators, or a return or a NUL inside a cell.
 * `hasQuotes` is only a guess, which picks the way to try first.
 */
export function cellsOfRow(
  bytes: Buffer,
  start: number,
  rowEnd: number,
  dialect: CsvDialect,
  hasQuotes = true,
): string[] | undefined {
  if (dialect.isSpaced) return undefined;
  const separator = dialect.separator.charCodeAt(0);
  const end =
    bytes[rowEnd - 1] !== LINE_FEED ? rowEnd : rowEnd - (rowEnd - start > 1 && bytes[rowEnd - 2] === RETURN ? 2 : 1);
  const plain = hasQuotes ? undefined : bytes.toString('utf8', start, end);
  if (plain !== undefined && !plain.includes('"') && !plain.includes('\r')) return plain.split(dialect.separator);
  if (unquoted.length < end - start) unquoted = Buffer.allocUnsafe(2 * (end - start));
  const copy = unquoted;
  let [length, isQuoted, cellStart] = [0, false, start];
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? CELL_END;
    if (byte > QUOTE && byte !== separator) copy[length++] = byte;
    else if (byte === RETURN || byte === CELL_END) return undefined;
    else if (byte === separator && !isQuoted) {
      copy[length++] = CELL_END;
      cellStart = at + 1;
    } else if (byte !== QUOTE || (!isQuoted && at !== cellStart)) copy[length++] = byte;
    else if (!isQuoted) isQuoted = true;
    else if (at + 1 < end && bytes[at + 1] === QUOTE) {
      copy[length++] = QUOTE;
      at++;
    } else if (at + 1 === end || bytes[at + 1] === separator) isQuoted = false;
    else return undefined;
  }
  return isQuoted ? undefined : copy.toString('utf8', 0, length).split('\0');
}
