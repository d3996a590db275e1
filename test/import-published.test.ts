import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { importCases } from '../dist/index.js';
import { jevreg } from './support/cli.ts';
import { readLines } from './support/folder.ts';
import { QUESTIONS, suite, workbook } from './support/sheets.ts';

const [A, B] = ['I was charged twice', 'What does the big plan cost?'];
const WANTED = [
  [A, { route: 'billing' }],
  [B, { route: 'sales' }],
];
const each = (shape) => WANTED.map(([text, { route }], at) => shape(text, route, at + 1));
const linesOf = (dir, name) => (existsSync(join(dir, name)) ? readLines(dir, name) : []);

async function imported(content, options = {}, name = 'in.jsonl') {
  const dir = suite({ [name]: content });
  const result = await importCases(dir, join(dir, name), options);
  const cases = linesOf(dir, 'cases.jsonl').map(({ state, labels }) => [state, labels]);
  return { result, cases, inbox: linesOf(dir, 'inbox.jsonl') };
}

const chose = (from_name, value) => ({ from_name, to_name: 'text', type: Object.keys(value)[0], value });

describe('labels are read', () => {
  test.each([
    ['under expect', (state, route) => ({ state, expect: { route } })],
    ['under gold, beside a prediction', (text, route) => ({ text, gold: { Route: [route] }, route: 'other' })],
    ['in a list', (text, route) => ({ text, route: [route] })],
    ['alone under gold', (text, gold) => ({ text, gold })],
    ['in a list under label', (text, route) => ({ text, label: [route] })],
    ['as choices', (text, route) => ({ text, route: { choices: [route] } })],
    ['as a string of JSON', (text, route) => ({ text, expected: JSON.stringify({ route }) })],
    ['under a mapped key', (text, route) => ({ text, qa: { route } }), ['labels=qa']],
    [
      'by paths',
      (ticket, team) => ({ vars: { ticket, teams: [team] } }),
      ['state=vars.ticket', 'route=$.vars.teams[0]'],
    ],
    ['by a path spelt loosely', (text, team_name) => ({ text, my_vars: { team_name } }), ['route=myVars.TeamName']],
    ['beside the text that they leave', (ticket, route) => ({ vars: { ticket, route } }), ['route=vars.route']],
    ['beside a whole request', (state, route) => ({ request: { model: 'jev', state, questions: QUESTIONS }, route })],
    ['beside a request as text', (state, route) => ({ body: JSON.stringify({ state, questions: QUESTIONS }), route })],
  ])('%s', async (_, shape, map = []) => {
    expect((await imported(each(shape), { map })).cases).toEqual(WANTED);
    const cell = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
    const rows = each(shape).map((row) =>
      Object.fromEntries(Object.entries(row).map(([key, value]) => [key, cell(value)])),
    );
    expect((await imported(Papa.unparse(rows), { map }, 'in.csv')).cases).toEqual(WANTED);
  });

  test('from a row for each question', async () => {
    const rows = [
      { state: A, question: 'Which team?', label: 'billing' },
      { state: A, question: 'anger', label: 2 },
      { state: B, question: 'is_urgent', label: false },
    ];
    expect((await imported(rows)).cases).toEqual([
      [A, { route: 'billing', anger: 2 }],
      [B, { is_urgent: 0 }],
    ]);
  });
});

describe('Label Studio', () => {
  const task = (id, text, ...annotations) => ({
    id,
    annotations,
    predictions: [{ result: [chose('route', { choices: ['other'] })] }],
    data: { text },
    inner_id: id,
    total_annotations: 1,
    cancelled_annotations: 0,
  });
  const by = (route, fields = {}) => ({ completed_by: 1, result: [chose('route', { choices: [route] })], ...fields });

  test('JSON gives what people chose, and nothing that was cancelled or predicted', async () => {
    const result = [
      chose('route', { choices: ['sales', 'billing'] }),
      chose('anger', { rating: 1 }),
      chose('note', { text: ['close'] }),
    ];
    const tasks = [
      task(1, A, by('other', { was_cancelled: true }), by('billing'), by('billing')),
      task(2, B, by('other'), by('sales', { ground_truth: true })),
      task(3, 'Both at once', { result }),
      task(4, 'Nobody has looked'),
    ];
    const { cases, inbox, result: outcome } = await imported(tasks, {}, 'in.json');
    expect(cases).toEqual([...WANTED, ['Both at once', { route: ['sales', 'billing'], anger: 0 }]]);
    expect([inbox.map(({ id }) => id), outcome.unusedColumns]).toEqual([['4'], []]);
  });

  test('JSON in which two people disagree is a conflict', async () => {
    const tasks = [task(1, A, by('billing'), by('sales')), task(2, B, by('sales'))];
    await expect(imported(tasks, {}, 'in.json')).rejects.toThrow('--conflicts');
  });

  test('a control that fits no question is never proposed as the state, nor an annotator as a Noul', async () => {
    const rows = each((words, _, id) => ({
      annotation_id: id,
      annotator: 1,
      mood: '{"choices": ["sad", "cross"]}',
      words,
    }));
    const refusal = await imported(rows, {}, 'in.json').catch((error) => error.message);
    expect(refusal.match(/--map \S+/g)).toEqual(['--map QUESTION=mood,', '--map state=words.']);
  });

  test('CSV and JSON-MIN are read', async () => {
    const rows = each((text, route, id) => ({
      annotation_id: id,
      annotator: 1,
      id,
      lead_time: 1,
      sentiment: `{"choices": ["${route}"]}`,
      text,
    }));
    for (const [content, name] of [
      [Papa.unparse(rows), 'in.csv'],
      [rows, 'in.json'],
    ]) {
      expect((await imported(content, {}, name)).cases).toEqual(WANTED);
    }
  });
});

describe('labels that cannot be placed stop the import', () => {
  test.each([
    [(text, route) => ({ text, category: [route] }), {}, '--map route=category'],
    [(text, route) => ({ text, label: route, gold: route }), {}, 'looks like labels'],
    [(text) => ({ text, label: 1 }), {}, '--map is_urgent=label'],
    [(text) => ({ text, gold: 'T-7' }), {}, '--map QUESTION=gold'],
    [(text) => ({ text, annotations: [{ label: 7 }] }), {}, '--map QUESTION=annotations'],
    [(ticket, route) => ({ vars: { ticket, route } }), {}, '--map route=vars.route'],
    [(text, route) => ({ text, meta: { qa: { label: route } } }), {}, '--map route=meta.qa.label'],
    [(text, route) => ({ text, expect: { route, angr: 1 } }), {}, '--map anger=expect.angr'],
    [
      (ticket, route) => ({ vars: { ticket, route } }),
      { map: ['state=vars', 'route=vars.route'] },
      'cannot be in the state',
    ],
    [(text, route) => ({ text, vars: { route } }), { map: ['route=vars.team'] }, 'no column "vars.team"'],
    [(text, team) => ({ text, team }), { map: ['labels=team'] }, '--map QUESTION=team'],
  ])('%#', async (shape, options, said) => {
    await expect(imported(each(shape), options)).rejects.toThrow(said);
  });

  test.each(['vars', 'vars.route'])('until --ignore %s', async (ignored) => {
    const rows = each((text, route) => ({ text, vars: { route } }));
    expect((await imported(rows, { ignore: [ignored] })).inbox).toHaveLength(2);
  });
});

test('times and percentages read as the workbook shows them', async () => {
  const shown = [
    [9.5 / 24, 'h:mm', '9:30'],
    [21.5 / 24, 'hh:mm:ss', '21:30:00'],
    [21.5 / 24, 'h:mm AM/PM', '9:30 PM'],
    [21.5 / 24, '上午/下午h"时"mm"分"', '下午9时30分'],
    [1.5, '[h]:mm', '36:00'],
    [0.15, '0%', '15%'],
    [0.1256, '0.0%', '12.6%'],
    [46085.5, 'yyyy-mm-dd hh:mm', '2026-03-04 12:00:00'],
  ];
  const rows = shown.map(([value, format]) => [{ value, format, type: Number }, 'sales']);
  const { cases } = await imported(await workbook({ A: [['state', 'route'], ...rows] }), {}, 'in.xlsx');
  expect(cases.map(([state]) => state)).toEqual(shown.map(([, , text]) => text));
});

test.each([
  ['with ids', (at) => ({ id: `t${at}` })],
  ['without', () => ({})],
])('rows %s that masking would merge under different labels are refused', async (_, idOf) => {
  const rows = ['billing', 'sales'].map((route, at) => ({ ...idOf(at), text: `Call me on 1391234567${at}`, route }));
  await expect(imported(rows)).rejects.toThrow(/:2: Once masked, this is the same case as in.jsonl:1/);
  expect((await imported(rows, { mask: false })).cases).toHaveLength(2);
});

test('a state of another shape than all the others is noticed', async () => {
  const dir = suite({
    'cases.jsonl': [{ id: 'a', state: { ticket: A }, labels: { route: 'billing' } }],
    'in.csv': `text,route\n${B},sales\n`,
  });
  const said = async (...flags) => (await jevreg(dir, ['import', 'in.csv', '--dry-run', ...flags])).stdout;
  expect(await said()).toContain('ticket');
  expect(await said('--map', 'state.ticket=text', '--json')).toContain('"notices": []');
});
