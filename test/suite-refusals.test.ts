import { expect, test } from 'vitest';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder } from './support/folder.ts';

const QUESTIONS = {
  urgent: { type: 'noul', instructions: 'Is it urgent?' },
  size: { type: 'score', criteria: ['small', 'medium', 'large'] },
  route: { type: 'choice', criteria: { billing: null, sales: null, None: null, 'Not specified': null } },
};

const suite = ({ settings = {}, questions = QUESTIONS as object, item = {} }) =>
  folder({
    'jevreg.json': { model: 'offline', ...settings },
    'questions.json': questions,
    'cases.jsonl': JSON.stringify({ id: 'a', state: 'billing', labels: { urgent: 1 }, ...item }),
  });

test.each([
  ["a case's questions", { item: { questions: QUESTIONS } }, 'run: FILE#FUNCTION'],
  ["a case's assets", { item: { assets: {} } }, 'run: FILE#FUNCTION'],
  ['an input with no application', { item: { state: undefined, input: 1 } }, 'run: FILE#FUNCTION'],
  [
    'an image in a question',
    { questions: { urgent: { type: 'noul', instructions: `Like <image:${'0a'.repeat(16)}>?` } } },
    'run: FILE#FUNCTION',
  ],
  ['a threshold on a Score', { settings: { questions: { size: { threshold: 0.5 } } } }, 'run: FILE#FUNCTION'],
  ['a cut-off on a Score', { settings: { questions: { size: { threshold: 1.5 } } } }, 'run: FILE#FUNCTION'],
  ['bands on a Noul', { settings: { questions: { urgent: { bands: [0.3, 0.7] } } } }, 'run: FILE#FUNCTION'],
  [
    'two thresholds on a Noul',
    { settings: { questions: { urgent: { threshold: [0.3, 0.7] } } } },
    'run: FILE#FUNCTION',
  ],
  ['outputs with no application', { settings: { outputs: { action: null } } }, 'run: FILE#FUNCTION'],
  ['a weight of 0', { item: { weight: 0 } }, 'a number above 0'],
  ['a list with an unknown option', { item: { labels: { route: ['billing', 'sale'] } } }, '"sale" is not a label'],
  ['a label that every answer meets', { item: { labels: { urgent: [0, 1] } } }, 'tests nothing'],
  ['a label of an unknown form', { item: { labels: { route: { any: 'sales' } } } }, '{"not": "OPTION"}'],
])('%s is refused, with what to do', async (_, parts, advice) => {
  const { code, stderr } = await jevreg(suite(parts), ['check']);
  expect(code).toBe(2);
  expect(stderr.replace(/\s+/g, ' ')).toContain(advice);
});

test("a whole request, and the AI SDK's boolean, read as questions", async () => {
  const questions = {
    model: 'x',
    state: {},
    questions: { urgent: { type: 'boolean', instructions: 'Is it urgent?' } },
  };
  expect((await jevregJson(suite({ questions }), ['check'])).questions.urgent).toMatchObject({ type: 'noul', n: 1 });
});

test('none is the catch-all only when no other option is, and the report says which was taken', async () => {
  const report = await jevregJson(suite({}), ['check']);
  expect(report.questions.route.rules.other).toEqual(['Not specified']);
  expect(report.notices.join()).toContain('Not specified is taken for the catch-all, and None for an ordinary option');
  const questions = { ...QUESTIONS, route: { type: 'choice', criteria: { billing: null, None: null } } };
  expect((await jevregJson(suite({ questions }), ['check'])).questions.route.rules.other).toEqual(['None']);
});

test('advice on a Score names the level that its cases go to', async () => {
  const line = (_, n) => JSON.stringify({ id: n, state: `large ${n}`, labels: { size: 0 } });
  const dir = folder({
    'jevreg.json': { model: 'offline' },
    'questions.json': QUESTIONS,
    'cases.jsonl': Array.from({ length: 6 }, line).join('\n'),
  });
  expect((await jevregJson(dir, ['check'])).questions.size.findings[0].text).toContain('stands apart from level 2');
});

test('a label that many cases share is listed three times, and then counted', async () => {
  const line = (_, n) => JSON.stringify({ id: n, state: `${n}`, labels: { route: 'old' } });
  const dir = folder({ 'questions.json': QUESTIONS, 'cases.jsonl': Array.from({ length: 9 }, line).join('\n') });
  const { stderr } = await jevreg(dir, ['check']);
  expect(stderr.match(/is not a label/g)).toHaveLength(4);
  expect(stderr.replace(/\s+/g, ' ')).toContain('6 more lines');
});

test("settings that cannot be read are not held against the cases' inputs", async () => {
  const dir = folder({ 'jevreg.json': '{"run": ', 'cases.jsonl': '{"id": 1, "input": 1, "labels": {"action": "a"}}' });
  const { stderr } = await jevreg(dir, ['check']);
  expect(stderr).toContain('jevreg.json');
  expect(stderr).not.toContain('cases.jsonl');
});
