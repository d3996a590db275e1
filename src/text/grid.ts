/** Cells as a spreadsheet shows them, titles and empty rows included. */
export type Grid = string[][];
export type IsHeaderWord = (cell: string) => boolean;

export interface GridHeader {
  /** Its row, counted from 0. */
  at: number;
  names: string[];
  /** How many of its cells are names that the command knows. */
  known: number;
  /** How many of its cells are filled. */
  width: number;
}

export const HEADER_WITHIN = 50;

const isFilled = (cell: string): boolean => cell.trim() !== '';

/** The row near the top with the most known names. A title is narrower than the table under it. */
export function findHeader(grid: Grid, isHeaderWord: IsHeaderWord): GridHeader | undefined {
  const rows = grid.slice(0, HEADER_WITHIN).map((names, at) => {
    const filled = names.filter(isFilled);
    return { at, names, known: new Set(filled.filter(isHeaderWord)).size, width: filled.length };
  });
  const widths = rows.flatMap(({ width }) => width || []).sort((a, b) => a - b);
  const usual = widths[widths.length >> 1] ?? 1;
  return rows.filter(({ known, width }) => known > 1 || width >= usual).sort((a, b) => b.known - a.known)[0];
}

/** False for an empty row, and for the header again, which files that were joined end to end have. */
export function holdsData(cells: readonly string[], { names }: GridHeader): boolean {
  return cells.some(isFilled) && names.some((name, column) => name.trim() !== cells[column]?.trim());
}

/** Whether a row has something to the right of the header's last column. */
export function overflows(cells: readonly string[], { names }: GridHeader): boolean {
  return cells.length > names.length && cells.slice(names.length).some(isFilled);
}
