import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportCases, importCases } from '../dist/index.js';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, readLines, write } from './support/folder.ts';
import { startLabel } from './support/label.ts';
import { editCsv, QUESTIONS, suite } from './support/sheets.ts';

const CASE = { id: 'a', state: 'Charged twice', labels: { route: 'billing' } };
const WITH_BOX = { 'questions.json': { ...QUESTIONS, where: { type: 'box', instructions: 'Where?' } } };

describe('add', () => {
  test('gives a known case the note and tags of a piped line, masked', async () => {
    const dir = suite({ 'cases.jsonl': [{ ...CASE, note: 'first', tags: ['x'] }] });
    const input = JSON.stringify({ ...CASE, id: 'z', note: 'ask li@qq.com', tags: ['vip'] });
    await jevreg(dir, ['add'], { input });
    expect(readLines(dir, 'cases.jsonl')).toEqual([
      { ...CASE, note: 'first\nask person01@qq.com', tags: ['x', 'vip'], pinned: true },
    ]);
    expect(await jevregJson(dir, ['add'], { input })).toMatchObject({ action: 'unchanged' });
  });

  test("keeps a call's error as the note when sample drew the call first", async () => {
    const dir = suite({ 'log.jsonl': [{ id: 'q', state: 'Help', answers: { is_urgent: 0.3 }, error: 'reopened' }] });
    await jevreg(dir, ['sample', 'log.jsonl']);
    const added = await jevregJson(dir, ['add', '--from', 'log.jsonl', '--id', 'q', '--label', 'is_urgent=1']);
    expect(added.action).toBe('moved');
    expect(readLines(dir, 'cases.jsonl')).toMatchObject([{ id: 'q', note: 'reopened' }]);
  });

  test('keeps a note whose words are part of the earlier one', async () => {
    const dir = suite({ 'cases.jsonl': [{ ...CASE, note: 'not fraud' }] });
    await jevreg(dir, ['add', '--id', 'a', '--note', 'fraud']);
    expect(readLines(dir, 'cases.jsonl')).toMatchObject([{ note: 'not fraud\nfraud' }]);
  });
});

describe('import', () => {
  const ROWS = [
    { id: 'a', text: 'Charged twice', question: 'route', label: 'billing', note: 'one', tags: 'x', pinned: false },
    { id: 'a', text: 'Charged twice', question: 'is_urgent', label: 1, note: 'two', tags: 'y', pinned: true },
  ];
  const CSV = [Object.keys(ROWS[0]), ...ROWS.map(Object.values)].join('\n');

  test.for([
    ['in.csv', CSV],
    ['in.jsonl', ROWS],
  ])('keeps the notes, tags and pin of every row about a case in %s', async ([name, content]) => {
    const dir = suite({ [name]: content });
    await importCases(dir, join(dir, name));
    expect(readLines(dir, 'cases.jsonl')).toEqual([
      { ...CASE, labels: { route: 'billing', is_urgent: 1 }, note: 'one\ntwo', tags: ['x', 'y'], pinned: true },
    ]);
    expect(await importCases(dir, join(dir, name))).toMatchObject({ unchanged: 1, otherNote: [], otherFields: [] });
  });

  test('replaces only the note that a row was exported with', async () => {
    const dir = suite({
      'inbox.jsonl': [{ ...CASE, labels: {}, note: 'ask legal' }],
      'in.csv': 'text,route,note\nCharged twice,billing,easy\n',
    });
    await importCases(dir, join(dir, 'in.csv'));
    expect(await importCases(dir, join(dir, 'in.csv'))).toMatchObject({ unchanged: 1 });
    expect(readLines(dir, 'inbox.jsonl')).toMatchObject([{ note: 'ask legal\neasy' }]);
    await exportCases(dir, join(dir, 'out.csv'), { inbox: true });
    editCsv(dir, 'out.csv', ([row]) => [{ ...row, note: 'easy' }]);
    await importCases(dir, join(dir, 'out.csv'));
    expect(readLines(dir, 'inbox.jsonl')).toMatchObject([{ note: 'easy' }]);
  });

  test('keeps a newer note through a sheet of conflicts', async () => {
    const dir = suite({ 'inbox.jsonl': [{ ...CASE, labels: {} }] });
    await exportCases(dir, join(dir, 'out.csv'), { inbox: true });
    editCsv(dir, 'out.csv', ([row]) => [{ ...row, route: 'sales', note: 'from the sheet' }]);
    write(dir, { 'inbox.jsonl': [{ ...CASE, note: 'from the page' }] });
    await importCases(dir, join(dir, 'out.csv'), { conflicts: join(dir, 'conflicts.csv') });
    await importCases(dir, join(dir, 'conflicts.csv'));
    expect(readLines(dir, 'inbox.jsonl')).toMatchObject([{ note: 'from the page\nfrom the sheet' }]);
  });

  test("does not take the tags of an inbox with no labels for an output's labels", async () => {
    const waiting = [{ id: 'a', input: 'Charged twice', labels: {}, tags: ['replay'] }];
    const dir = folder({
      'jevreg.json': { run: 'app.mjs#decide', outputs: { tags: { set: true } } },
      'app.mjs': 'export const decide = () => ({ tags: [] });',
      'inbox.jsonl': waiting,
    });
    await exportCases(dir, join(dir, 'out.jsonl'), { inbox: true });
    expect(await importCases(dir, join(dir, 'out.jsonl'))).toMatchObject({ unchanged: 1, moved: [] });
    expect(readLines(dir, 'inbox.jsonl')).toEqual(waiting);
  });
});

describe('export', () => {
  test.for([
    ['out.csv', ',x,', ',"x, vip",'],
    ['out.jsonl', '"tags"', '"pinned":true,"tags"'],
    ['out.jsonl', '"tags"', '"skip":"too long","tags"'],
    ['out.jsonl', '"tags"', '"owner":"ops","tags"'],
    ['out.jsonl', '[1,2,3,4]', '[1,2,3,5]'],
  ])('does not write over %s where %s became %s, and import says so', async ([name, from, to]) => {
    const labels = { route: 'billing', where: [1, 2, 3, 4] };
    const dir = suite({ ...WITH_BOX, 'cases.jsonl': [{ ...CASE, labels, tags: ['x'] }] });
    await exportCases(dir, join(dir, name));
    await exportCases(dir, join(dir, name));
    write(dir, { [name]: read(dir, name).replace(from, to) });
    expect((await jevreg(dir, ['import', name])).stdout).toMatch(/only new cases take\s+those:\s+a\./);
    await expect(exportCases(dir, join(dir, name))).rejects.toThrow('--force');
  });

  test.for(['csv', 'xlsx'])('a label of free text comes back from %s as it was', async (format) => {
    const replies = ['Hello,\r\nthank you', 'ring\u0007', 'long '.repeat(7000)];
    const cases = replies.map((reply, at) => ({ id: `c${at}`, input: `ticket ${at}`, labels: { reply } }));
    const dir = folder({
      'jevreg.json': { run: 'app.mjs#decide', outputs: { reply: {} } },
      'app.mjs': "export const decide = () => ({ reply: '' });",
      'cases.jsonl': cases,
    });
    const { file } = await exportCases(dir, join(dir, `out.${format}`));
    expect(await importCases(dir, file)).toMatchObject({ unchanged: 3, unsure: [{ id: 'c2', question: 'reply' }] });
    expect(readLines(dir, 'cases.jsonl')).toEqual(cases);
  });

  test('JSONL carries null and the labels of questions that are left out to another suite', async () => {
    const cases = [{ ...CASE, labels: { route: 'billing', is_urgent: null, where: [1, 2, 3, 4] } }];
    const { file } = await exportCases(suite({ ...WITH_BOX, 'cases.jsonl': cases }), join(folder({}), 'out.jsonl'));
    const dir = suite(WITH_BOX);
    expect(await importCases(dir, file)).toMatchObject({ unusedColumns: [] });
    expect(readLines(dir, 'cases.jsonl')).toEqual(cases);
  });
});

test('label keeps an inbox line that has something which the case in the set lacks', async () => {
  const extras = [{ tags: ['vip'] }, { pinned: true }, { skip: 'too long' }, { labels: { where: [1, 2, 3, 4] } }];
  const waiting = extras.map((extra, id) => ({ ...CASE, id, ...extra }));
  const dir = suite({ ...WITH_BOX, 'cases.jsonl': extras.map((_, id) => ({ ...CASE, id })), 'inbox.jsonl': waiting });
  expect((await startLabel(dir)).held).toHaveLength(4);
  expect(readLines(dir, 'inbox.jsonl')).toEqual(waiting);
});
