import { expect, test } from 'vitest';
import { application, lookUp, type Row, SDK_CLIENT } from './support/applications.ts';
import { jevreg } from './support/cli.ts';
import { read, write } from './support/folder.ts';
import { send, wireReply } from './support/server.ts';

const DESK = `${SDK_CLIENT}
const STAFF = { desk: 'other', lobby: 'fire' };
export async function decide(text) {
  const { owner } = await ask(text, { owner: choice('Who takes it?', STAFF) });
  if (text === 'boom') throw new Error('No mailbox for dana.ortiz@corp.io');
  return { to: owner.choice, copies: [owner.choice] };
}`;
const ROWS: Row[] = [
  ['fire', { owner: 'lobby', to: 'lobby' }],
  ['other', { owner: 'desk', to: 'desk' }],
];
const WITH_PEOPLE = DESK.replace("lobby: 'fire'", "'dana.ortiz@corp.io': 'fire', 'li.wenjie@corp.io': 'money'");

const desk = (source: string, cases: Row[]) =>
  application({
    files: { 'app.js': source },
    settings: { run: '../app.js#decide', outputs: { to: {}, copies: { set: true } }, concurrency: 1 },
    cases,
  });

const leaksIn = (shown: unknown) => JSON.stringify(shown).match(/.{0,80}(ortiz|wenjie)/g);

test('why masks the details in a new wording, as its report does', async () => {
  const app = await desk(DESK, ROWS);
  await app.json('accept');
  app.edit('app.js', "lobby: 'fire'", "lobby: 'hall', 'dana.ortiz@corp.io': 'fire'");
  app.edit('app.js', 'Who takes it?', 'Who takes it, if not li.wenjie@corp.io?');
  const { edits, combinations, undo, report } = await app.json('why');
  expect(edits).toMatchObject(report.edits);
  expect(edits.map(({ part }) => part)).toContainEqual(expect.stringMatching(/person\d+@corp\.io$/));
  expect(undo.edits).not.toEqual([]);
  expect(leaksIn([edits, combinations, undo])).toBeNull();
});

test('noise masks the decisions that it tallies, and keeps them apart', async () => {
  const app = await desk(WITH_PEOPLE, [['fire', { owner: 'desk', to: 'desk', copies: ['desk'] }]]);
  let turn = 0;
  app.service.handler = (request) =>
    wireReply(request, () => ({ [turn++ % 2 ? 'li.wenjie@corp.io' : 'dana.ortiz@corp.io']: 1 }));
  const noise = await app.json('noise', '--runs', '2', '--shuffle');
  expect(noise.questions.owner.unstable).toMatchObject([
    { label: 'desk', decisions: [{ decision: 'person01@corp.io' }, { decision: 'person02@corp.io' }] },
  ]);
  expect(leaksIn(noise)).toBeNull();

  app.edit('evals/cases.jsonl', '"to":"desk"', '"to":"dana.ortiz@corp.io"');
  const { to } = (await app.json('noise', '--runs', '2')).questions;
  expect(to.unstable[0].decisions).toHaveLength(2);
  expect(leaksIn(to)).toBeNull();
});

test("history masks a case's free-text labels and decisions, and still calls them right", async () => {
  const app = await desk(WITH_PEOPLE, [['fire', { to: 'dana.ortiz@corp.io', copies: ['dana.ortiz@corp.io'] }]]);
  await app.json('accept');
  const { text } = await app.text('history', '--case', 'c0');
  expect(text.match(/person01@corp\.io\S* right/g)).toHaveLength(2);
  expect(leaksIn([text, await app.json('history', '--case', 'c0')])).toBeNull();
});

test.each(['noise', 'tune'])("%s masks the application's error", async (command) => {
  const app = await desk(DESK, [['boom', { to: 'desk' }]]);
  const result = await app.json(command);
  expect(result.missing[0].text).toContain('No mailbox for person01@corp.io');
  expect(leaksIn(result)).toBeNull();
});

test("why masks the service's refusal of an experiment", async () => {
  const app = await desk(DESK, ROWS);
  await app.json('accept');
  app.edit('app.js', "'other', lobby: 'fire'", "'fire', lobby: 'other'");
  app.service.handler = (request, response) => {
    const { desk, lobby } = request.body.questions.owner.criteria;
    return desk === lobby ? send(response, 422, { detail: 'Write to dana.ortiz@corp.io' }) : lookUp(request, response);
  };
  const result = await app.json('why');
  expect(result.missing[0].text).toContain('person01@corp.io');
  expect(leaksIn(result)).toBeNull();
});

test('a label that masking would make wrong for good is refused, and nothing is written', async () => {
  const app = await desk(DESK, ROWS);
  const before = read(app.dir, 'evals/cases.jsonl');
  const run = (...args) => jevreg(app.dir, [...args, '--suite', 'evals']);
  write(app.dir, { 'new.csv': 'input,to\nflood,dana.ortiz@corp.io\n', 'known.csv': 'id,to\nc0,dana.ortiz@corp.io\n' });
  for (const args of [
    ['add', '--state', 'flood', '--label', 'to=dana.ortiz@corp.io'],
    ['add', '--id', 'c0', '--label', 'copies=dana.ortiz@corp.io'],
    ['relabel', '--id', 'c0', '--label', 'to=dana.ortiz@corp.io'],
    ['import', 'new.csv'],
    ['import', 'known.csv'],
  ]) {
    const { code, stderr } = await run(...args);
    expect([code, stderr.replace(/\s+/g, ' ')]).toEqual([2, expect.stringContaining('it could never be right')]);
  }
  expect(read(app.dir, 'evals/cases.jsonl')).toBe(before);
  await run('add', '--state', 'ask dana.ortiz@corp.io', '--label', 'to=dana.ortiz@corp.io', '--offline');
  expect(read(app.dir, 'evals/cases.jsonl')).toContain('"to":"person01@corp.io"');
});
