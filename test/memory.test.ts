import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accept } from '../dist/index.js';
import { jevregJson } from './support/cli.ts';
import { breakRefunds, deskCases, deskQuestions, idsOf, releasedDesk } from './support/desk.ts';
import { read, write } from './support/folder.ts';
import { commit, git } from './support/repository.ts';

const latest = (desk) => desk.baselines().at(-1).replace('.jsonl', '');
const stepsIn = ({ instructions }) => instructions.split('!').length - 1;

/** Each "!" in the instructions sends one more login ticket to sales. */
const losesLogins = (question, { topic, n }) =>
  question.type === 'choice' && topic === 'login' && n < stepsIn(question) ? { sales: 0.9, technical: 0.1 } : undefined;

async function step(desk, options) {
  desk.questions.route.instructions += '!';
  return accept(desk.save(), options);
}

test('losses that tolerance forgives add up, until one is accepted with a reason', async () => {
  const desk = await releasedDesk({ settings: { tolerance: 2 }, answer: losesLogins });
  const best = latest(desk);
  expect((await step(desk)).report.summary).toBe(
    '`tolerance` forgave a loss in 1 class, and the cost rose by 1. 1 case broke and 0 were fixed.',
  );
  // A reason on a green release puts nothing on record.
  expect((await step(desk, { reason: 'Tidy up' })).outcome).toBe('archived');
  expect((await desk.check()).verdict).toBe('green');
  const { outcome, report } = await step(desk);
  expect([outcome, report.verdict]).toEqual(['refused', 'red']);
  expect(report.worse).toEqual([{ question: 'route', label: 'technical', kind: 'drift', release: best }]);
  expect(report.reasons[0]).toMatchObject({
    cases: idsOf('login', 3),
    text: expect.stringContaining(`12 to 9 of 12 since ${best}`),
  });
  expect((await desk.json('why')).undo).toMatchObject({ verdict: 'green', edits: [{ part: 'instructions' }] });

  await desk.accept('--force', '--reason', 'Sales wants these');
  expect(read(desk.dir, 'CHANGELOG.md')).toContain(`since ${best}`);
  expect((await step(desk)).outcome).toBe('archived');
});

test('a class that sinks a little with each model version is stopped', async () => {
  const cases = deskCases(15);
  const answer = ({ type }, { topic, n }, model) =>
    type === 'noul' && topic === 'crash'
      ? 0.52 + 0.03 * n - 0.01 * (n % 2 ? 1 : 3) * Number(model.split('.')[2]) * (n < 6)
      : undefined;
  const desk = await releasedDesk({ cases, answer });
  const verdicts = [];
  for (let patch = 1; patch <= 12 && verdicts.at(-1) !== 'red'; patch++) {
    desk.settings.model = `jev-1.13.${patch}`;
    const { report } = await accept(desk.save());
    verdicts.push(report.verdict);
    if (report.verdict === 'red')
      expect(report.worse).toMatchObject([{ kind: 'drift', question: 'urgent', label: '1' }]);
  }
  expect([verdicts[0], verdicts.at(-1)]).toEqual(['green', 'red']);
});

const away = {
  skipped: (item) => [{ ...item, skip: 'later' }],
  removed: () => [],
  relabelled: (item) => [{ ...item, labels: { ...item.labels, route: 'sales' } }],
  unlabelled: (item) => [{ ...item, labels: { urgent: 0 } }],
};

test.for(Object.keys(away))(
  'cases that were %s while an edit broke them are stopped when they come back',
  async (how) => {
    const desk = await releasedDesk();
    desk.cases = deskCases().flatMap((item) => (item.state.topic === 'refund' ? away[how](item) : [item]));
    const first = latest(desk);
    expect((await accept(desk.save())).outcome).toBe('archived');
    breakRefunds(desk);
    expect((await accept(desk.save())).outcome).toBe('archived');
    // A case is known by its state too.
    desk.cases = deskCases().map((item) =>
      item.id === 'refund-0' && how === 'removed' ? { ...item, id: 'again' } : item,
    );
    const report = await desk.check();
    expect(report).toMatchObject({ verdict: 'red', worse: [{ kind: 'drift', label: 'billing', release: first }] });
    expect(report.reasons[0].cases).toHaveLength(6);
  },
);

test('a question that is removed and comes back broken is stopped', async () => {
  const desk = await releasedDesk();
  const { route: _, ...others } = deskQuestions();
  Object.assign(desk, { questions: others, cases: deskCases().flatMap(away.unlabelled) });
  await accept(desk.save(), { reason: 'Not needed' });
  Object.assign(desk, { questions: deskQuestions(), cases: deskCases() });
  breakRefunds(desk);
  expect((await desk.check()).worse).toMatchObject([{ kind: 'drift', question: 'route', label: 'billing' }]);
});

test('cases with new ids are paired by state, and a set that shares too little is review with no edit', async () => {
  const desk = await releasedDesk();
  desk.cases = deskCases().map((item) => ({ ...item, id: `new-${item.id}` }));
  expect(await desk.check()).toMatchObject({
    verdict: 'green',
    accepted: null,
    setChanges: { added: [], removed: [] },
  });
  breakRefunds(desk);
  expect((await desk.check()).questions.route.broken).toEqual(idsOf('new-refund'));
  desk.questions = deskQuestions();
  desk.cases = desk.cases.map((item) => ({ ...item, state: { ...item.state, channel: 'mail' } }));
  const report = await desk.check();
  expect([report.verdict, report.reasons[0].text]).toEqual(['review', expect.stringContaining('more than a fifth')]);
});

test('a new question with no labelled case is review', async () => {
  const desk = await releasedDesk();
  desk.questions.spam = { type: 'noul', instructions: 'Is it spam?' };
  expect(await desk.check()).toMatchObject({ verdict: 'review', reasons: [{ question: 'spam' }] });
  desk.find('spam-0').labels.spam = 1;
  expect((await desk.check()).verdict).toBe('green');
});

test('an exact return is named as a rollback, and needs only a reason unless a pin fails', async () => {
  const broken = { questions: { box: { type: 'box', instructions: 'The logo' }, ...deskQuestions() } };
  breakRefunds(broken);
  const desk = await releasedDesk(broken);
  const first = latest(desk);
  desk.questions = deskQuestions();
  await accept(desk.save());
  desk.questions = JSON.parse((await desk.text('history', '--show', '1')).stdout);
  expect(Object.keys(desk.questions)).toEqual(['box', 'route', 'urgent', 'anger']);
  expect(await desk.accept()).toMatchObject({
    needs: ['reason'],
    report: { verdict: 'red', rollbackTo: first, summary: expect.stringMatching(`^This is a rollback to ${first}`) },
  });
  desk.find('refund-0').pinned = true;
  expect((await desk.accept('--reason', 'Back')).needs).toEqual(['force']);
  desk.find('refund-0').pinned = false;
  expect((await desk.accept('--reason', 'Back')).outcome).toBe('archived');
  expect(read(desk.dir, 'CHANGELOG.md')).toContain(`Changed: rollback to ${first}`);
});

test('a new option that takes older labels leads with checking them', async () => {
  const desk = await releasedDesk();
  desk.questions.route.criteria.refunds = 'refund';
  desk.answer = ({ type }, { topic }) => (type === 'choice' && topic === 'spam' ? { other: 1 } : undefined);
  expect(await desk.check()).toMatchObject({
    verdict: 'red',
    summary: expect.stringMatching(/^Check these labels: refund-0/),
    labelsToCheck: [{ question: 'route', option: 'refunds', cases: idsOf('refund') }],
  });
});

test('widening a label beside an edit is lost cover', async () => {
  const desk = await releasedDesk();
  breakRefunds(desk);
  for (const id of idsOf('refund')) desk.find(id).labels.route = ['billing', 'sales'];
  const report = await desk.check();
  expect(report.verdict).not.toBe('green');
  expect(report.reasons).toContainEqual(expect.objectContaining({ kind: 'cover', cases: idsOf('refund') }));
});

test('an explicit reuse silences the notice about a name that is no version', async () => {
  const desk = await releasedDesk({ settings: { model: 'openjev-4b:latest' } });
  expect(await desk.check()).toMatchObject({ requests: 36, notices: [expect.stringContaining('names no version')] });
  desk.settings.reuse = 'questions';
  expect(await desk.check()).toMatchObject({ verdict: 'green', notices: [] });
});

async function repository(given) {
  const desk = await releasedDesk(given);
  git(desk.dir, 'init', '-b', 'main');
  commit(desk.dir);
  git(desk.dir, 'checkout', '-b', 'pr');
  return Object.assign(desk, { gate: () => jevregJson(desk.dir, ['check', '--against', 'main', '--allow-accepted']) });
}

test('--allow-accepted takes only a reason for the very loss', async () => {
  const desk = await repository({ answer: losesLogins });
  await step(desk, { force: true, reason: 'Sales wants it' });
  expect(await desk.gate()).toMatchObject({ code: 0, verdict: 'red' });
  // Each of these two steps is green, and together they hide the loss of the refunds.
  desk.cases = deskCases().filter(({ state }) => state.topic !== 'refund');
  await accept(desk.save(), { reason: 'Fewer cases' });
  breakRefunds(desk);
  await accept(desk.save(), { reason: 'Reword sales' });
  expect(await desk.gate()).toMatchObject({
    code: 1,
    standing: { text: expect.stringContaining('was stopped for this') },
  });
});

test.for([
  ['accepted with a reason', 'refund', 'billing', 0],
  ['could not see', 'quote', 'other', 1],
])('a branch that only adds a case, beside a loss that its target %s', async ([, topic, route, code]) => {
  const desk = await repository();
  const line = `${JSON.stringify({ id: 'new', state: { topic, mood: 'calm' }, labels: { route } })}\n`;
  const file = join(desk.dir, 'cases.jsonl');
  writeFileSync(file, readFileSync(file, 'utf8') + line);
  await accept(desk.dir);
  commit(desk.dir);
  git(desk.dir, 'checkout', 'main');
  desk.questions.route.criteria.sales = 'pricing, refund, quote';
  write(desk.dir, { 'questions.json': desk.questions });
  await accept(desk.dir, { force: true, reason: 'Sales takes refunds' });
  commit(desk.dir);
  git(desk.dir, 'checkout', 'pr');
  git(desk.dir, 'merge', 'main', '-m', 'merge');
  expect((await desk.gate()).code).toBe(code);
});
