import { isAscii } from 'node:buffer';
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

const LINE_FEED = 10;
const RETURN = 13;
const SPACE = 32;
const QUOTE = 34;
const FIRST_NON_ASCII = 128;

export interface CsvRow {
  cells: string[];
  /** Whether it has a quote which is not closed or not doubled. */
  isMisquoted: boolean;
}

/** Where the cell ends if the quote before `after` closes it, which it does if nothing but spaces follows. */
function endOfQuotedCell(bytes: Buffer, after: number, limit: number, separator: number): number | undefined {
  for (let at = after; ; at++) {
    const byte = bytes[at];
    if (at === limit || byte === undefined || byte === separator || byte === LINE_FEED)
      return at === after || (byte !== undefined && bytes.toString('utf8', after, at).trim() === '') ? at : undefined;
    if (byte > SPACE && byte < FIRST_NON_ASCII) return undefined;
  }
}

/** Decoding costs most by the call, so a row in ASCII is decoded whole. */
function decodeCells(bytes: Buffer, ends: readonly number[]): string[] {
  const length = ends.at(-1) ?? 0;
  const ascii = isAscii(bytes.subarray(0, length)) ? bytes.toString('latin1', 0, length) : undefined;
  let start = 0;
  return ends.map((end) => {
    const cell = ascii === undefined ? bytes.toString('utf8', start, end) : ascii.slice(start, end);
    start = end;
    return cell;
  });
}

let unquoted = Buffer.alloc(0);

/** The row's `end` is its line feed, or `limit`. */
function readRow(bytes: Buffer, start: number, limit: number, separator: number): CsvRow & { end: number } {
  if (unquoted.length < limit - start) unquoted = Buffer.allocUnsafe(limit - start);
  const copy = unquoted;
  const ends: number[] = [];
  let length = 0;
  let isMisquoted = false;
  for (let at = start; ; at++) {
    if (at < limit && bytes[at] === QUOTE) {
      let cellEnd: number | undefined;
      for (at++; at < limit; at++) {
        const byte = bytes[at] ?? 0;
        if (byte === QUOTE) {
          if (at + 1 < limit && bytes[at + 1] === QUOTE) at++;
          else {
            cellEnd = endOfQuotedCell(bytes, at + 1, limit, separator);
            if (cellEnd !== undefined) break;
            isMisquoted = true;
          }
        }
        copy[length++] = byte;
      }
      isMisquoted ||= cellEnd === undefined;
      at = cellEnd ?? limit;
    } else {
      for (; at < limit; at++) {
        const byte = bytes[at] ?? 0;
        if (byte === separator || byte === LINE_FEED) break;
        copy[length++] = byte;
      }
    }
    ends.push(length);
    if (at === limit || bytes[at] === LINE_FEED) return { cells: decodeCells(copy, ends), isMisquoted, end: at };
  }
}

/** The parser takes a whole file, or any rows of it. */
export function csvParser({ separator, isSpaced }: CsvDialect, mostRows = Infinity): (text: string) => CsvRows {
  const quotedCellOrSpace = new RegExp(`(?<=^|\n|[${separator}] ?)((?:"[^"]*")+)|([${separator}]) `, 'g');
  return (written) => {
    const text = withPlainLineEnds(written);
    const bytes = Buffer.from(isSpaced ? text.replace(quotedCellOrSpace, '$1$2') : text);
    const rows: Grid = [];
    let misquoted: number | undefined;
    for (let start = 0; text !== '' && start <= bytes.length; ) {
      if (rows.length === mostRows) return { rows, misquoted, isCut: true };
      const { cells, isMisquoted, end } = readRow(bytes, start, bytes.length, separator.charCodeAt(0));
      if (isMisquoted) misquoted ??= rows.length;
      rows.push(cells);
      start = end + 1;
    }
    return { rows, misquoted, isCut: false };
  };
}

/** Gives where a byte next occurs, or the length if nowhere. Asked in rising order, it searches each stretch once. */
function finderOf(bytes: Buffer, byte: number): (from: number) => number {
  let found = -1;
  return (from) => {
    if (found < from) found = (bytes.indexOf(byte, from) + 1 || bytes.length + 1) - 1;
    return found;
  };
}

/** `split` takes twice as long on a short text. */
function splitAt(text: string, separator: string): string[] {
  const cells: string[] = [];
  let start = 0;
  for (let end = text.indexOf(separator); end >= 0; start = end + 1, end = text.indexOf(separator, start))
    cells.push(text.slice(start, end));
  cells.push(text.slice(start));
  return cells;
}

/**
 * As `csvParser`, for the rows that `csvRowFinder` found, in their order. A row is read in place, unless spaces or
 * returns must go first.
 */
export function csvRowParser(bytes: Buffer, dialect: CsvDialect): (start: number, end: number) => CsvRow {
  const [nextQuote, nextReturn] = [finderOf(bytes, QUOTE), finderOf(bytes, RETURN)];
  const parse = csvParser(dialect);
  const separator = dialect.separator.charCodeAt(0);
  return (start, end) => {
    const lineEnd = bytes[end - 1] === LINE_FEED ? end - 1 : end;
    const limit = lineEnd > start && bytes[lineEnd - 1] === RETURN ? lineEnd - 1 : lineEnd;
    if (!dialect.isSpaced && nextReturn(start) >= limit) {
      if (nextQuote(start) < limit) return readRow(bytes, start, limit, separator);
      return { cells: splitAt(bytes.toString('utf8', start, limit), dialect.separator), isMisquoted: false };
    }
    const { rows, misquoted } = parse(bytes.toString('utf8', start, end));
    return { cells: rows[0] ?? [], isMisquoted: misquoted !== undefined };
  };
}

/** The header settles the separator, since a title or texts full of commas would mislead a count. */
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

/** An odd run of quotes that opens no cell closes one or is stray. Either way, no cell is open after it. */
function leavesNoCellOpen(bytes: Buffer, start: number, lastQuote: number, separator: number): boolean {
  let before = lastQuote - 1;
  while (bytes[before] === QUOTE) before--;
  return (lastQuote - before) % 2 === 1 && before >= start && bytes[before] !== separator && bytes[before] !== SPACE;
}

/** `endOfCsvRow` for each row in turn. Most rows are one line, and its last quote shows that without reading the rest. */
export function csvRowFinder(
  bytes: Buffer,
  dialect: CsvDialect,
  columns: number,
): (start: number) => number | undefined {
  const [nextQuote, nextReturn, nextLineFeed] = [
    finderOf(bytes, QUOTE),
    finderOf(bytes, RETURN),
    finderOf(bytes, LINE_FEED),
  ];
  const separator = dialect.separator.charCodeAt(0);
  return (start) => {
    const lineEnd = nextLineFeed(start);
    const isOneLine =
      lineEnd < bytes.length &&
      lineEnd <= nextReturn(start) + 1 &&
      (lineEnd < nextQuote(start) || leavesNoCellOpen(bytes, start, bytes.lastIndexOf(QUOTE, lineEnd), separator));
    return isOneLine ? lineEnd + 1 : endOfCsvRow(bytes, start, dialect, columns);
  };
}

/** Whether the quote before `after` is one of a pair, or the end of its cell. */
function closesCell(bytes: Uint8Array, after: number, separator: number): boolean {
  let at = after;
  while (bytes[at] === SPACE) at++;
  return bytes[after] === QUOTE || [separator, LINE_FEED, RETURN, undefined].includes(bytes[at]);
}
