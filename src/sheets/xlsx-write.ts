import writeWorkbook, { type Cell, type Feature } from 'write-excel-file/universal';
import { getCellAddress } from 'write-excel-file/utility';
import type { Words } from '../messages/say.ts';
import { isSet } from '../model/label.ts';
import type { Question } from '../model/question.ts';
import { readable } from '../text/json-text.ts';
import { clip } from '../text/strings.ts';
import { type DropDownEntry, dropDownOf } from './drop-downs.ts';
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

const heading = (text: string): Cell => ({
  value: storedText(text),
  fontWeight: 'bold',
  wrap: true,
  alignVertical: 'top',
});

const wordsOf = ({ instructions }: Question): string => readable(instructions ?? '""').trim();

/** `import` goes by the first line. The guide has the whole question. */
function headerOf({ name, question }: TableColumn): string {
  const asked = question ? clip(wordsOf(question).replace(/\s+/g, ' '), 200) : '';
  return asked ? `${name}\n${asked}` : name;
}

interface LabelColumn {
  at: number;
  question: Question;
  entries: DropDownEntry[];
}

/** A row for the question, then a row for each entry of its drop-down. */
function guideRows({ question, entries }: LabelColumn): Cell[][] {
  const rows = entries.map(({ shown, meaning, plain }) => [null, cell(shown), cell(meaning), cell(plain)]);
  return [[heading(question.id), null, cell(wordsOf(question)), null], ...rows];
}

/** A drop-down list on each label column, which offers the guide's rows for its question and refuses anything else. */
function dropDowns(columns: readonly LabelColumn[], rows: number, words: Words): Feature<Blob> {
  let guideRow = 1;
  const lists = columns.flatMap(({ at, question, entries }) => {
    const first = guideRow + 2;
    guideRow += 1 + entries.length;
    if (question.options.length === 0) return [];
    const cells = `${getCellAddress(1, at)}:${getCellAddress(rows + 1000, at)}`;
    const labels = `'${words('workbook.guide')}'!$B$${first}:$B$${guideRow}`;
    // A set has too many combinations to list, so they are typed.
    const refusal = isSet(question)
      ? ''
      : ` showErrorMessage="1" errorStyle="stop" error="${words('workbook.pickFromList')}"`;
    return `<dataValidation type="list" allowBlank="1"${refusal} sqref="${cells}"><formula1>${labels}</formula1></dataValidation>`;
  });
  const markup = `</sheetData><dataValidations count="${lists.length}">${lists.join('')}</dataValidations>`;
  const transform = (xml: string, _: unknown, { sheetIndex }: { sheetIndex: number }): string =>
    sheetIndex === 0 && lists.length > 0 ? xml.replace('</sheetData>', () => markup) : xml;
  return { files: { transform: { 'xl/worksheets/sheet{id}.xml': { transform } } } };
}

function widthOf({ name, question, cells }: TableColumn): number {
  const texts = [name, ...(question?.options ?? []), ...cells.slice(0, 200).map(String)];
  const widest = 4 + Math.max(8, ...texts.map((text) => Buffer.byteLength(text)));
  return question ? Math.min(40, Math.max(26, widest)) : Math.min(80, widest);
}

export async function xlsxBytes({ columns, rows }: Table, words: Words): Promise<Uint8Array> {
  const labelColumns = columns.flatMap(({ question, labels = [] }, at) =>
    question ? { at, question, entries: dropDownOf(question, labels, words) } : [],
  );
  const cases = {
    sheet: words('workbook.cases'),
    data: [columns.map((column) => heading(headerOf(column))), ...rows.map((row) => row.map(cell))],
    columns: columns.map((column) => ({ width: widthOf(column) })),
    stickyRowsCount: 1,
  };
  const headings = ['workbook.question', 'workbook.value', 'workbook.meaning', 'workbook.stored'] as const;
  const guide = {
    sheet: words('workbook.guide'),
    data: [headings.map((code) => heading(words(code))), ...labelColumns.flatMap(guideRows)],
    columns: [{ width: 24 }, { width: 40 }, { width: 80 }, { width: 24 }],
  };
  const features = [dropDowns(labelColumns, rows.length, words)];
  const workbook = await writeWorkbook([cases, guide], { features }).toBlob();
  return new Uint8Array(await workbook.arrayBuffer());
}
