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

/**
 * The position after the row that begins at `start`, or undefined if the bytes end first. It lets a file that does
 * not fit in memory be parsed a row at a time, since a line break inside a quoted cell ends no row.
 */
export function endOfCsvRow(bytes: Uint8Array, start: number, dialect: CsvDialect): number | undefined {
  const separator = dialect.separator.charCodeAt(0);
  for (let at = start, cellStart = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === LINE_FEED) return at + 1;
    if (byte === separator) cellStart = at + (dialect.isSpaced && bytes[at + 1] === SPACE ? 2 : 1);
    else if (byte === QUOTE && at === cellStart) {
      // A doubled quote closes the cell and opens it again at once.
      do at++;
      while (at < bytes.length && bytes[at] !== QUOTE);
      cellStart = at + 1;
    } else if (byte === RETURN && ![LINE_FEED, RETURN, undefined].includes(bytes[at + 1])) return at + 1;
  }
  return undefined;
}
