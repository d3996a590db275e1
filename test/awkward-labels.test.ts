import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportCases, importCases } from '../dist/index.js';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, readLines } from './support/folder.ts';
import { QUESTIONS, suite } from './support/sheets.ts';

const application = (outputs, files = {}) =>
  folder({
    'jevreg.json': { run: 'app.mjs#decide', outputs },
    'app.mjs': "export const decide = () => ({ y: 'k' });",
    'cases.jsonl': '',
    ...files,
  });
const casesWith = (labels) => labels.map((each, at) => ({ id: `c${at}`, input: `ticket ${at}`, labels: each }));
const labelsOf = (dir) => readLines(dir, 'cases.jsonl').map(({ labels }) => labels);

describe('a question that only the code knows', () => {
  test('keeps an option named null through add and relabel', async () => {
    const dir = application({ y: {} }, { 'cases.jsonl': casesWith([{ x: null }, { x: 'none' }]) });
    await jevreg(dir, ['add', '--state', 'zzz', '--label', 'y=null', '--label', 'x=null']);
    await jevreg(dir, ['relabel', '--id', 'c0', '--label', 'x=null']);
    await jevreg(dir, ['relabel', '--rename', 'x:none=null']);
    expect(labelsOf(dir)).toEqual([{ x: 'null' }, { x: 'null' }, { y: null, x: 'null' }]);
  });

  test('takes several right answers and "not" as JSON in a flag, and other JSON as text', async () => {
    const dir = application({ y: {} });
    const flags = ['y={"a":1}', 'route=["a","b"]', 'team={"not":"sales"}'].flatMap((flag) => ['--label', flag]);
    await jevreg(dir, ['add', '--state', 'zzz', ...flags]);
    expect(labelsOf(dir)).toEqual([{ y: '{"a":1}', route: ['a', 'b'], team: { not: 'sales' } }]);
  });

  test.for(['csv', 'xlsx', 'jsonl'])('takes its labels to another suite in %s', async (format) => {
    const labels = ['null', true, false, '007', '1.0', '1e3', '-0', 7].map((x) => ({ y: 'k', x }));
    const from = application({ y: {} }, { 'cases.jsonl': casesWith(labels) });
    const to = application({ y: {} });
    await importCases(to, (await exportCases(from, join(from, `out.${format}`))).file);
    expect(labelsOf(to)).toEqual(labels);
  });
});

describe('declared values', () => {
  const values = ['x', '"x"', '"quoted"', 'a\r\nb', 'a\rb', 'a\nb', 'ring\u0007', '', '(any)', ' x', null];

  test.for(['csv', 'xlsx', 'jsonl'])('come back from %s as they were', async (format) => {
    const outputs = { y: { values }, z: { values, set: true } };
    const labels = values.flatMap((value) => [
      { y: value, z: [value] },
      { y: { not: value }, z: { not: value } },
      { y: value === 'x' ? 'x' : [value, 'x'] },
    ]);
    const from = application(outputs, { 'cases.jsonl': casesWith(labels) });
    const to = application(outputs);
    const { file } = await exportCases(from, join(from, `out.${format}`));
    expect(await importCases(from, file)).toMatchObject({ unchanged: labels.length });
    await importCases(to, file);
    expect(labelsOf(to)).toEqual(labels);
  });

  test('null can be renamed, also where it is the whole label', async () => {
    const cases = casesWith([{ y: null }, { y: [null, 'a'] }, { y: 'b' }]);
    const dir = application({ y: { values: ['none', 'a', '(any)'] } }, { 'cases.jsonl': cases });
    await jevreg(dir, ['relabel', '--rename', 'y:null=none', '--rename', 'y:b=(any)']);
    expect(labelsOf(dir)).toEqual([{ y: 'none' }, { y: ['none', 'a'] }, { y: '(any)' }]);
  });
});

describe('add, with a label for a box', () => {
  const box = { 'questions.json': { ...QUESTIONS, where: { type: 'box', instructions: 'Where?' } } };
  const line = (labels) => ({ input: JSON.stringify({ id: 'a', state: 'Charged twice', labels }) });
  const labels = { route: 'billing', where: [1, 1, 3, 3] };

  test.for([
    ['questions', () => suite(box)],
    ['an application', () => application({ y: {} }, box)],
  ])('keeps it as written in a suite of %s', async ([, make]) => {
    const dir = make();
    await jevreg(dir, ['add'], line(labels));
    expect(labelsOf(dir)).toEqual([labels]);
    expect(await jevregJson(dir, ['add'], line(labels))).toMatchObject({ action: 'unchanged' });
  });

  test('gives it to a known case, and refuses another', async () => {
    const dir = suite({ ...box, 'cases.jsonl': [{ id: 'a', state: 'Charged twice', labels: { route: 'billing' } }] });
    await jevreg(dir, ['add'], line(labels));
    expect((await jevreg(dir, ['add'], line({ where: [0, 0, 2, 2] }))).stderr).toContain('[1,1,3,3]');
    expect(labelsOf(dir)).toEqual([labels]);
  });

  test('takes it along from an inbox line that is removed', async () => {
    const known = { id: 'a', state: 'Charged twice', labels: { route: 'billing' } };
    const dir = suite({ ...box, 'cases.jsonl': [known], 'inbox.jsonl': [{ ...known, labels }] });
    await jevreg(dir, ['add', '--id', 'a']);
    expect(labelsOf(dir)).toEqual([labels]);
  });
});
