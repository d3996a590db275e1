import writeWorkbook, { type Cell, type Feature } from 'write-excel-file/universal';
import { getCellAddress } from 'write-excel-file/utility';
import type { Words } from '../messages/say.ts';
import { labelValue } from '../model/label.ts';
import type { Question } from '../model/question.ts';
import { TYPES } from '../model/types/index.ts';
import { readable } from '../text/json-text.ts';
import { cutToCell, guard } from './guards.ts';
import type { Table, TableColumn } from './table.ts';

const escaped = (character: string): string =>
  character.replace(/./gs, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`);

/** A workbook's text is never run or respelled, so only text that import would take for guarded needs a guard. */
function storedText(given: string): string {
  const text = cutToCell(given[0] === "'" ? guard(given) : given);
  // The library keeps its strings as keys of a plain object, and so loses `constructor` and the like. It drops the NUL.
  if (text.length < 30 && text in {}) return `${text}\0`;
  return text.replace(/_(?=x[\dA-Fa-f]{4})|[^\P{Cc}\t\n]|[\p{Cs}\p{Noncharacter_Code_Point}]/gu, escaped);
}

function cell(value: string | number): Cell {
  if (typeof value === 'number') return { value, alignVertical: 'top' };
  return { value: storedText(value), type: String, format: '@', wrap: true, alignVertical: 'top' };
}

const heading = (name: string): Cell => ({ value: storedText(name), fontWeight: 'bold' });

/** A row for the question, then a row for each of its labels. */
function guideRows(question: Question, words: Words): Cell[][] {
  const labels = question.options.map((option) => {
    const description = question.descriptions.get(option);
    const name =
      TYPES[question.type].options === 'fixed' ? words('common.label', { type: question.type, label: option }) : '';
    const meaning = [name, description && readable(description)].filter(Boolean).join(': ');
    return [null, cell(labelValue(question, option)), cell(meaning)];
  });
  return [[heading(question.id), null, cell(readable(question.instructions ?? '""'))], ...labels];
}

/** A drop-down list on each label column, which offers the guide's rows for its question. */
function dropDowns({ columns, rows }: Table, guide: string): Feature<Blob> {
  let guideRow = 1;
  const lists = columns.flatMap(({ question }, at) => {
    if (!question) return [];
    const first = guideRow + 2;
    guideRow += 1 + question.options.length;
    const cells = `${getCellAddress(1, at)}:${getCellAddress(rows.length + 1000, at)}`;
    const labels = `'${guide}'!$B$${first}:$B$${guideRow}`;
    return `<dataValidation type="list" allowBlank="1" sqref="${cells}"><formula1>${labels}</formula1></dataValidation>`;
  });
  const markup = `</sheetData><dataValidations count="${lists.length}">${lists.join('')}</dataValidations>`;
  const transform = (xml: string, _: unknown, { sheetIndex }: { sheetIndex: number }): string =>
    sheetIndex === 0 ? xml.replace('</sheetData>', () => markup) : xml;
  return { files: { transform: { 'xl/worksheets/sheet{id}.xml': { transform } } } };
}

function widthOf({ name, question, cells }: TableColumn): number {
  const texts = [name, ...(question?.options ?? []), ...cells.slice(0, 200).map(String)];
  return Math.min(80, 4 + Math.max(8, ...texts.map((text) => Buffer.byteLength(text))));
}

/** Only what people read is translated. The columns and values that `import` reads are the same in every language. */
export async function xlsxBytes(table: Table, words: Words): Promise<Uint8Array> {
  const { columns, rows } = table;
  const cases = {
    sheet: words('workbook.cases'),
    data: [columns.map(({ name }) => heading(name)), ...rows.map((row) => row.map(cell))],
    columns: columns.map((column) => ({ width: widthOf(column) })),
    stickyRowsCount: 1,
  };
  const guide = {
    sheet: words('workbook.guide'),
    data: [
      [words('workbook.question'), words('workbook.value'), words('workbook.meaning')].map(heading),
      ...columns.flatMap(({ question }) => (question ? guideRows(question, words) : [])),
    ],
    columns: [{ width: 24 }, { width: 32 }, { width: 100 }],
  };
  const workbook = await writeWorkbook([cases, guide], { features: [dropDowns(table, guide.sheet)] }).toBlob();
  return new Uint8Array(await workbook.arrayBuffer());
}
