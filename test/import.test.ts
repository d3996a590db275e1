import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importCases } from '../dist/index.js';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, readLines, write } from './support/folder.ts';
import { describeShared, SHARED } from './support/shared.ts';
import { QUESTIONS, suite, word, workbook } from './support/sheets.ts';

const CLEAN = 'id,text,route,is_urgent\na,"Charged twice, why?",billing,1\nb,"我想升级\n套餐",sales,0\n';
const CASES = [
  { id: 'a', state: 'Charged twice, why?', labels: { route: 'billing', is_urgent: 1 } },
  { id: 'b', state: '我想升级\n套餐', labels: { route: 'sales', is_urgent: 0 } },
];
const FLAT = CASES.map(({ id, state, labels }) => ({ id, text: state, ...labels }));
const ROWS = [Object.keys(FLAT[0]), ...FLAT.map(Object.values)];

async function imported(content, options = {}, name = 'in.csv') {
  const dir = suite({ [name]: content });
  const result = await importCases(dir, join(dir, name), options);
  return { dir, result, cases: existsSync(join(dir, 'cases.jsonl')) ? readLines(dir, 'cases.jsonl') : [] };
}

describe('files as people save them', () => {
  test.each([
    ['Windows line ends and a byte order mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['UTF-16 with tabs', Buffer.from(`\ufeff${CLEAN.replace(/,(?! )/g, '\t')}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
    ['semicolons', `sep=;\n${CLEAN.replace(/,(?! )/g, ';')}`],
    ['a space after each comma', CLEAN.replace(/,(?! )/g, ', ')],
    ['a space after each comma but those before a quote', CLEAN.replace(/,(?![ "])/g, ', ')],
    ['a title and empty rows', `Labels, by the team,,\n,,,\n\n${CLEAN.replace('\nb', '\n,,,\nb')}\n\n`],
    ['other spellings', CLEAN.replace(/^.*/, '编号,文本,Route,Is Urgent?').replace('billing,1', 'Billing ,是')],
    ['words under the ids', CLEAN.replace('route,is_urgent', '"ROUTE\nWhich team?","Is Urgent\nToday?"')],
    ['a repeated header', CLEAN.replace('\nb', '\nid,text,route,is_urgent\nb')],
    ['a JSON list', FLAT, 'in.json'],
    ['a JSON list inside an object', { version: 2, data: FLAT }, 'in.json'],
    ['JSONL', FLAT, 'in.jsonl'],
    [
      'JSONL in UTF-16',
      Buffer.from(`\ufeff${CASES.map((item) => JSON.stringify(item)).join('\r\n')}`, 'utf16le'),
      'in.json',
    ],
  ])('%s', async (_, content, name = 'in.csv') => {
    expect((await imported(content, {}, name)).cases).toEqual(CASES);
  });

  test('a workbook is read from the worksheet that holds the cases', async () => {
    const bytes = await workbook({ About: [['Made in March']], Labels: [['Tickets'], [], ...ROWS] });
    const { cases, result } = await imported(bytes, {}, 'in.xlsx');
    expect(cases).toEqual(CASES);
    expect(result.otherWorksheets).toEqual(['About']);
  });

  test('two worksheets of cases need --worksheet', async () => {
    const bytes = await workbook({ March: ROWS.slice(0, 2), April: [ROWS[0], ROWS[2]] });
    await expect(imported(bytes, {}, 'in.xlsx')).rejects.toThrow(/"March", "April".*--worksheet/);
    expect((await imported(bytes, { worksheet: 'april' }, 'in.xlsx')).cases).toEqual([CASES[1]]);
  });

  test("a workbook's numbers, dates and truth values read as they show", async () => {
    const rows = [
      ['id', 'state.day', 'state.sum', 'is_urgent'],
      [17, new Date('2026-03-04'), 0.1 + 0.2, true],
    ];
    const { cases } = await imported(await workbook({ A: rows }), {}, 'in.xlsx');
    expect(cases).toEqual([{ id: '17', state: { day: '2026-03-04', sum: '0.3' }, labels: { is_urgent: 1 } }]);
  });

  test('text that is not Unicode is refused, and read with --encoding', async () => {
    const dir = suite({ 'in.csv': Buffer.from('text,is_urgent\n\xcd\xcb\xbf\xee,\xca\xc7\n', 'latin1') });
    const refused = await jevreg(dir, ['import', 'in.csv']);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/not valid UTF-8.*--encoding gb18030/) });
    expect((await jevreg(dir, ['import', 'in.csv', '--encoding', 'gb18030'])).code).toBe(0);
    expect(readLines(dir, 'cases.jsonl')).toMatchObject([{ state: '退款', labels: { is_urgent: 1 } }]);
    expect(read(dir, '.gitattributes')).toContain('/cases.jsonl merge=jevreg');
  });

  test('a case file keeps its key order, digits and own fields', async () => {
    const line = '{"id":"a","state":{"z":1.50,"10":12345678901234567890},"labels":{"anger":2},"pinned":true,"by":"qa"}';
    expect(read((await imported(line, {}, 'in.jsonl')).dir, 'cases.jsonl')).toBe(`${line}\n`);
  });
});

describe('columns', () => {
  test('--map builds a state of several fields, in the order given', async () => {
    const dir = suite({ 'in.csv': 'key,subject,body,team,kind\n1,Hi,Pay me back,billing,"a, b"\n' });
    const maps = ['id=key', 'state.body=body', 'state.10=subject', 'route=team', 'tags=kind'];
    expect((await jevreg(dir, ['import', 'in.csv', ...maps.flatMap((map) => ['--map', map])])).code).toBe(0);
    expect(read(dir, 'cases.jsonl')).toBe(
      '{"id":"1","state":{"body":"Pay me back","10":"Hi"},"labels":{"route":"billing"},"tags":["a","b"]}\n',
    );
  });

  test('the only column of sentences is the state, and remarks never are', async () => {
    const { cases, result } = await imported(
      'customer words,why labelled,route\nPay me back,it is about money,billing\n',
    );
    expect(cases).toMatchObject([{ state: 'Pay me back' }]);
    expect(result.unusedColumns).toEqual(['why labelled']);
  });

  test("someone's own `source` and `skip` columns are not taken for a case's", async () => {
    const { cases, result } = await imported('id,text,route,is_urgent,anger,source,skip\na,Hello,other,,,email,0\n');
    expect(cases).toEqual([{ id: 'a', state: 'Hello', labels: { route: 'other' } }]);
    expect(result.unusedColumns).toEqual(['source', 'skip']);
  });

  test.each([
    ['in.csv', 'id,text,weight,route\na,Hello,2.5,sales\n'],
    ['in.jsonl', '{"id":"a","text":"Hello","weight":2.5,"labels":{"route":"sales"}}\n'],
  ])("a column of %s called weight is the case's weight only if it is mapped so", async (name, content) => {
    const item = { id: 'a', state: 'Hello', labels: { route: 'sales' } };
    const { cases, result } = await imported(content, {}, name);
    expect([cases, result.unusedColumns]).toEqual([[item], ['weight']]);
    const mapped = async (...map) => (await imported(content, { map }, name)).cases;
    expect(await mapped('weight=weight')).toEqual([{ ...item, weight: 2.5 }]);
    const [{ state, weight }] = await mapped('state.text=text', 'state.kg=weight');
    expect([Number(state.kg), weight]).toEqual([2.5, undefined]);
  });

  test('a weight may have a decimal comma, but not one that could mark thousands', async () => {
    const sheet = (weight) => `text;route;jevreg_weight\nA;sales;3\nB;sales;${weight}\n`;
    expect((await imported(sheet('2,5'))).cases.map(({ weight }) => weight)).toEqual([3, 2.5]);
    await expect(imported(sheet('1,000'))).rejects.toThrow('Row 3: "weight"');
  });

  test('--ignore leaves out a column that looks like labels', async () => {
    const { cases } = await imported('text,route,solved\nHello,other,1\n', { ignore: ['solved'] });
    expect(cases[0].labels).toEqual({ route: 'other' });
  });

  test.each([
    ['subject,body,route\nHi,Pay me,billing', {}, '--map state.subject=subject --map state.body=body'],
    ['标题,来信,route\n退款,请把多扣的钱退给我,billing', {}, '--map state.标题=标题 --map state.来信=来信'],
    ['state,text,route\nopen,Pay me,billing', {}, 'Add --map state=text'],
    ['note,route\nabout some money,billing', {}, 'not clear which column is the state'],
    ['text,my team\nPay me,billing', {}, "Add --map 'route=my team', or --ignore 'my team'"],
    ['text,urgent\nPay me,maybe', {}, 'Add --map is_urgent=urgent'],
    ['text,route,route\nPay me,billing,sales', {}, 'More than one column is called "route"'],
    ['Pay me back,billing\nA quote please,sales', {}, 'no header'],
    ['text,anger\nA,1\nB,3', {}, 'counted from 1'],
    ['text,route\nA,billing', { map: ['state.a=text', 'state.b=route'] }, 'cannot be in the state'],
    ['text,team\nA,billing', { map: ['state=team', 'route=team'] }, 'for both "state" and "route"'],
    ['text,team\nA,billing', { map: ['rute=team'] }, 'Did you mean "route"?'],
    ['text,team\nA,billing', { map: ['team=route'] }, 'The target comes first: --map route=team'],
    ['text,team\nA,billing', { map: ['route=tem'] }, 'Did you mean "team"?'],
    ['text,route\nA, B,billing', {}, 'Row 2: There are 3 cells, and the header has 2'],
    ['text,route\nA,billing\nB;sales', {}, 'Row 3: The cells are separated by ";"'],
    ['text,route\nA,sales\n"B,billing\nC,other', {}, 'Row 3: A cell opens with a double quote'],
    ['id,text,route\n1,A,sales\n1,B,sales', {}, 'Row 3: The id "1" is already used in row 2'],
    ['id,text,route\nann@corp.io,A,sales', {}, 'Row 2: The id looks like a personal detail (e-mail'],
    ['id,text,route\n13912345678,A,sales', {}, 'Row 2: The id looks like a personal detail (phone'],
    ['id,text,route\n1.23457E+19,A,sales', {}, 'last digits'],
    ['text,route\nA,sales\n,billing', {}, 'Row 3: There are labels, but no state'],
    ['text,route,pinned\nA,sales,perhaps', {}, 'Row 2: "pinned" must be true or false'],
  ])('refuses %j', async (content, options, message) => {
    await expect(imported(content, options)).rejects.toThrow(message);
  });

  test('a label in a case file that names no question is refused', async () => {
    const lines = [{ id: 'a', state: 'A', labels: { route: 'sales', mood: 'fine' } }];
    await expect(imported(lines, {}, 'in.jsonl')).rejects.toThrow('The label "mood" names no question');
  });
});

test('every bad row is reported by its number, and nothing is imported', async () => {
  const dir = suite({ 'in.csv': 'Title\n\ntext,route\n"two\nlines",billing\nB,biling\nC,sales\nD,?\n' });
  const { code, stderr } = await jevreg(dir, ['import', 'in.csv']);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^in.csv: Row 5: "biling" .* Did you mean "billing"\?\nin.csv: Row 7: /);
  expect(existsSync(join(dir, 'cases.jsonl'))).toBe(false);
});

test('a problem that many rows have is said once, and hides no later one', async () => {
  const rows = Array.from({ length: 1200 }, (_, at) => `${word(at)},biling`);
  const dir = suite({ 'in.csv': ['text,route', ...rows, 'Last,salse'].join('\n') });
  expect((await jevreg(dir, ['import', 'in.csv'])).stderr.trim().split('\n')).toEqual([
    expect.stringMatching(
      /^in.csv: 1,200 rows \(2, 3, 4, 5, 6 and 1,195 more\): "biling" .* Did you mean "billing"\?$/,
    ),
    expect.stringMatching(/^in.csv: Row 1202: "salse"/),
  ]);
  const { stderr } = await jevreg(dir, ['import', 'in.csv', '--lang', 'zh']);
  expect(stderr).toContain('第 2、3、4、5、6 行等（共 1,200 行）：');
});

test.for([
  ['in.csv', 'text,route,pinned\nA,sales,perhaps\nB,sales,perhaps', '2 rows (2, 3): "pinned"'],
  ['in.csv', 'text,route\nA, B,sales\nC,sales\nD, E,sales', '2 rows (2, 4): There are 3 cells'],
  ['in.json', '[1, 2, 3]', '3 items (1, 2, 3): This is not a JSON object.'],
  ['in.jsonl', ['A', 'B'].map((text) => ({ text, route: 'biling' })), 'in.jsonl:1: 2 lines (1, 2): "biling"'],
])('any problem that rows of %s share is said once: %j', async ([name, content, said]) => {
  const error = await imported(content, {}, name).catch((thrown) => thrown);
  expect(error.message.split('\n')).toEqual([expect.stringContaining(said)]);
});

describe('with no id column', () => {
  test('ids depend on the state alone, so a second import updates', async () => {
    const { dir, cases } = await imported('text,route\nFirst,billing\nMail ann@corp.io,sales\n');
    write(dir, { 'in.csv': 'route,text\nother,Mail ann@corp.io\nbilling,First\n' });
    const again = await importCases(dir, join(dir, 'in.csv'));
    expect(again).toMatchObject({ added: [], updated: [cases[1].id], unchanged: 1, otherState: [] });
  });

  test('repeats merge their labels, and are refused where they disagree', async () => {
    const { cases, result } = await imported('text,route,anger\nSame,billing,\nSame,billing,2\n');
    expect(cases).toMatchObject([{ labels: { route: 'billing', anger: 2 } }]);
    expect(result.repeats).toBe(1);
    await expect(imported('text,route\nSame,billing\nSame,sales\n')).rejects.toThrow(/Row 3: .* repeats row 2/);
  });

  test('a row finds the case that has its state', async () => {
    const dir = suite({ 'cases.jsonl': CASES, 'in.csv': 'text,route\n"Charged twice, why?",other\n' });
    expect(await importCases(dir, join(dir, 'in.csv'))).toMatchObject({ added: [], updated: ['a'] });
  });
});

test('personal details are masked and counted unless --no-mask, and a second import finds the same cases', async () => {
  const files = {
    'in.csv': 'text,route,note\nWrite to ann@corp.io,sales,call 13912345678\nReply to bob@corp.io,sales,\n',
  };
  const [masked, bare] = [suite(files), suite(files)];
  const { stdout } = await jevreg(masked, ['import', 'in.csv']);
  await jevregJson(bare, ['import', 'in.csv', '--no-mask']);
  expect(stdout).toContain('Masked 2 e-mail addresses, 1 phone number');
  expect(read(masked, 'cases.jsonl')).not.toMatch(/ann@|13912345678/);
  expect(read(bare, 'cases.jsonl')).toContain('ann@corp.io');
  expect(await jevregJson(masked, ['import', 'in.csv', '--no-mask'])).toMatchObject({ added: [], unchanged: 2 });
  expect(await jevregJson(bare, ['import', 'in.csv'])).toMatchObject({ added: [], unchanged: 2 });
});

test("tags and the reason to skip are masked, and a ticket's number is not", async () => {
  const { cases } = await imported('ticket id,text,route,tags,skip\n13912345678,A,sales,ann@corp.io,ask 13987654321\n');
  expect(cases).toMatchObject([
    { id: '13912345678', tags: ['person01@corp.io'], skip: expect.stringMatching(/^ask 1390555000\d$/) },
  ]);
});

test('rows with no label wait in the inbox, and --dry-run writes nothing', async () => {
  const content = 'id,text,route\na,First,billing\nb,Second,\nc,,\n';
  const dry = await imported(content, { dryRun: true });
  expect(dry).toMatchObject({ cases: [], result: { added: ['a'], addedToInbox: ['b'] } });
  expect(readLines((await imported(content)).dir, 'inbox.jsonl')).toEqual([{ id: 'b', state: 'Second', labels: {} }]);
});

test("a sheet's text cannot steer the terminal", async () => {
  const dir = folder({ 'questions.json': QUESTIONS, 'in.csv': 'text,route,\u001b[2J\nHello,other,x\n' });
  const { stdout } = await jevreg(dir, ['import', 'in.csv']);
  expect(stdout).toContain('Columns not imported: \ufffd[2J');
});

test('the result and the problems are in Chinese by the locale', async () => {
  const dir = suite({
    'good.csv': 'text,route,by\n请回电 13912345678,sales,qa\n',
    'bad.csv': 'text,route\nA,biling\n',
  });
  const zh = { env: { LANG: 'zh_CN.UTF-8' } };
  const { stdout } = await jevreg(dir, ['import', 'good.csv'], zh);
  expect(stdout).toMatch(/^已导入 good.csv。回归集现有 1 条用例。[\s\S]*已脱敏 1 个电话号码[\s\S]*未导入的列：by。/);
  expect((await jevreg(dir, ['import', 'bad.csv'], zh)).stderr).toBe(
    'bad.csv: 第 2 行："biling" 不是问题 "route" 的标签。是不是想写 "billing"？\n',
  );
});

describeShared('label files from other projects', () => {
  const sheets = join(SHARED, 'sheets');
  const tally = (cases, id) =>
    cases.reduce((counts, { labels }) => Object.assign(counts, { [labels[id]]: (counts[labels[id]] ?? 0) + 1 }), {});

  test('ja-inquiries', async () => {
    const dir = folder({ 'questions.json': readFileSync(join(sheets, 'ja-inquiries/questions.json')) });
    const command = ['import', join(sheets, 'ja-inquiries/labels.csv')];
    expect((await jevreg(dir, command)).stderr).toMatch(/--map department=dept.*\n.*--map is_urgent=urgent/);
    await jevregJson(dir, [...command, '--map', 'department=dept', '--map', 'is_urgent=urgent']);
    const cases = readLines(dir, 'cases.jsonl');
    expect(tally(cases, 'department')).toEqual({ billing: 37, technical: 44, sales: 44, other: 25 });
    expect([tally(cases, 'is_urgent')[1], tally(cases, 'needs_human')[1]]).toEqual([33, 42]);
    expect(cases.every(({ state }) => typeof state === 'string')).toBe(true);
  });

  test('banking77', async () => {
    const classes = JSON.parse(read(sheets, 'banking77/categories.json'));
    const criteria = Object.fromEntries(classes.map((name) => [name, null]));
    const dir = folder({ 'questions.json': { category: { type: 'choice', criteria } } });
    const command = ['import', join(sheets, 'banking77/test.csv')];
    await jevregJson(dir, command);
    expect(tally(readLines(dir, 'cases.jsonl'), 'category')).toEqual(
      Object.fromEntries(classes.map((name) => [name, 40])),
    );
    expect(await jevregJson(dir, command)).toMatchObject({ cases: 3080, unchanged: 3080 });
  });
});
