import { LIMITS } from '../suite/limits.ts';
import { InputError } from '../suite/problems.ts';
import { thousands } from '../text/numbers.ts';
import { unguard } from './guards.ts';
import { JSON_SUFFIX } from './names.ts';
import { type Column, isBlank, type Row, type Sheet } from './sheet.ts';

/** Cells as a spreadsheet shows them, titles and empty rows included. */
export type Grid = string[][];
export type IsHeaderWord = (cell: string) => boolean;

export interface Header {
  at: number;
  /** How many of its cells are names that import knows. */
  known: number;
  width: number;
}

export const HEADER_WITHIN = 50;

/** The row near the top with the most known names. A title is narrower than the table under it. */
export function findHeader(grid: Grid, isHeaderWord: IsHeaderWord): Header | undefined {
  const rows = grid.slice(0, HEADER_WITHIN).map((cells, at) => {
    const filled = cells.filter((cell) => !isBlank(cell));
    return { at, known: new Set(filled.filter(isHeaderWord)).size, width: filled.length };
  });
  const widths = rows.flatMap(({ width }) => width || []).sort((a, b) => a - b);
  const usual = widths[widths.length >> 1] ?? 1;
  return rows.filter(({ known, width }) => known > 1 || width >= usual).sort((a, b) => b.known - a.known)[0];
}

export function tooManyRows(file: string): InputError {
  const cause = `The file is over the limit of ${thousands(LIMITS.cases)} cases.`;
  return new InputError({ file, cause, fix: 'Use a sample of it.' });
}

function columnOf(cell: string, at: number): Column {
  const name = unguard(cell).trim();
  const isJson = name.endsWith(JSON_SUFFIX);
  return { name: (isJson ? name.slice(0, -JSON_SUFFIX.length) : name) || `column ${at + 1}`, at, isJson };
}

export function sheetOf(file: string, grid: Grid, header: Header | undefined): Sheet {
  if (!header) return { file, unit: 'Row', columns: [], rows: [] };
  const names = grid[header.at]!;
  const rows: Row[] = [];
  for (let at = header.at + 1; at < grid.length; at++) {
    const cells = grid[at]!;
    // Files that were joined end to end repeat the header.
    if (cells.every(isBlank) || names.every((name, column) => name === cells[column])) continue;
    if (rows.push({ number: at + 1, cells: cells.map(unguard) }) > LIMITS.cases) throw tooManyRows(file);
  }
  return { file, unit: 'Row', columns: names.map(columnOf), rows };
}
