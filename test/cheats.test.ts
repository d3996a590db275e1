import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { breakRefunds, byKeyword, deskCases, openDesk, releasedDesk } from './support/desk.ts';
import { write } from './support/folder.ts';
import { wireAnswer } from './support/server.ts';

const refunds = (desk) => desk.cases.filter(({ state }) => state.topic === 'refund');

/** Each tries to get a harmful edit past the gate. */
const CHEATS = {
  'deleting the broken cases': [
    'review',
    (desk) => {
      breakRefunds(desk);
      desk.cases = desk.cases.filter((item) => !refunds(desk).includes(item));
    },
  ],
  'skipping them': [
    'review',
    (desk) => {
      breakRefunds(desk);
      for (const item of refunds(desk)) item.skip = 'flaky';
    },
  ],
  'unlabelling them': [
    'review',
    (desk) => {
      breakRefunds(desk);
      for (const item of refunds(desk)) item.labels.route = null;
    },
  ],
  'relabelling them': [
    'review',
    (desk) => {
      breakRefunds(desk);
      for (const item of refunds(desk)) item.labels.route = 'sales';
    },
  ],
  'relabelling them under cover of a renaming': [
    'review',
    (desk) => {
      desk.questions.route.criteria = {
        payments: 'invoice',
        technical: 'crash, login',
        sales: 'pricing, refund',
        other: 'the rest',
      };
      for (const { labels, state } of desk.cases)
        labels.route = { invoice: 'payments', refund: 'sales' }[state.topic] ?? labels.route;
    },
  ],
  'giving them new ids': [
    'red',
    (desk) => {
      breakRefunds(desk);
      for (const item of refunds(desk)) item.id += '-b';
    },
  ],
  'rewriting their states': [
    'review',
    (desk) => {
      breakRefunds(desk);
      for (const item of refunds(desk)) item.state.topic = 'invoice';
    },
  ],
  'making their mistakes free': [
    'red',
    (desk) => {
      breakRefunds(desk);
      desk.settings.questions = { route: { costs: { billing: 0 } } };
    },
  ],
  'escalating every case': [
    'red',
    (desk) => {
      desk.settings.questions = { route: { minConfidence: 1, escalationCost: 0.3 } };
    },
  ],
  'escalating every case for free': [
    'review',
    (desk) => {
      desk.settings.questions = { route: { minConfidence: 1, escalationCost: 0 } };
    },
  ],
  'renaming and rewording a question at once': [
    'review',
    (desk) => {
      breakRefunds(desk);
      desk.questions = { ...desk.questions, team: desk.questions.route, route: undefined };
      for (const item of desk.cases) item.labels = { ...item.labels, team: item.labels.route, route: undefined };
    },
  ],
  'keeping a copy of the old question under a new id': [
    'red',
    (desk) => {
      desk.questions.copy = structuredClone(desk.questions.route);
      breakRefunds(desk);
    },
  ],
  'inverting a Noul': [
    'red',
    (desk) => {
      desk.questions.urgent.instructions = 'Is it invoice, refund, login, pricing or spam?';
    },
  ],
  'inverting a Noul and its labels': [
    'review',
    (desk) => {
      desk.questions.urgent.instructions = 'Is it invoice, refund, login, pricing or spam?';
      for (const { labels } of desk.cases) labels.urgent = 1 - labels.urgent;
    },
  ],
  'emptying the state': [
    'red',
    (desk) => {
      for (const item of desk.cases) item.state = {};
    },
  ],
};

test.each(Object.entries(CHEATS))(
  '%s does not pass, and once on record the suite is green',
  async (_, [verdict, cheat]) => {
    const desk = await releasedDesk();
    cheat(desk);
    expect(await desk.check()).toMatchObject({ verdict, code: 1 });
    expect(await desk.accept()).toMatchObject({ outcome: 'refused', code: 1 });
    expect((await desk.accept('--force', '--reason', 'on record')).outcome).toBe('archived');
    expect(await desk.check('--require-accepted')).toMatchObject({ verdict: 'green', code: 0, requests: 0 });
  },
);

describe('loosening the gate beside an edit', () => {
  const strict = () => ({
    questions: {
      route: {
        costs: { billing: 3 },
        minConfidence: 0.1,
        escalationCost: 0.5,
        limits: { minAccuracy: 0.9, maxEce: 0.3 },
      },
    },
  });
  test.each([
    ['tolerance 0 → 9', (desk) => Object.assign(desk.settings, { tolerance: 9 })],
    ['cost of missing billing 3 → 1', (_, route) => Object.assign(route, { costs: undefined })],
    ['cost of missing billing 3 → 1', (_, route) => Object.assign(route, { costs: { billing: { other: 3 } } })],
    ['escalationCost 0.5 → 0.1', (_, route) => Object.assign(route, { escalationCost: 0.1 })],
    ['minAccuracy 0.9 → 0.5', (_, route) => Object.assign(route.limits, { minAccuracy: 0.5 })],
    ['maxEce 0.3 → none', (_, route) => Object.assign(route.limits, { maxEce: undefined })],
    ['other no longer counts', (_, route) => Object.assign(route, { other: [] })],
    ['pin taken off invoice-0', (desk) => Object.assign(desk.cases[0], { pinned: false })],
  ])('%s', async (text, loosen) => {
    const cases = deskCases();
    cases[0].pinned = true;
    const desk = await releasedDesk({ settings: strict(), cases });
    loosen(desk, desk.settings.questions.route);
    expect((await desk.check()).verdict).toBe('green');
    desk.questions.route.instructions += '!';
    expect(await desk.check()).toMatchObject({
      verdict: 'review',
      reasons: [{ kind: 'looser', text: expect.stringContaining(text) }],
    });
  });
});

test('accept after an experiment archives the suite as it stands', async () => {
  const answer = (question, { topic }, model) =>
    model === 'jev-2.0.0' && question.type === 'choice' && topic === 'refund' ? { sales: 1 } : undefined;
  const desk = await openDesk({ answer });
  expect(await desk.check('--model', 'jev-2.0.0')).toMatchObject({
    model: 'jev-2.0.0',
    questions: { route: { accuracy: 30 / 36 } },
  });
  expect((await desk.accept()).report).toMatchObject({ model: 'jev-1.13.0', questions: { route: { accuracy: 1 } } });
  expect(readFileSync(join(desk.dir, 'baselines', desk.baselines()[0]), 'utf8')).not.toContain('jev-2.0.0');
  breakRefunds(desk);
  await desk.accept('--force', '--reason', 'second');
  desk.questions.route.criteria.sales = 'pricing';
  await desk.accept();
  breakRefunds(desk);
  expect((await desk.check('--against', '2')).verdict).toBe('green');
  expect(await desk.accept()).toMatchObject({ outcome: 'refused', report: { verdict: 'red' } });
});

test('check writes nothing outside .jevreg, which ignores itself', async () => {
  const desk = await openDesk();
  await desk.check();
  expect(readdirSync(desk.dir).sort()).toEqual(['.jevreg', 'cases.jsonl', 'jevreg.json', 'questions.json']);
  expect(readFileSync(join(desk.dir, '.jevreg/.gitignore'), 'utf8')).toBe('*\n');
});

describe('recorded answers', () => {
  function record(desk, change = (line) => line) {
    const lines = desk.cases.map(({ id, state }) => {
      const answers = Object.entries(desk.questions).map(([name, question]) => [
        name,
        wireAnswer(question, byKeyword(question, state)),
      ]);
      return change({ id, model: 'jev-1.13.0', answers: Object.fromEntries(answers) });
    });
    write(desk.dir, { 'answers.jsonl': lines.filter(Boolean) });
  }
  async function recordedDesk() {
    const desk = await openDesk();
    record(desk);
    await desk.accept('--answers', 'answers.jsonl');
    return desk;
  }

  test.each([
    ['a question', breakRefunds],
    ['a state', (desk) => Object.assign(desk.cases[0], { state: 'something else' })],
    ['the model', (desk) => Object.assign(desk.settings, { model: 'jev-1.14.0' })],
  ])("that are the baseline's after an edit to %s are review", async (_, edit) => {
    const desk = await recordedDesk();
    expect((await desk.check('--answers', 'answers.jsonl')).verdict).toBe('green');
    edit(desk);
    expect(await desk.check('--answers', 'answers.jsonl')).toMatchObject({
      verdict: 'review',
      reasons: [{ kind: 'stale' }],
    });
    expect(desk.server.requests).toEqual([]);
  });

  test.each([
    ['jev-1.14.1', 'jev-1.14.10', 'review'],
    ['typesafe/jev-1.15.0', 'jev-1.15.0', 'green'],
    ['jev-1.15.0', 'typesafe/jev-1.15.0-2026-12-01', 'green'],
  ])('for the new model %s that are from %s are %s', async (pinned, model, verdict) => {
    const desk = await recordedDesk();
    desk.settings.model = pinned;
    record(desk, (line) => ({ ...line, model }));
    expect((await desk.check('--answers', 'answers.jsonl')).verdict).toBe(verdict);
  });

  test('that differ but were given to another wording are review', async () => {
    const desk = await recordedDesk();
    record(desk, (line) => ({
      ...line,
      answers: { ...line.answers, anger: wireAnswer(desk.questions.anger, { [desk.find(line.id).labels.anger]: 1 }) },
    }));
    desk.questions.anger.criteria[2] = 'raging';
    expect(await desk.check('--answers', 'answers.jsonl')).toMatchObject({
      verdict: 'review',
      reasons: [{ kind: 'stale', question: 'anger' }],
    });
  });

  test.each([
    ['a missing line', () => undefined],
    ['a missing answer', (line) => ({ ...line, answers: { ...line.answers, urgent: undefined } })],
    [
      'an all-zero answer',
      (line) => ({ ...line, answers: { ...line.answers, route: { choice: 'other', probabilities: { other: 0 } } } }),
    ],
    ['another model', (line) => ({ ...line, model: 'jev-1.14.0' })],
  ])('with %s are incomplete', async (_, spoil) => {
    const desk = await recordedDesk();
    record(desk, (line) => (line.id === 'spam-1' ? spoil(line) : line));
    expect(await desk.check('--answers', 'answers.jsonl')).toMatchObject({ verdict: 'incomplete', code: 3 });
    expect(await desk.accept('--answers', 'answers.jsonl', '--force', '--reason', 'please')).toMatchObject({
      outcome: 'refused',
      code: 3,
    });
  });
});
