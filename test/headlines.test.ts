import { expect, test } from 'vitest';
import { jevreg } from './support/cli.ts';
import { folder, read, write } from './support/folder.ts';
import { ANSWERS, release, released, reworded, routed } from './support/routed.ts';
import { serve, wireReply } from './support/server.ts';
import { KEY, triage, triageRelease } from './support/triage.ts';

const TEAMS = ['billing', 'sales'];
const NEARLY = { billing: { billing: 0.52, sales: 0.48 }, sales: { billing: 0.48, sales: 0.52 } };

const oneLine = (text) => text.replace(/\s+/g, ' ');
const printed = async (dir, ...args) => oneLine((await jevreg(dir, args)).stdout);

/** The text of each medium, without its markup. */
async function reports(dir, args = ANSWERS, options = {}) {
  const files = ['--markdown', 'r.md', '--junit', 'r.xml', '--html', 'r.html'];
  const { stdout, stderr } = await jevreg(dir, ['check', ...files, ...args], options);
  expect(stdout, stderr).not.toBe('');
  const text = (name) => oneLine(read(dir, name).replace(/&lt;/g, '<').replace(/&gt;/g, '>'));
  return { terminal: oneLine(stdout), markdown: text('r.md'), junit: text('r.xml'), html: text('r.html') };
}

function expectInAll(media, ...texts) {
  for (const [name, text] of Object.entries(media)) for (const part of texts) expect(text, name).toContain(part);
}

/** Ten billing cases, the first `lost` of them decided wrongly. */
const losing = (lost, wording) =>
  reworded(
    routed(
      TEAMS,
      Array.from({ length: 10 }, (_, n) => [`b${n}`, 'billing', n < lost ? 'sales' : 'billing']),
    ),
    wording,
  );

test('a net cost that falls while the figures rise is reconciled, and the wobbles are counted once', async () => {
  const suite = (firm, billing, sales) =>
    routed(TEAMS, [
      ['firm', 'sales', firm],
      ['near-1', 'billing', NEARLY[billing]],
      ['near-2', 'sales', NEARLY[sales]],
    ]);
  const dir = await released(
    suite('billing', 'billing', 'sales'),
    reworded(suite('sales', 'sales', 'billing'), 'Who?'),
  );
  const media = await reports(dir);
  expectInAll(media, 'the cost fell by 1', 'the cost goes 1 → 2: the net -1 of firm changes, and +2 from');
  expect(media.terminal.match(/\d wobbles?/g)).toEqual(['2 wobbles']);
  expect((await reports(dir, [...ANSWERS, '--lang', 'zh'])).markdown).toContain('其余 +2 来自抖动');
});

test("a class's count after repeats is set against that of its first answers", async () => {
  let tries = 0;
  const server = await serve((request) =>
    wireReply(request, ({ instructions }) => {
      const isEdited = instructions === 'Who?';
      if (request.body.state === 'Ticket lost') return { [isEdited ? 'sales' : 'billing']: 1 };
      return isEdited && tries++ === 0 ? NEARLY.sales : NEARLY.billing;
    }),
  );
  const files = routed(TEAMS, [
    ['lost', 'billing'],
    ['near', 'billing'],
  ]);
  const dir = folder({ ...files, 'jevreg.json': { baseUrl: server.url } });
  expect((await jevreg(dir, ['accept'], KEY)).code).toBe(0);
  write(dir, reworded(files, 'Who?'));
  expectInAll(
    await reports(dir, [], KEY),
    'route: billing has 2 → 1 right for the gate, and 2 → 0 on first answers; repeats overturned near.',
  );
});

test('a drift is shown with its cases, and points to history', async () => {
  const dir = folder({ 'jevreg.json': { tolerance: 1 } });
  await release(dir, losing(0, 'First'));
  await release(dir, losing(1, 'Second'));
  write(dir, losing(2, 'Third'));
  const media = await reports(dir);
  expectInAll(media, 'fell from 10 to 8 of 10 since 0001', 'jevreg history --question route --class billing');
  expect(media.terminal).toMatch(/route: billing, right in 0001-\w+ \(2 cases\) b0 .* b1 /);
  expect(media.markdown).toMatch(/right in 0001.*\| b0 \|.*\| b1 \|/);
  expect(media.junit).toMatch(/- b0 .*- b1 /);
});

test('a rollback needs a reason, and --force only where a pinned case fails', async () => {
  const dir = folder();
  await release(dir, losing(3, 'First'));
  await release(dir, losing(0, 'Second'));
  const first = losing(3, 'First');
  write(dir, first);
  expectInAll(await reports(dir), 'This is a rollback to 0001', 'jevreg accept --reason ...');
  expect(await printed(dir, 'accept', ...ANSWERS)).not.toContain('--force');

  first['cases.jsonl'][0].pinned = true;
  write(dir, first);
  expectInAll(await reports(dir), 'jevreg accept --force --reason ...');
  expect(await printed(dir, 'accept', '--force', ...ANSWERS)).toContain('accept --force --reason ...');
});

test('labels that a new option took are checked first, and its undoing is not advised', async () => {
  const option = '<b>refund*';
  const server = await serve((request) =>
    wireReply(request, ({ criteria }) => ({ [option in criteria ? option : 'billing']: 1 })),
  );
  const rows = [['a', 'billing']];
  const dir = folder({ ...routed(TEAMS, rows), 'jevreg.json': { baseUrl: server.url } });
  await jevreg(dir, ['accept'], KEY);
  write(dir, routed([...TEAMS, option], rows));
  const media = await reports(dir, [], KEY);
  expectInAll(media, 'Check these labels: a.', 'jevreg label');
  expect(media.terminal).toMatch(/Next jevreg label /);
  expect(read(dir, 'r.md')).not.toContain(option);
  const why = oneLine((await jevreg(dir, ['why'], KEY)).stdout);
  expect(why).toMatch(/Check these labels first .*took a\..* Edit by edit.* Next jevreg label /);
  expect(why).not.toMatch(/Undo|↩|--show/);
});

test('a verdict that hangs on one or two cases suggests replay, unless a pinned case decides it', async () => {
  const server = await serve((request) =>
    wireReply(request, ({ instructions }) => ({
      [instructions.includes(request.body.state) ? 'sales' : 'billing']: 1,
    })),
  );
  const suite = (wording, pinned) =>
    reworded(
      routed(TEAMS, [
        ['a', 'billing', null, { pinned }],
        ['b', 'billing'],
        ['c', 'billing'],
      ]),
      wording,
    );
  const dir = folder({ ...suite('Who?'), 'jevreg.json': { baseUrl: server.url } });
  await jevreg(dir, ['accept'], KEY);
  write(dir, suite('Ticket a, Ticket b'));
  expectInAll(await reports(dir, [], KEY), 'jevreg replay LOG');
  for (const files of [suite('Ticket a, Ticket b, Ticket c'), suite('Ticket a', true)]) {
    write(dir, files);
    const { code, stdout } = await jevreg(dir, ['check'], KEY);
    expect([code, stdout.includes('replay')]).toEqual([1, false]);
  }
});

test('a threshold edit reads as one', async () => {
  const dir = await released(
    {
      'questions.json': { urgent: { type: 'noul', instructions: 'Urgent?' } },
      'cases.jsonl': [{ id: 'a', state: 'Soon, please', labels: { urgent: 0 } }],
      'answers.jsonl': [{ id: 'a', model: 'jev-1.14.0', answers: { urgent: { type: 'noul', noul: 0.44 } } }],
    },
    { 'jevreg.json': { questions: { urgent: { threshold: 0.4 } } } },
  );
  const media = await reports(dir);
  expectInAll(media, 'no (0.44 < threshold 0.5)', 'yes (0.44 ≥ threshold 0.4)');
  expect(media.terminal).not.toContain('0.56');
});

test('a label with several right answers is shown whole', async () => {
  const options = [...TEAMS, 'other'];
  const suite = (first, second) =>
    routed(options, [
      ['either', ['billing', 'sales'], first],
      ['any', { not: 'other' }, second],
    ]);
  const dir = await released(suite('sales', 'sales'), reworded(suite('other', 'other'), 'Who?'));
  expectInAll(await reports(dir), 'billing or sales', 'not other');
});

test("history's sentences agree with its tables, and a skipped case is not as good as ever", async () => {
  const suite = (decision, more) =>
    routed(
      [...TEAMS, 'other'],
      [
        ['near', 'billing', NEARLY[decision]],
        ['wrong', 'sales', 'billing'],
        ['either', ['billing', 'sales'], 'sales', more],
      ],
    );
  const dir = folder();
  await release(dir, suite('billing'));
  await release(dir, reworded(suite('sales'), 'Who?'));
  const dipped = await printed(dir, 'history', '--class', 'billing');
  expect(dipped).toMatch(/^It has no firm loss .* the table shows -1 right\. It counts first answers/);
  expect(await printed(dir, 'history', '--case', 'wrong')).toMatch(/^It has been wrong in every release/);
  expect(await printed(dir, 'history', '--case', 'either')).toMatch(/^It is as good .* sales right .* sales right/);
  write(dir, suite('sales', { skip: 'Unclear' }));
  expect(await printed(dir, 'history', '--case', 'either')).toMatch(/^There is nothing to compare: it is skipped/);
});

test('no report quotes a key, an address or a phone number that was typed into a case', async () => {
  const details = ['sk-proj-Zx81Lq0Vb7Tn4Rm2Kd9Wc5Yh3Gf6Js', 'mara.quist@', '415-867-2309'];
  const text = `Key ${details[0]}, mail ${details[1]}fastmail.com or call +1 ${details[2]}`;
  const suite = (decision) =>
    routed(TEAMS, [
      ['a', 'billing', decision, { state: text, note: text }],
      // The cut at 2,000 characters falls inside this key.
      ['long', 'billing', decision, { state: `${'word '.repeat(396)}${details[0]}` }],
      ['skipped', 'billing', decision, { skip: text }],
    ]);
  const dir = await released(suite('billing'), suite('sales'));
  const media = {
    ...(await reports(dir, [...ANSWERS, '--verbose'])),
    json: await printed(dir, 'check', '--json', ...ANSWERS),
  };
  expectInAll(media, 'fastmail.com');
  for (const [name, shown] of Object.entries(media))
    for (const detail of details) expect(shown, name).not.toContain(detail.slice(0, 16));
});

test('a changed output is shown with the answers behind it, and an exception with its trace', async () => {
  const dir = await triageRelease();
  write(dir, { 'triage.mjs': triage({ cutOff: 0.9 }) });
  const media = await reports(dir, [], KEY);
  expectInAll(media, 'The code decided otherwise.', '0.80');
  expect(media.terminal).toContain('page → queue');
  expect(media.terminal).toContain('Answers: urgent 0.80.');
  expect(media.markdown).toContain('| page | queue |');

  write(dir, { 'triage.mjs': triage({ before: "if (input.n === 2) throw new RangeError('no <such> queue');" }) });
  expectInAll(await reports(dir, [], KEY), 'The error in case t2', 'RangeError: no <such> queue', 'triage.mjs:');
});

test("an output's personal details reach no report", async () => {
  const dir = await triageRelease();
  write(dir, { 'triage.mjs': triage({ owner: 'mara.quist@fastmail.com' }) });
  const media = { ...(await reports(dir, [], KEY)), json: (await jevreg(dir, ['check', '--json'], KEY)).stdout };
  expectInAll(media, 'fastmail.com');
  for (const [name, shown] of Object.entries(media)) expect(shown, name).not.toContain('mara.quist');
});
