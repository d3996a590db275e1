import Papa from 'papaparse';
import { LIMITS, mebibytes } from '../../suite/limits.ts';
import { InputError } from '../../suite/problems.ts';
import { compact, type JsonText, objectText } from '../../text/json-text.ts';
import { fold, quote } from '../../text/strings.ts';
import { type Mapping, unwrapped } from './layout.ts';
import type { Unreadable } from './scan.ts';

const OWN_COLUMN = /^(?:(id|time|model|error|request|response|state|answers|actual)|(state|answers|actual)\.(.+))$/i;
const MOST_TITLE_ROWS = 20;

export interface Header {
  delimiter: string;
  /** Counted from 0. */
  row: number;
  names: string[];
  /** Whether a space follows each separator, as in a file typed by hand. */
  isSpaced: boolean;
}

function parse(text: string, delimiter: string, hasMore: boolean): Papa.ParseResult<string[]> {
  return new Papa.Parser({ delimiter, newline: '\n' }).parse(text, 0, hasMore);
}

/** The row that names a field of a log, with the separator that gives it the most columns. */
export function findHeader(head: string, mappings: readonly Mapping[]): Header | undefined {
  const isKnown = (name: string): boolean =>
    OWN_COLUMN.test(name) || mappings.some(({ path }) => path.some(({ key }) => key === name));
  const found = [',', '\t', ';', '|'].flatMap((delimiter) => {
    const rows = parse(head, delimiter, false).data.slice(0, MOST_TITLE_ROWS);
    const trimmed = rows.map((cells) => cells.map((cell) => cell.trim()));
    const row = trimmed.findIndex((names) => names.some(isKnown));
    if (row < 0) return [];
    const isSpaced = rows[row]!.slice(1).every((name) => name[0] === ' ');
    return [{ delimiter, row, names: trimmed[row]!, isSpaced }];
  });
  return found.sort((a, b) => a.row - b.row || b.names.length - a.names.length)[0];
}

const cellText = (cell: string): JsonText =>
  typeof unwrapped(cell) === 'object' ? compact(cell) : JSON.stringify(cell);

/** Gives a function that writes a row as a log line. Columns such as `actual.route` become parts of their field. */
function lineWriter(
  file: string,
  names: readonly string[],
  mappings: readonly Mapping[],
): (cells: string[]) => JsonText {
  const twice = names.find((name, at) => name !== '' && names.indexOf(name) < at);
  if (twice !== undefined)
    throw new InputError({ file, cause: `Two columns are named ${quote(twice)}.`, fix: 'Rename one.' });
  const columns = names.map((name) => {
    const [, whole, parent, part] = mappings.some(({ written }) => written === name)
      ? []
      : (OWN_COLUMN.exec(name) ?? []);
    return { key: fold(whole ?? parent ?? '') || name, part };
  });
  return (cells) => {
    const fields = new Map<string, JsonText>();
    const parts = new Map<string, [string, JsonText][]>();
    for (const [at, { key, part }] of columns.entries()) {
      const cell = cells[at];
      if (!cell) continue;
      if (part === undefined) fields.set(key, cellText(cell));
      else parts.set(key, [...(parts.get(key) ?? []), [part, cellText(cell)]]);
    }
    for (const [key, pairs] of parts) fields.set(key, objectText(pairs));
    return objectText(fields);
  };
}

export interface TableReading {
  file: string;
  header: Header;
  mappings: readonly Mapping[];
  refuse(unreadable: Unreadable): void;
}

/** CSV as JSONL, a line for each row, so that line numbers are the spreadsheet's row numbers. */
export async function* tableLines(texts: AsyncIterable<string>, reading: TableReading): AsyncGenerator<string> {
  const { file, header, mappings, refuse } = reading;
  const lineOf = lineWriter(file, header.names, mappings);
  let rest = '';
  let line = 0;

  function convert(hasMore: boolean): string {
    const { data, errors, meta } = parse(rest, header.delimiter, hasMore);
    rest = rest.slice(meta.cursor);
    const misquoted = new Set(errors.map(({ row }) => row));
    const lines = data.map((typed, at) => {
      const cells = header.isSpaced ? typed.map((cell, column) => (column > 0 ? cell.replace(/^ /, '') : cell)) : typed;
      cells.push(cells.pop()!.replace(/\r$/, ''));
      if (line++ <= header.row || cells.every((cell) => cell.trim() === '')) return '\n';
      const isTorn = !hasMore && cells.length < header.names.length;
      if (misquoted.has(at)) refuse({ line, cause: 'This row has a quote that is not closed or not doubled.' });
      else if (isTorn || cells.slice(header.names.length).some(Boolean)) {
        refuse({ line, cause: `This row has ${cells.length} cells, and the header has ${header.names.length}.` });
      } else return `${lineOf(cells)}\n`;
      return '\n';
    });
    return lines.join('');
  }

  let tried = 0;
  for await (const text of texts) {
    rest += text;
    // One long cell is not parsed again for every piece of it.
    if (rest.length < tried * 2) continue;
    yield convert(true);
    tried = rest.length;
    if (rest.length > LIMITS.lineBytes) {
      const cause = `This row is over the limit of ${mebibytes(LIMITS.lineBytes)}.`;
      throw new InputError({ file, line: line + 1, cause, fix: 'Look for a quote that is never closed.' });
    }
  }
  yield convert(true) + convert(false);
}
