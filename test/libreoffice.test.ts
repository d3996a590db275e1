import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { exportCases, importCases } from '../dist/index.js';
import { folder, readLines, write } from './support/folder.ts';
import { QUESTIONS, suite } from './support/sheets.ts';
import { findTool } from './support/tools.ts';

const SOFFICE = findTool('soffice');

/** Row n takes the nth entry of each drop-down, starting over at its end, and only from a list that refuses the rest. */
const MACRO = `
Sub Fill(folder As String)
  Dim hidden(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  book = StarDesktop.loadComponentFromURL(folder + "/out.xlsx", "_blank", 0, hidden())
  For row = 1 To 7
    For column = 2 To 4
      cell = book.Sheets(0).getCellByPosition(column, row)
      rule = cell.Validation
      If rule.ShowErrorMessage And rule.ErrorAlertStyle = com.sun.star.sheet.ValidationAlertStyle.STOP Then
        entries = book.Sheets.getCellRangesByName(rule.getFormula1())(0).getDataArray()
        cell.String = entries((row - 1) Mod (UBound(entries) + 1))(0)
      End If
    Next
  Next
  Dim saving(1) As New com.sun.star.beans.PropertyValue
  saving(0).Name = "FilterName" : saving(0).Value = "Calc MS Excel 2007 XML"
  saving(1).Name = "FilterOptions" : saving(1).Value = "44,34,76"
  book.storeToURL(folder + "/filled.xlsx", saving())
  saving(0).Value = "Text - txt - csv (StarCalc)"
  book.storeToURL(folder + "/filled.csv", saving())
  book.close(True)
End Sub`;

async function fillIn(dir) {
  const profile = folder({});
  const soffice = (...args) =>
    promisify(execFile)(SOFFICE, [`-env:UserInstallation=${pathToFileURL(profile)}`, '--headless', ...args], {
      timeout: 100_000,
    });
  // The first start writes the profile, with an empty module.
  await soffice('--terminate_after_init');
  write(profile, {
    'user/basic/Standard/Module1.xba': `<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic">${MACRO}</script:module>`,
  });
  await soffice(`macro:///Standard.Module1.Fill("${pathToFileURL(dir)}")`);
}

const WAITING = [
  ['007', '=1+1'],
  ['2026-01-02', '发票开错了\n请重开'],
  ['12345678901234567890', '"Quoted", with; separators'],
  ['1e5', '-5 degrees'],
  ['a', '  spaced  '],
  ['b', 'constructor'],
  ['c', '9:30 😀'],
].map(([id, state]) => ({ id, state, labels: {} }));

const CHOSEN = [
  { route: 'billing', is_urgent: 0, anger: 0 },
  { route: 'sales', is_urgent: 1, anger: 1 },
  { route: 'other', anger: 2 },
  { is_urgent: 0 },
  { route: ['billing', 'sales'], is_urgent: 1, anger: [0, 1] },
  { route: ['billing', 'other'], anger: [1, 2] },
  { route: ['sales', 'other'], is_urgent: 0, anger: 0 },
];

test.skipIf(!SOFFICE)(
  'an exported workbook, filled in through LibreOffice, imports whole',
  async () => {
    const dir = suite({ 'inbox.jsonl': WAITING });
    await exportCases(dir, join(dir, 'out.xlsx'), { inbox: true, lang: 'zh' });
    await fillIn(dir);
    for (const name of ['filled.xlsx', 'filled.csv']) {
      const copy = folder({ 'questions.json': QUESTIONS, 'inbox.jsonl': WAITING });
      const result = await importCases(copy, join(dir, name));
      expect(result).toMatchObject({ otherState: [], unusedColumns: [], otherWorksheets: [], unfinished: [] });
      expect(readLines(copy, 'cases.jsonl')).toEqual(WAITING.map((item, at) => ({ ...item, labels: CHOSEN[at] })));
    }
  },
  240_000,
);
