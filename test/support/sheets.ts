import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import writeWorkbook from 'write-excel-file/node';
import { folder } from './folder.ts';

export const QUESTIONS = {
  route: {
    type: 'choice',
    instructions: 'Which team?',
    criteria: { billing: 'Charges and invoices', sales: 'Plans and quotes', other: null },
  },
  is_urgent: { type: 'noul', instructions: 'Does it need an answer today?' },
  anger: { type: 'score', criteria: ['calm', 'annoyed', 'furious'] },
};

export const suite = (files = {}) => folder({ 'questions.json': QUESTIONS, ...files });

/** Worksheets by name, each a list of rows. */
export const workbook = (worksheets) =>
  writeWorkbook(
    Object.entries(worksheets).map(([sheet, data]) => ({ sheet, data, dateFormat: 'yyyy-mm-dd' })),
  ).toBuffer();

/** Changes the rows of a CSV file, given as objects, as a person would in a spreadsheet. */
export function editCsv(dir, name, edit) {
  const { data } = Papa.parse(readFileSync(join(dir, name), 'utf8'), { header: true, skipEmptyLines: true });
  writeFileSync(join(dir, name), Papa.unparse(edit(data) ?? data));
}

/** Different for each number, and with no digits. */
export const word = (n) => [...String(n)].map((digit) => 'bdfghkmprt'[digit]).join('a');
