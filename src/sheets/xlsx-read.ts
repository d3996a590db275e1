import { unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { didYouMean } from '../model/message.ts';
import { InputError } from '../suite/problems.ts';
import { findHeader, type Grid, type IsHeaderWord } from '../text/grid.ts';
import { clip, fold, quote } from '../text/strings.ts';
import { some } from '../text/words.ts';
import { sheetOf } from './grid.ts';
import type { Sheet } from './sheet.ts';
import { GUIDE_WORKSHEET } from './table.ts';
import { checkWorkbookSize } from './xlsx-size.ts';

/** Excel keeps 15 digits. A longer number stays in E notation, so that it cannot pass for the one that was typed. */
function numberText(stored: string): string {
  const value = Number(Number(stored).toPrecision(15));
  if (/^\d+$/.test(stored) || Number.isNaN(value)) return stored;
  return Math.abs(value) < 1e15 ? String(value) : value.toExponential().toUpperCase();
}

function cellText(value: unknown): string {
  if (!(value instanceof Date)) return String(value ?? '').replace(/\r\n?/g, '\n');
  const toSecond = new Date(Math.round(value.getTime() / 1000) * 1000);
  return toSecond.toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
}

/** A noncharacter, which no text starts with. */
const ERROR_MARK = '\ufdd0';
const ERROR_CELL =
  /(<(?:\w+:)?c\s[^<>]*?\bt=)["']e["']([^<>]*>(?:\s*<(?:\w+:)?f\b[^<]*(?:<\/(?:\w+:)?f>)?)?\s*<(?:\w+:)?v>)/g;

/** The library reads an error such as #N/A as an empty cell, so each becomes marked text first. */
function withErrorsAsText(bytes: Uint8Array): Uint8Array {
  const parts = unzipSync(bytes, { filter: ({ name }) => /\.(xml|rels)$/i.test(name) });
  for (const [name, part] of Object.entries(parts)) {
    const xml = Buffer.from(part.buffer, part.byteOffset, part.length);
    if (!xml.includes('t="e"') && !xml.includes("t='e'")) continue;
    parts[name] = Buffer.from(xml.toString().replace(ERROR_CELL, `$1"str"$2${ERROR_MARK}`));
  }
  return zipSync(parts, { level: 0 });
}

function errorsIn({ rows }: Sheet): Sheet['errors'] {
  return rows.flatMap(({ number, cells }) =>
    cells.flatMap((cell, at) => (cell?.[0] === ERROR_MARK ? { row: number, at, text: cell.slice(1) } : [])),
  );
}

async function worksheetsOf(bytes: Uint8Array, file: string): Promise<{ name: string; grid: Grid }[]> {
  try {
    checkWorkbookSize(bytes, file);
    const worksheets = await readWorkbook(withErrorsAsText(bytes), { trim: false, parseNumber: numberText });
    return worksheets.map(({ sheet, data }) => ({ name: sheet, grid: data.map((row) => row.map(cellText)) }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = `This is not an .xlsx workbook, or it is damaged (${clip(`${(error as Error).message}`, 100)}).`;
    throw new InputError({ file, cause, fix: 'Save it again, as .xlsx or as CSV UTF-8.' });
  }
}

export async function readXlsx(
  bytes: Uint8Array,
  file: string,
  isHeaderWord: IsHeaderWord,
  wanted: string | undefined,
): Promise<Sheet> {
  const all = (await worksheetsOf(bytes, file)).map((worksheet) => ({
    ...worksheet,
    header: findHeader(worksheet.grid, isHeaderWord),
  }));
  const filled = all.filter(({ header }) => header);
  // Two known names make a table of cases. Short of that, the worksheets that come closest.
  const enough = Math.min(2, Math.max(...filled.map(({ header }) => header!.known)));
  const found =
    wanted === undefined
      ? filled.filter(({ header }) => header!.known >= enough)
      : all.filter(({ name }) => fold(name) === fold(wanted));
  if (found.length > 1) {
    const cause = `More than one worksheet could hold the cases: ${some(found.map(({ name }) => quote(name)))}.`;
    throw new InputError({ file, cause, fix: 'Import each with --worksheet NAME.' });
  }
  const [chosen] = found;
  if (!chosen && wanted !== undefined) {
    const names = all.map(({ name }) => name);
    throw new InputError({ file, cause: `There is no worksheet ${quote(wanted)}.`, fix: didYouMean(wanted, names) });
  }
  const others = filled.filter((worksheet) => worksheet !== chosen && worksheet.name !== GUIDE_WORKSHEET);
  const sheet = sheetOf(file, chosen?.grid ?? [], chosen?.header);
  return { ...sheet, errors: errorsIn(sheet), otherWorksheets: others.map(({ name }) => name) };
}
