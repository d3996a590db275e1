import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import Papa from 'papaparse';
import readWorkbook from 'read-excel-file/node';
import { describe, expect, test } from 'vitest';
import { exportCases, importCases } from '../dist/index.js';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, readLines, write } from './support/folder.ts';
import { editCsv, suite, workbook } from './support/sheets.ts';

const FORMATS = ['csv', 'tsv', 'xlsx', 'json', 'jsonl'];
const OPTIONS = ['=a', '+b', '-c', '@d', '1-3', 'constructor', '007', 'TRUE'];
const IDS = [
  '007',
  '7',
  '1e5',
  '12345678901234567890',
  '2026-01-02',
  '2026-01-02T10:00:00Z',
  'MARCH1',
  '=1+1',
  "'007",
  '#N/A',
  '_x0041_',
  '中文',
];
const TEXTS = ['=HYPERLINK("x")', '你好\n"x", y;', '-5 degrees', "'@home"];

/** A question called `note`, and everything that a spreadsheet likes to change. */
function awkwardSuite(longText = '长'.repeat(40_000)) {
  const criteria = `{${OPTIONS.map((name) => `${JSON.stringify(name)}:null`)}}`;
  const lines = IDS.map((id, at) => {
    const text = JSON.stringify(at === 3 ? longText : TEXTS[at % 4] + at);
    const state = `{"text":${text},"10":12345678901234567890${at % 2 ? ',"o":{"2":1,"1":[1.50]}' : ''}}`;
    const labels = `{"note": "${OPTIONS[at % 8]}", "urgent": ${at % 2 ? '"是"' : false}}`;
    return `{"id": ${JSON.stringify(id)}, "state": ${state}, "labels": ${labels}, "note": "- why", "mine": 1}\r\n`;
  });
  return folder({
    'questions.json': `{"note":{"type":"choice","criteria":${criteria}},"urgent":{"type":"noul","instructions":"?"}}`,
    'cases.jsonl': lines.join(''),
  });
}

const NOTHING = {
  added: [],
  addedToInbox: [],
  updated: [],
  kept: [],
  otherState: [],
  otherNote: [],
  otherFields: [],
  unusedColumns: [],
};
const cellsOf = (dir, name) => Papa.parse(read(dir, name), { skipEmptyLines: true }).data;

describe('export, then import', () => {
  test.each(FORMATS)('changes no byte through %s', async (format) => {
    const dir = awkwardSuite();
    const before = read(dir, 'cases.jsonl');
    const { file, cut } = await exportCases(dir, join(dir, `out.${format}`));
    expect(cut).toEqual(format.startsWith('json') ? [] : [IDS[3]]);
    expect(await importCases(dir, file)).toMatchObject({ ...NOTHING, unchanged: IDS.length });
    expect(read(dir, 'cases.jsonl')).toBe(before);
  });

  test.each(FORMATS)('carries ids, states and labels to another suite through %s', async (format) => {
    const dir = awkwardSuite('short');
    const other = folder({ 'questions.json': read(dir, 'questions.json') });
    await importCases(other, (await exportCases(dir, join(dir, `out.${format}`))).file, { mask: false });
    const states = (where) => read(where, 'cases.jsonl').match(/\{"text".*\}(?=, ?"labels")/g);
    expect(states(other)).toEqual(states(dir));
    expect(readLines(other, 'cases.jsonl')).toMatchObject(
      IDS.map((id, at) => ({ id, labels: { note: OPTIONS[at % 8], urgent: at % 2 }, note: '- why' })),
    );
  });

  test('a CSV file saved as a workbook, apostrophes and all, changes nothing', async () => {
    const dir = awkwardSuite();
    await exportCases(dir, join(dir, 'out.csv'));
    const rows = cellsOf(dir, 'out.csv').filter((cells) => !/constructor|_x0041_/.test(cells.join()));
    write(dir, { 'out.xlsx': await workbook({ out: rows }) });
    expect(await importCases(dir, join(dir, 'out.xlsx'))).toMatchObject({ ...NOTHING, unchanged: rows.length - 1 });
  });

  test('ids that a spreadsheet has respelled are known by their states', async () => {
    const ids = { '007': '7', '1e5': '1.00E+05', '12345678901234567890': '1.23457E+19', '2026-01-02': '1/2/2026' };
    const cases = Object.keys(ids).map((id) => ({ id, state: `about ${id}`, labels: { route: 'other' } }));
    const rows = Object.entries(ids).map(([id, respelled]) => `${respelled},about ${id},sales`);
    const dir = suite({ 'cases.jsonl': cases, 'in.csv': ['id,state,route', ...rows].join('\n') });
    expect(await importCases(dir, join(dir, 'in.csv'))).toMatchObject({ added: [], updated: Object.keys(ids) });
  });

  test('a cut cell never becomes a state', async () => {
    const dir = awkwardSuite();
    const { file } = await exportCases(dir, join(dir, 'out.csv'));
    const other = folder({ 'questions.json': read(dir, 'questions.json') });
    await expect(importCases(other, file)).rejects.toThrow('Row 5: The cell in "state.text" was cut short');
  });
});

describe('for Excel', () => {
  test('CSV has a byte order mark, and no cell that would be run, respelled or spilled', async () => {
    const dir = awkwardSuite();
    await exportCases(dir, join(dir, 'out.csv'));
    expect(read(dir, 'out.csv')).toMatch(/^\ufeffid,state.text,state.10 \(JSON\),state.o \(JSON\),labels.note,urgent/);
    const cells = cellsOf(dir, 'out.csv').flat();
    expect(cells.filter((cell) => /^[=+\-@]|^0\d|^\d{12}|^1e5|^2026-/.test(cell) || cell.length > 32_767)).toEqual([]);
    expect(cells).toContain('中文');
  });

  test('a workbook has no formulas, and a list of the labels on each label column', async () => {
    const dir = awkwardSuite();
    const { file } = await exportCases(dir, join(dir, 'out.xlsx'));
    const xml = strFromU8(unzipSync(readFileSync(file))['xl/worksheets/sheet1.xml']);
    expect(xml).not.toContain('<f>');
    expect(xml).toMatch(
      /sqref="E2:E\d+"><formula1>'Guide to the labels'!\$B\$3:\$B\$39<.*sqref="F2:.*\$B\$41:\$B\$43</,
    );
  });
});

describe('an edited export', () => {
  const line = (id, labels) => `{"id": "${id}", "state": "Ticket ${id}", "labels": ${labels}, "mine": 1.50}\n`;
  const LINES = [
    line('a', '{"route": "sales"}'),
    line('b', '{"route": "other", "anger": 1}'),
    line('c', '{"anger": 0}'),
  ];

  async function edited(edit) {
    const dir = suite({ 'cases.jsonl': LINES.join('') });
    await exportCases(dir, join(dir, 'out.csv'));
    editCsv(dir, 'out.csv', edit);
    return dir;
  }

  test('updates labels by id, and changes nothing else', async () => {
    const dir = await edited(([a, b]) => [{ ...b, route: 'billing', state: 'Reworded', note: 'new' }, a]);
    const { stdout } = await jevreg(dir, ['import', 'out.csv']);
    const b = '{"id":"b","state":"Ticket b","labels":{"route":"billing","anger":1},"mine":1.50}\n';
    expect(read(dir, 'cases.jsonl')).toBe(LINES[0] + b + LINES[2]);
    expect(stdout).toMatch(/b +route +other → billing[\s\S]*The state differs.*: b\.\nThe note differs.*: b\./);
  });

  test('an emptied cell keeps its label, unless --clear-empty', async () => {
    const dir = await edited(([, b]) => [{ ...b, anger: ' ' }]);
    expect((await jevreg(dir, ['import', 'out.csv'])).stdout).toContain('Kept 1 label whose cell is empty: b');
    expect(read(dir, 'cases.jsonl')).toBe(LINES.join(''));
    await jevreg(dir, ['import', 'out.csv', '--clear-empty']);
    expect(readLines(dir, 'cases.jsonl')[1].labels).toEqual({ route: 'other' });
  });

  test.each(FORMATS)('an old %s export undoes no correction, and brings no case back', async (format) => {
    const dir = suite({ 'cases.jsonl': LINES.join('') });
    await exportCases(dir, join(dir, `out.${format}`));
    const corrected = line('a', '{"route": "billing", "anger": 2}') + line('b', '{"route": "other"}');
    write(dir, { 'cases.jsonl': corrected });
    const { code, stdout } = await jevreg(dir, ['import', `out.${format}`, '--clear-empty']);
    expect([code, read(dir, 'cases.jsonl')]).toEqual([0, corrected]);
    expect(stdout).toMatch(/Kept 3 labels that changed in the suite after the export: a, b[\s\S]*left out: c/);
    await jevreg(dir, ['import', `out.${format}`, '--ignore', 'jevreg_export']);
    expect(readLines(dir, 'cases.jsonl').map(({ labels }) => labels.route)).toEqual(['sales', 'other', undefined]);
  });

  test('edits on the two sides are merged cell by cell, even those made with "Replace all"', async () => {
    const dir = await edited(() => {});
    write(dir, {
      'out.csv': read(dir, 'out.csv').replaceAll('other', 'sales'),
      'cases.jsonl': LINES[0] + line('b', '{"route": "other", "anger": 2}') + LINES[2],
    });
    await importCases(dir, join(dir, 'out.csv'));
    expect(readLines(dir, 'cases.jsonl')[1].labels).toEqual({ route: 'sales', anger: 2 });
  });

  test('a label changed on both sides is refused by row, until the stamp is emptied', async () => {
    const dir = await edited(([a, b, c]) => [
      { ...a, anger: 1 },
      { ...b, route: 'sales' },
      { ...c, anger: 2 },
    ]);
    const corrected = LINES[0] + line('b', '{"route": "billing", "anger": 1}');
    write(dir, { 'cases.jsonl': corrected });
    await expect(importCases(dir, join(dir, 'out.csv'))).rejects.toThrow(
      /Row 3: .*"route" of "b" was changed to "sales" here, and to "billing"[\s\S]*Row 4: .*removed from the suite/,
    );
    expect(read(dir, 'cases.jsonl')).toBe(corrected);
    editCsv(dir, 'out.csv', (rows) => rows.map((row) => ({ ...row, jevreg_export: '' })));
    expect(await importCases(dir, join(dir, 'out.csv'))).toMatchObject({ updated: ['a', 'b'], added: ['c'] });
  });

  test('a stamp that was sorted beside another case is not believed', async () => {
    const dir = await edited(([a, b]) => [{ ...b, route: 'sales', jevreg_export: a.jevreg_export }]);
    await expect(importCases(dir, join(dir, 'out.csv'))).rejects.toThrow('Row 2: The jevreg_export cell was edited');
  });

  test('ids and one column of labels are enough', async () => {
    const dir = await edited(() => [{ id: 'b', is_urgent: 'yes' }]);
    await importCases(dir, join(dir, 'out.csv'), { clearEmpty: true });
    expect(readLines(dir, 'cases.jsonl')[1].labels).toEqual({ route: 'other', anger: 1, is_urgent: 1 });
  });

  test('other cases under the same ids do not take over the labels', async () => {
    const dir = await edited((rows) => rows.map((row) => ({ ...row, state: `New ${row.id}`, route: 'billing' })));
    await expect(importCases(dir, join(dir, 'out.csv'))).rejects.toThrow('another state under the id "a"');
  });

  test('an id beside the state of another case is refused', async () => {
    const dir = await edited(([a, b, c]) => [a, b, { ...c, state: a.state }]);
    await expect(importCases(dir, join(dir, 'out.csv'))).rejects.toThrow('the state is that of "a"');
  });

  test('is not overwritten until it is imported, or with --force', async () => {
    const dir = await edited(([a]) => [{ ...a, route: 'billing' }]);
    const labelled = read(dir, 'out.csv');
    write(dir, { 'copy.csv': labelled });
    expect(await jevreg(dir, ['export', 'out.csv'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Import it'),
    });
    expect(read(dir, 'out.csv')).toBe(labelled);
    expect((await jevreg(dir, ['export', 'copy.csv', '--force'])).code).toBe(0);
    await importCases(dir, join(dir, 'out.csv'));
    expect((await jevreg(dir, ['export', 'out.csv'])).code).toBe(0);
  });

  test("export never writes the suite's own files", async () => {
    const dir = await edited(() => {});
    symlinkSync('cases.jsonl', join(dir, 'link.jsonl'));
    for (const name of [
      'cases.jsonl',
      'link.jsonl',
      'inbox.jsonl',
      'questions.json',
      'jevreg.json',
      'baselines/1.jsonl',
    ]) {
      await expect(exportCases(dir, join(dir, name), { force: true })).rejects.toThrow("the suite's own files");
    }
  });
});

describe('labelling the inbox', () => {
  const logged = { answers: { route: { choice: 'billing' } }, actual: { route: 'billing' } };
  const INBOX = ['a', 'b', 'c'].map((id) => ({
    id,
    state: `Ticket ${id}`,
    labels: {},
    source: 'disagreement',
    logged,
  }));
  const ALL = { route: 'sales', is_urgent: 0, anger: 1 };

  async function labelled() {
    const dir = suite({ 'inbox.jsonl': INBOX });
    await jevregJson(dir, ['export', 'out.csv', '--inbox']);
    editCsv(dir, 'out.csv', ([a, b, c]) => [{ ...a, ...ALL, note: 'a close call' }, { ...b, route: 'other' }, c]);
    return dir;
  }

  test.each(['csv', 'jsonl'])('%s gives no hint of what Jev said', async (format) => {
    const dir = suite({ 'inbox.jsonl': INBOX });
    await exportCases(dir, join(dir, `out.${format}`), { inbox: true });
    expect(read(dir, `out.${format}`)).toContain('Ticket c');
    expect(read(dir, `out.${format}`)).not.toMatch(/billing|disagreement/);
  });

  test('finished cases move to the set, and the others keep what they were given', async () => {
    const dir = await labelled();
    expect(await jevregJson(dir, ['import', 'out.csv'])).toMatchObject({ moved: ['a'], unfinished: ['b'] });
    expect(readLines(dir, 'cases.jsonl')).toEqual([
      { ...INBOX[0], labels: ALL, note: 'a close call', logged: undefined },
    ]);
    expect(readLines(dir, 'inbox.jsonl')).toEqual([{ ...INBOX[1], labels: { route: 'other' } }, INBOX[2]]);
    expect(await jevregJson(dir, ['import', 'out.csv', '--partial'])).toMatchObject({ moved: ['b'], cases: 2 });
    expect(readLines(dir, 'inbox.jsonl')).toEqual([INBOX[2]]);
  });

  test('a note written after the export stays', async () => {
    const dir = suite({ 'inbox.jsonl': INBOX.map((item) => ({ ...item, note: 'old' })) });
    await exportCases(dir, join(dir, 'out.csv'), { inbox: true });
    editCsv(dir, 'out.csv', ([a, b]) => [a, { ...b, note: 'from the sheet' }]);
    write(dir, { 'inbox.jsonl': INBOX.map((item) => ({ ...item, note: 'new' })) });
    expect(await importCases(dir, join(dir, 'out.csv'))).toMatchObject({ updated: [], otherNote: ['b'] });
  });

  test('a move that was cut off between the two files is finished', async () => {
    const dir = await labelled();
    await importCases(dir, join(dir, 'out.csv'));
    write(dir, { 'inbox.jsonl': [{ ...INBOX[0], labels: ALL }, ...INBOX.slice(1)] });
    expect(await importCases(dir, join(dir, 'out.csv'))).toMatchObject({ cases: 1 });
    expect(readLines(dir, 'inbox.jsonl').map(({ id }) => id)).toEqual(['b', 'c']);
  });
});

describe("a workbook's language", () => {
  const CASES = [{ id: 'a', state: 'Ticket', labels: { route: 'sales', is_urgent: 1, anger: 2 } }];
  const ZH = { env: { LANG: 'zh_CN.UTF-8' } };
  const worksheets = (dir) => readWorkbook(join(dir, 'out.xlsx'));
  const names = async (dir) => (await worksheets(dir)).map(({ sheet }) => sheet);

  test('follows the locale, and changes only what people read', async () => {
    const [english, chinese] = [suite({ 'cases.jsonl': CASES }), suite({ 'cases.jsonl': CASES })];
    await jevreg(english, ['export', 'out.xlsx']);
    expect((await jevreg(chinese, ['export', 'out.xlsx'], ZH)).stdout).toContain('1 条用例写入 out.xlsx');
    const [cases, guide] = await worksheets(chinese);
    expect([cases.sheet, guide.sheet, guide.data[0]]).toEqual(['用例', '标签说明', ['问题', '取值', '含义', '保存为']]);
    expect(guide.data).toContainEqual([null, '是', null, 1]);
    const [header, row] = (await worksheets(english))[0].data;
    expect(cases.data).toEqual([header, row.with(row.indexOf('yes'), '是')]);
    const xml = strFromU8(unzipSync(readFileSync(join(chinese, 'out.xlsx')))['xl/worksheets/sheet1.xml']);
    expect(xml).toContain("<formula1>'标签说明'!$B$3");
  });

  test('in the library is the setting, and the option comes first', async () => {
    const dir = suite({ 'cases.jsonl': CASES, 'jevreg.json': { language: 'zh' } });
    await exportCases(dir, join(dir, 'out.xlsx'));
    expect(await names(dir)).toEqual(['用例', '标签说明']);
    await exportCases(dir, join(dir, 'out.xlsx'), { lang: 'en' });
    expect(await names(dir)).toEqual(['Cases', 'Guide to the labels']);
  });

  test.each([
    ['zh', 'en'],
    ['en', 'zh'],
  ])('%s imports whole in %s', async (written, readIn) => {
    const [dir, other] = [suite({ 'cases.jsonl': CASES }), suite()];
    await jevreg(dir, ['export', 'out.xlsx', '--lang', written]);
    const imported = await jevregJson(other, ['import', join(dir, 'out.xlsx'), '--lang', readIn]);
    expect(imported).toMatchObject({ otherWorksheets: [], unusedColumns: [], withoutColumn: [] });
    expect(readLines(other, 'cases.jsonl')).toEqual(CASES);
  });
});
