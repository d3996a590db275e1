import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { breakRefunds, byKeyword, idsOf, openDesk, releasedDesk } from './support/desk.ts';

const freshClone = (desk) => rmSync(join(desk.dir, '.jevreg'), { recursive: true });
const askedIds = (desk) => [...new Set(desk.server.requests.map(({ body }) => Object.keys(body.questions).join()))];
const misroutesRefunds = (question, { topic }) =>
  question.type === 'choice' && topic === 'refund' ? { sales: 0.9, billing: 0.1 } : undefined;

test('a fresh clone of an unchanged suite on a pinned model sends nothing', async () => {
  const desk = await releasedDesk();
  freshClone(desk);
  expect(await desk.check()).toMatchObject({ verdict: 'green', code: 0, requests: 0, model: 'jev-1.13.0' });
  expect(desk.server.requests).toEqual([]);
});

test('one request a case, and none the second time', async () => {
  const desk = await openDesk();
  expect(await desk.check()).toMatchObject({ verdict: 'no-baseline', code: 3, requests: 36, inputTokens: 36 * 400 });
  expect(askedIds(desk)).toEqual(['route,urgent,anger']);
  expect((await desk.check()).requests).toBe(0);
  expect((await desk.accept()).report.requests).toBe(0);
});

test.each([
  ['a description', ({ route }) => Object.assign(route.criteria, { other: 'anything else' })],
  ['only the order of options', ({ route }) => Object.assign(route, { criteria: { sales: '', ...route.criteria } })],
])('editing %s asks that question alone', async (_, edit) => {
  const desk = await releasedDesk();
  freshClone(desk);
  edit(desk.questions);
  expect(await desk.check()).toMatchObject({ verdict: 'green', requests: 36 });
  expect(askedIds(desk)).toEqual(['route']);
});

test('another key order in a state is another request, and other spacing is not', async () => {
  const desk = await releasedDesk();
  const { topic, mood, n } = desk.cases[0].state;
  desk.cases[0].state = { n, mood, topic };
  expect((await desk.check()).requests).toBe(1);
  desk.cases = desk.cases.map((item) => `${JSON.stringify(item, null, 1).replaceAll('\n', '')}\n`).join('');
  expect((await desk.check()).requests).toBe(0);
});

test.each([
  ['jev-latest', 'jev-1.13.0', 'jev-1.14.0'],
  ['typesafe/jev-1.14', 'typesafe/jev-1.14-20261014', 'typesafe/jev-1.14-20261201'],
])('the alias %s costs one request, and its move is noticed', async (model, first, second) => {
  const desk = await releasedDesk({ settings: { model }, served: () => first });
  freshClone(desk);
  expect(await desk.check()).toMatchObject({ verdict: 'green', requests: 1, model: first });
  desk.served = () => second;
  desk.answer = misroutesRefunds;
  const report = await desk.check();
  expect(report).toMatchObject({
    verdict: 'red',
    model: second,
    edits: [{ part: 'model', before: first, after: second }],
  });
  expect(report.questions.route.broken).toEqual(idsOf('refund'));
});

test('an alias that cannot be resolved is not green; --offline says what it cannot know', async () => {
  const desk = await releasedDesk({ settings: { model: 'jev-latest' }, served: () => 'jev-1.13.0' });
  desk.served = () => undefined;
  expect(await desk.check()).toMatchObject({ verdict: 'incomplete', code: 3, questions: { route: { n: 36 } } });
  expect(await desk.check('--offline')).toMatchObject({
    verdict: 'green',
    requests: 0,
    notices: [expect.stringContaining('unnoticed')],
  });
});

test('a pinned name that comes back as another version has everything asked again', async () => {
  const desk = await releasedDesk();
  desk.served = () => 'jev-1.14.0';
  desk.answer = misroutesRefunds;
  desk.questions.urgent.instructions += ' Really?';
  expect(await desk.check()).toMatchObject({ verdict: 'red', model: 'jev-1.14.0' });
});

test('a service that names no version is asked at every check, and accept takes what check saw', async () => {
  const desk = await releasedDesk({ settings: { model: 'typesafe-ai/jev' } });
  expect(await desk.check()).toMatchObject({
    verdict: 'green',
    requests: 36,
    edits: [{ part: 'model', kind: 'unknown' }],
  });
  desk.answer = misroutesRefunds;
  expect((await desk.check()).verdict).toBe('red');
  desk.answer = () => undefined;
  expect(await desk.accept()).toMatchObject({ outcome: 'refused', report: { verdict: 'red', requests: 0 } });
  expect((await desk.check()).verdict).toBe('green');
});

test('`reuse` can keep unversioned answers, or none', async () => {
  const desk = await releasedDesk({ settings: { model: 'llama', reuse: 'questions' } });
  expect((await desk.check()).requests).toBe(0);
  const never = await releasedDesk({ settings: { reuse: 'never' } });
  expect((await never.check()).requests).toBe(36);
});

test('`reuse: requests` sends every question whenever one is edited', async () => {
  const desk = await releasedDesk({ settings: { model: 'llama', reuse: 'requests' } });
  expect((await desk.check()).requests).toBe(0);
  breakRefunds(desk);
  expect((await desk.check()).verdict).toBe('red');
  expect(askedIds(desk)).toEqual(['route,urgent,anger']);
});

test('--fresh reuses nothing, and a plain check does not go back to the answers that it contradicted', async () => {
  const desk = await releasedDesk();
  desk.answer = misroutesRefunds;
  expect(await desk.check('--fresh')).toMatchObject({ verdict: 'red', requests: 36 + 6 * 3 });
  const plain = await desk.check();
  expect(plain).toMatchObject({ verdict: 'red', requests: 0 });
  expect(plain.notices.join()).toContain('The last --fresh');
  expect((await desk.accept()).outcome).toBe('refused');
  desk.answer = () => undefined;
  expect((await desk.check('--fresh')).verdict).toBe('green');
  expect(await desk.check()).toMatchObject({ verdict: 'green', requests: 0, notices: [] });
});

test('--offline sends nothing, and an edit is then incomplete', async () => {
  const desk = await releasedDesk();
  breakRefunds(desk);
  expect(await desk.check('--offline')).toMatchObject({
    verdict: 'incomplete',
    code: 3,
    requests: 0,
    questions: { urgent: { n: 36 }, route: { n: 0, accuracy: null } },
  });
  expect(desk.server.requests).toEqual([]);
  await desk.check();
  expect((await desk.check('--offline')).verdict).toBe('red');
});

test('another endpoint is an edit, and shares no answers', async () => {
  const desk = await releasedDesk();
  const other = await openDesk({ answer: misroutesRefunds });
  desk.settings.baseUrl = other.server.url;
  expect(await desk.check()).toMatchObject({ verdict: 'red', edits: [{ part: 'endpoint' }] });
  expect(desk.server.requests).toEqual([]);
});

test('one missing answer is incomplete, exits 3 and cannot be accepted', async () => {
  const desk = await releasedDesk({ settings: { retries: 1 } });
  desk.questions.urgent.instructions += ' Really?';
  desk.answer = (question, state) => (state.topic === 'spam' && state.n === 2 ? 7 : byKeyword(question, state));
  expect(await desk.check()).toMatchObject({ verdict: 'incomplete', code: 3, reasons: [{ cases: ['spam-2'] }] });
  expect(await desk.accept('--force', '--reason', 'please')).toMatchObject({ outcome: 'refused', code: 3 });
  expect(desk.baselines()).toHaveLength(1);
  desk.answer = () => undefined;
  expect(await desk.check()).toMatchObject({ verdict: 'green', requests: 1 });
});

test('a skipped case is not asked, and every report lists it', async () => {
  const desk = await openDesk();
  desk.find('spam-0').skip = 'the firewall refuses it';
  const { stdout } = await desk.text('check');
  expect(desk.server.requests).toHaveLength(35);
  expect(stdout).toContain('spam-0 (the firewall refuses it)');
});
