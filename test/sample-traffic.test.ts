import { expect, test } from 'vitest';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, readLines } from './support/folder.ts';
import { answers, call, logSuite, QUESTIONS, word } from './support/shadow-log.ts';

const many = (length, lineOf) => Array.from({ length }, (_, n) => lineOf(n));
const SAMPLE = ['sample', 'log.jsonl'];

/** The share of the shadow cases' weight that the shipping notice has. */
function noticeShare(dir) {
  const shadow = readLines(dir, 'inbox.jsonl').filter(({ source, tags }) => source === 'shadow' && !tags);
  const weightOf = (cases) => cases.reduce((sum, { weight = 1 }) => sum + weight, 0);
  const notices = shadow.filter(({ state }) => /shipped/.test(state));
  expect(notices).toHaveLength(1);
  return weightOf(notices) / weightOf(shadow);
}

test.for([
  ['with order numbers', (n) => call(n, { state: `Order ${10_000 + n} has shipped` })],
  ['in identical lines', () => ({ state: 'It has shipped', answers: answers() })],
])('a template %s that is 60% of a log is one case with 60% of the weight, draw after draw', async ([_, lineOf]) => {
  const log = (from) => many(3000, (n) => (n % 5 < 3 ? lineOf(from + n) : call(from + n)));
  const dir = logSuite({ 'log.jsonl': log(0), 'next.jsonl': log(5000) });
  expect((await jevreg(dir, SAMPLE)).stdout).toMatch(/the `weight` of 1 shadow case stands for \d{3} drawn calls/);
  expect(noticeShare(dir)).toBeCloseTo(0.6, 1);
  for (const file of ['log.jsonl', 'next.jsonl']) {
    expect((await jevregJson(dir, ['sample', file])).reweighted.cases).toBe(1);
    expect(noticeShare(dir)).toBeCloseTo(0.6, 1);
  }
});

test.for([
  [(n) => ({ amount: n, days: n % 30 }), 190],
  [(n) => ({ amount: `${n}`, note: 'refund' }), 190],
  [(n) => `Transfer ${1000 + n} to savings`, 190],
  [(n) => `The invoice $${1000 + n} is wrong`, 190],
  [(n) => `退款${1000 + n}元`, 190],
  [(n) => ({ plan_id: n % 3, customerId: 1000 + n }), 3],
  [(n) => `订单号：${202_600 + n} 还没发货`, 1],
])('states such as %s give %i cases', async ([stateOf, cases]) => {
  const dir = logSuite({ 'log.jsonl': many(400, (n) => call(n, { state: stateOf(n) })) });
  expect((await jevregJson(dir, SAMPLE)).toInbox).toBe(cases);
});

const APPLICATION = {
  'app.mjs': 'export const decide = () => ({});',
  'jevreg.json': {
    run: 'app.mjs#decide',
    outputs: { action: { values: ['page', 'queue', null] }, tags: { set: true }, reply: {} },
  },
};

test("an application's runs become cases with `input` and output labels, and its inner calls do not", async () => {
  const outputs = { action: 'queue', tags: ['vip'], reply: 'Call 13812345678' };
  const log = [
    { id: 'a', state: 'built from a', answers: answers() },
    { id: 'a', input: { body: 'Mine is 13812345678' }, outputs, answers: answers() },
    {
      id: 'a',
      actual: { action: null, tags: ['vip', 'refund'], reply: 'Call 13812345678', is_urgent: 1, closed_by: 'li' },
    },
    { id: 'b', input: 7 },
    { id: 'b', outputs, actual: { action: 'page' } },
  ];
  const dir = folder({ ...APPLICATION, 'log.jsonl': log });
  expect(await jevregJson(dir, [...SAMPLE, '--actual-is-label'])).toMatchObject({
    calls: 2,
    unreadable: 0,
    questions: {
      action: { compared: 2, agreed: 0 },
      tags: { compared: 1, agreed: 0 },
      reply: { compared: 1, agreed: 1 },
    },
  });
  const [labelled] = readLines(dir, 'cases.jsonl');
  expect([labelled.input, labelled.state]).toEqual([{ body: 'Mine is 13805550001' }, undefined]);
  expect(labelled.labels).toEqual({ action: null, tags: ['refund', 'vip'], reply: 'Call 13805550001', is_urgent: 1 });
  expect(readLines(dir, 'inbox.jsonl')).toMatchObject([
    { input: 7, labels: { action: 'page' }, logged: { outputs: { tags: ['vip'] } } },
  ]);
  expect(read(dir, 'inbox.jsonl')).not.toContain('13812345678');

  const plain = logSuite({ 'log.jsonl': log });
  expect(await jevregJson(plain, SAMPLE)).toMatchObject({
    calls: 1,
    toInbox: 1,
    questions: { is_urgent: { compared: 1 } },
  });
});

test("a logged state is not taken for an application's input unless the user says so", async () => {
  const dir = folder({ ...APPLICATION, 'log.jsonl': [call(1)] });
  const { code, stderr } = await jevreg(dir, SAMPLE);
  expect([code, stderr]).toEqual([2, expect.stringContaining('--map input=state')]);
  await jevreg(dir, [...SAMPLE, '--map', 'input=state']);
  expect(readLines(dir, 'inbox.jsonl')).toMatchObject([{ input: call(1).state }]);
});

test('a call with images is left out, with a pointer to `run`', async () => {
  const result = await jevregJson(logSuite({ 'log.jsonl': [call(1), call(2, { assets: 1 })] }), SAMPLE);
  expect(result).toMatchObject({
    toInbox: 1,
    notices: [{ kind: 'assets', message: expect.stringContaining('`run`') }],
  });
});

test('a whole request body is never the state', async () => {
  const body = (n) => ({ model: 'jev', state: { ticket: word(n) }, questions: QUESTIONS });
  const dir = logSuite({
    'log.jsonl': [{ state: body(1) }],
    'app.jsonl': [{ sent: JSON.stringify(body(2)) }, { sent: body(3) }],
  });
  await jevreg(dir, SAMPLE);
  await jevreg(dir, ['sample', 'app.jsonl', '--map', 'state=sent']);
  expect(
    readLines(dir, 'inbox.jsonl')
      .map(({ state }) => state.ticket)
      .sort(),
  ).toEqual([1, 2, 3].map(word));
});

test('fields are named, and labels unwrapped, as `import` does', async () => {
  const dir = logSuite({
    'log.csv': 'Ticket ID,Message Body,Answers.Route\n1,first,billing\n2,second,sales\n',
    'truth.csv': 'ticket_id,Is Urgent,Route\n1,真,"[""sales""]"\n2,假,"{""choices"": [""sales""]}"\n',
  });
  const args = ['sample', 'log.csv', '--map', 'state=message_body', '--actual', 'truth.csv', '--actual-is-label'];
  expect((await jevregJson(dir, args)).questions.route).toMatchObject({ compared: 2, agreed: 1 });
  const labels = Object.fromEntries(readLines(dir, 'inbox.jsonl').map(({ id, labels }) => [id, labels]));
  expect(labels).toEqual({ 1: { is_urgent: 1, route: 'sales' }, 2: { is_urgent: 0, route: 'sales' } });
});

test.for([
  ['closed in mid-cell', { 10: '"Paid" it says' }, 1],
  ['never closed', { 10: '"Paid it says' }, 1],
  ['before a quoted cell', { 10: '"Paid it says', 150: '"fine,\nthanks"' }, 1],
  ['before an inch mark', { 10: '"Paid it says', 150: 'a screen of 27"' }, 1],
  ['in the last row', { 199: '"Paid it says' }, 1],
])('a stray quote %s spoils only its own row', async ([_, cells, unreadable]) => {
  const rows = many(200, (n) => `${n},${cells[n] ?? word(n)},other\n`);
  const dir = logSuite({ 'log.csv': `id,state,answers.route\n${rows.join('')}` });
  expect(await jevregJson(dir, ['sample', 'log.csv'])).toMatchObject({ calls: 200 - unreadable, unreadable });
});

test("JSON after a logger's prefix is read, and the tail of a torn line is not", async () => {
  const lines = [
    `2026-11-02 09:30:00,267 INFO [triage] ${JSON.stringify(call(1))}`,
    'INFO:root:{"state": "b"}',
    'ed", "x": {"state": "c"}',
  ];
  expect(await jevregJson(logSuite({ 'log.jsonl': lines.join('\n') }), SAMPLE)).toMatchObject({
    calls: 2,
    unreadable: 1,
  });
});

test('outputs that no run has are looked for under `outputs`', async () => {
  const { notices } = await jevregJson(folder({ ...APPLICATION, 'log.jsonl': [{ input: 'a' }] }), SAMPLE);
  expect(notices.map(({ message }) => message)).toEqual([expect.stringContaining('--map outputs=PATH')]);
});

test('the few calls that never got an answer are found among thousands that were tried again', async () => {
  const failed = (n) => call(n, { answers: undefined, error: 'HTTP 429', retryable: true });
  const dir = logSuite({ 'log.jsonl': [...many(3015, failed), ...many(3000, call)] });
  expect((await jevregJson(dir, SAMPLE)).reasons.error).toBe(15);
});
