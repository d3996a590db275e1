import { expect, test } from 'vitest';
import { jevregJson } from './support/cli.ts';
import { readLines } from './support/folder.ts';
import { logSuite, word } from './support/shadow-log.ts';

const statesIn = (dir, file) => Object.fromEntries(readLines(dir, file).map(({ id, state }) => [id, state]));

const TWO = { 1: 'refund, please', 2: 'app crash' };

test.for([
  ['spaces before quotes', 'id, state, route\n1, "refund, please", billing\n2, "app crash", technical\n', TWO],
  ['spaces and quoted names', '"id", "state", "route"\n1, "refund, please", billing\n2, app crash, other\n', TWO],
  ['a title and semicolons', 'Tickets, May\n\nid;state;route\n1;refund, please;billing\n;;\n2;app crash;other', TWO],
  ['tabs and old Mac line ends', 'id\tstate\troute\r1\trefund, please\tbilling\r2\tapp crash\tother\r', TWO],
  ['mixed line ends', 'id,state,route\r\r\n1,"refund, please",billing\r2,app crash,other\n', TWO],
  [
    'two files joined end to end',
    '\ufeffid,state,route\n1,"refund, please",billing\n\ufeffid,state,route\n2,app crash,other\n',
    TWO,
  ],
  [
    'Windows line ends inside a cell',
    'id,route,state\r\n1,billing,"say ""hi""\r\nthen go"\r\n2,other,退款\r\n',
    { 1: 'say "hi"\nthen go', 2: '退款' },
  ],
  [
    'a quote inside a bare cell',
    'id, state, route\n1, a 5" disk, sales\n2, "one, two\nthree", other\n',
    { 1: 'a 5" disk', 2: 'one, two\nthree' },
  ],
])('sample, add and import read the same rows from CSV with %s', async ([, csv, states]) => {
  const [sampled, added, imported] = [1, 2, 3].map(() => logSuite({ 'in.csv': csv }));
  await Promise.all([
    jevregJson(sampled, ['sample', 'in.csv']),
    jevregJson(added, ['add', '--from', 'in.csv', '--id', '2', '--label', 'route=other']),
    jevregJson(imported, ['import', 'in.csv']),
  ]);
  expect(statesIn(sampled, 'inbox.jsonl')).toEqual(states);
  expect(statesIn(added, 'cases.jsonl')).toEqual({ 2: states[2] });
  expect(statesIn(imported, 'cases.jsonl')).toEqual(states);
});

test('a CSV log large enough for threads is never cut inside a cell', { timeout: 120_000 }, async () => {
  const stateOf = (n) => `${word(n)} said "no",\n${'and\n'.repeat(100)}left`;
  const rows = Array.from({ length: 25_000 }, (_, n) => `${n},"${stateOf(n).replaceAll('"', '""')}"\n`);
  rows[20_000] = '20000,"mis"quoted\n';
  const dir = logSuite();
  const result = await jevregJson(dir, ['sample'], { input: `Title\nid,state\n${rows.join('')}` });
  expect(result).toMatchObject({ calls: 24_999, unreadable: 1, logs: [{ examples: [{ line: 20_003 }] }] });
  const inbox = readLines(dir, 'inbox.jsonl');
  expect([inbox.length, inbox.filter(({ id, state }) => state !== stateOf(Number(id)))]).toEqual([190, []]);
});

test('a quote that is never closed in a large CSV log spoils only its own row', { timeout: 120_000 }, async () => {
  const dir = logSuite({ log: `id,state\n1,fine\n2,"open\n${`3,${'and so on '.repeat(400)}\n`.repeat(9000)}` });
  const result = await jevregJson(dir, ['sample', 'log']);
  expect(result).toMatchObject({ calls: 9001, unreadable: 1, logs: [{ examples: [{ line: 3 }] }] });
});

test('a CSV log can mark a failed attempt', async () => {
  const dir = logSuite({ log: 'id,state,answers.route,error,retryable\n1,a,,HTTP 500,True\n1,a,sales,,False\n' });
  expect(await jevregJson(dir, ['sample', 'log'])).toMatchObject({ calls: 1, errors: 0, failedAttempts: 1 });
});
