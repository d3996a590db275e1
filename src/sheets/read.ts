import { decodeText, readBytes } from '../suite/files.ts';
import { LIMITS, mebibytes } from '../suite/limits.ts';
import { InputError } from '../suite/problems.ts';
import type { IsHeaderWord } from '../text/grid.ts';
import { quote } from '../text/strings.ts';
import type { Sheet } from './sheet.ts';

export interface SheetReading {
  encoding?: string;
  worksheet?: string;
}

const ZIP = '504b0304';
const OLD_OFFICE = 'd0cf11e0';

function textOf(bytes: Uint8Array, file: string, encoding = 'utf-8'): string {
  try {
    new TextDecoder(encoding);
  } catch {
    const fix = 'Use a name such as gb18030, big5, shift_jis, windows-1252 or utf-16le.';
    throw new InputError({ cause: `--encoding ${quote(encoding)} is not an encoding.`, fix });
  }
  const fix =
    'Save it as "CSV UTF-8", or name its encoding: --encoding gb18030 for Chinese Excel, shift_jis for Japanese.';
  const text = decodeText(bytes, file, { encoding, fix });
  // NUL can stand in a ticket, but not this early.
  if (!text.slice(0, 4).includes('\0')) return text;
  const cause = 'The file is not text, or is UTF-16 with no byte order mark.';
  throw new InputError({ file, cause, fix: 'Save it as UTF-8, or add --encoding utf-16le.' });
}

/** Reads CSV, TSV, XLSX, JSON or JSONL, and loads only that format's library. */
export async function readSheet(file: string, isHeaderWord: IsHeaderWord, reading: SheetReading): Promise<Sheet> {
  const bytes = readBytes(file);
  const signature = bytes.toString('hex', 0, 4);
  if (signature === ZIP) return (await import('./xlsx-read.ts')).readXlsx(bytes, file, isHeaderWord, reading.worksheet);
  if (signature === OLD_OFFICE) {
    const cause = 'This is an old .xls workbook, or one with a password.';
    throw new InputError({ file, cause, fix: 'Save it as .xlsx with no password, or as CSV UTF-8.' });
  }
  const text = textOf(bytes, file, reading.encoding);
  const isJson = /\.(jsonl?|ndjson)$/i.test(file) || (!/\.[ct]sv$/i.test(file) && /^\s*(\[\s*)?\{/.test(text));
  if (isJson) return (await import('./json.ts')).readJson(text, file);
  if (bytes.length > LIMITS.sheetBytes) {
    const cause = `The spreadsheet is over the limit of ${mebibytes(LIMITS.sheetBytes)}.`;
    throw new InputError({ file, cause, fix: 'Split it.' });
  }
  return (await import('./csv.ts')).readCsv(text, file, isHeaderWord);
}
