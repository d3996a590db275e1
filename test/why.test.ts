import { expect, test } from 'vitest';
import { breakRefunds, deskCases, deskQuestions, idsOf, releasedDesk } from './support/desk.ts';

const blamed = ({ edits }) => edits.filter(({ broken }) => broken.length > 0).map(({ part, broken }) => [part, broken]);
const undone = ({ undo }) => undo.edits.map(({ part }) => part);

function editHarmlessly({ questions: { route } }) {
  route.instructions += ' Choose one.';
  route.criteria.billing += ', receipts';
  route.criteria = { technical: '', ...route.criteria, legal: 'contracts' };
}

test('of five edits it blames the harmful one alone, in under a quarter of the requests of five runs', async () => {
  const desk = await releasedDesk({ cases: deskCases(20) });
  editHarmlessly(desk);
  breakRefunds(desk);
  desk.answer = (question, { topic }) =>
    question.type === 'choice' && topic === 'spam' ? { other: 0.9, sales: 0.1 } : undefined;
  await desk.check();
  const { stderr } = await desk.text('why', '--dry-run');
  expect(desk.server.requests).toEqual([]);
  const explanation = await desk.json('why');
  expect(explanation.edits.map(({ part }) => part).sort()).toEqual([
    'criteria.billing',
    'criteria.legal',
    'criteria.sales',
    'instructions',
    'order',
  ]);
  expect(blamed(explanation)).toEqual([['criteria.sales', idsOf('refund', 20)]]);
  expect(explanation).toMatchObject({
    code: 0,
    combinations: [],
    undo: { verdict: 'green', costChange: 0, broken: 0 },
  });
  expect(undone(explanation)).toEqual(['criteria.sales']);
  expect(desk.server.requests.length).toBeLessThanOrEqual((5 * 120) / 4);
  expect(stderr).toContain(`takes ${desk.server.requests.length} requests`);
  expect(new Set(desk.server.requests.map(({ body }) => body.state.topic))).toEqual(new Set(['refund']));
  expect((await desk.text('why')).stdout).toMatch(
    /route\.criteria\.sales {2}pricing\{\+, refund\+\}\n {4}broke 20[\s\S]*Undo\n.*route\.criteria\.sales/,
  );
  desk.questions.route.criteria.sales = 'pricing';
  expect((await desk.check()).verdict).toBe('green');
});

test('it credits the edit that fixed cases, and keeps it', async () => {
  const questions = deskQuestions();
  questions.route.criteria.technical = 'crash';
  const desk = await releasedDesk({ questions });
  questions.route.criteria.technical = 'crash, login';
  breakRefunds(desk);
  const explanation = await desk.json('why');
  expect(explanation.edits).toMatchObject([
    { question: 'route', part: 'criteria.technical', broken: [], fixed: idsOf('login') },
    { question: 'route', part: 'criteria.sales', broken: idsOf('refund'), fixed: [] },
  ]);
  expect(explanation.undo).toMatchObject({
    edits: [{ part: 'criteria.sales' }],
    verdict: 'green',
    costChange: -6,
    fixed: 6,
  });
});

test('it says so when only two edits together break a case, and undoes one', async () => {
  const questions = deskQuestions();
  questions.route.criteria = {
    sales: 'pricing',
    technical: 'crash, login',
    billing: 'invoice, refund',
    other: 'the rest',
  };
  const desk = await releasedDesk({ questions });
  questions.route.criteria = {
    billing: 'invoice, refund',
    technical: 'crash, login',
    sales: 'pricing, refund',
    other: 'the rest',
  };
  const explanation = await desk.json('why');
  expect(blamed(explanation)).toEqual([]);
  expect(explanation.combinations).toMatchObject([
    { how: 'together', edits: [{ part: 'criteria.sales' }, { part: 'order' }], broken: idsOf('refund') },
  ]);
  expect(explanation.undo.edits).toHaveLength(1);
  expect((await desk.text('why')).stdout).toContain('only together');
});

test('two edits that each break the same cases are both blamed and both undone', async () => {
  const desk = await releasedDesk();
  breakRefunds(desk);
  desk.questions.route.criteria.technical += ', refund';
  desk.questions.route.instructions += '!';
  const explanation = await desk.json('why');
  expect(blamed(explanation)).toEqual([
    ['criteria.technical', idsOf('refund')],
    ['criteria.sales', idsOf('refund')],
  ]);
  expect(undone(explanation)).toEqual(['criteria.technical', 'criteria.sales']);
});

test.each([
  ['a removed option', 'criteria.sales', 'pricing', { sales: undefined }],
  ['an added option', 'criteria.bugs', 'crash', { sales: 'pricing', bugs: 'crash' }],
])('it finds %s', async (_, part, topic, options) => {
  const desk = await releasedDesk();
  desk.questions.route.instructions += '!';
  desk.questions.route.criteria = {
    billing: 'invoice, refund',
    technical: 'crash, login',
    ...options,
    other: 'the rest',
  };
  for (const { labels } of desk.cases) if (labels.route === 'sales' && !options.sales) labels.route = 'billing';
  expect(blamed(await desk.json('why'))).toEqual([[part, idsOf(topic)]]);
});

test("it finds a Noul's criterion, a level and a threshold", async () => {
  const desk = await releasedDesk({
    answer: ({ type }, { topic }) => (type === 'noul' && topic === 'crash' ? 0.7 : undefined),
  });
  desk.questions.urgent.instructions += '!';
  desk.questions.urgent.criteria = { true: 'also spam' };
  desk.questions.anger.instructions += '!';
  desk.questions.anger.criteria[1] += ' or calm';
  desk.settings.questions = { urgent: { threshold: 0.8 } };
  expect(blamed(await desk.json('why')).map(([part, ids]) => [part, ids.length])).toEqual([
    ['criteria.true', 6],
    ['threshold', 6],
    ['criteria.1', 12],
  ]);
});

test.each([
  ['can still be asked', (model) => model],
  ['is withdrawn', (model) => (model === 'jev-1.14.0' ? model : undefined)],
])('it tells the model from the wording when the old model %s', async (_, served) => {
  const desk = await releasedDesk();
  Object.assign(desk, { served, settings: { model: 'jev-1.14.0' } });
  desk.answer = ({ type }, { topic }, model) =>
    type === 'choice' && topic === 'login' && model === 'jev-1.14.0' ? { other: 0.9, technical: 0.1 } : undefined;
  desk.questions.route.instructions += '!';
  breakRefunds(desk);
  expect(blamed(await desk.json('why'))).toEqual([
    ['model', idsOf('login')],
    ['criteria.sales', idsOf('refund')],
  ]);
});

test('a single edit is blamed with no request, and a failing service blames nothing', async () => {
  const desk = await releasedDesk();
  breakRefunds(desk);
  await desk.check();
  expect(await desk.json('why')).toMatchObject({ requests: 0, edits: [{ broken: idsOf('refund') }] });
  desk.questions.route.criteria.billing += '!';
  await desk.check();
  desk.served = () => undefined;
  expect(await desk.json('why')).toMatchObject({ code: 3, edits: [], undo: null, missing: [{ kind: 'missing' }] });
});
