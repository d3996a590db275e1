import { once } from 'node:events';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { jevreg, start } from './support/cli.ts';
import { folder, read, readLines, write } from './support/folder.ts';
import { killEnv } from './support/kill.ts';
import { startLabel } from './support/label.ts';

const questions = {
  urgent: { type: 'noul', instructions: 'Is it urgent?' },
  route: { type: 'choice', criteria: { billing: 'Money', technical: 'Bugs', other: null } },
};
const logged = {
  model: 'jev-1.14.0',
  answers: { urgent: { noul: 0.8125 }, route: { choice: 'other', probabilities: { other: 0.5625, billing: 0.4375 } } },
  actual: { route: 'technical' },
  error: 'reopened',
};
const waiting = (id, more = {}) => ({ id, state: `ticket ${id}`, labels: {}, source: 'disagreement', logged, ...more });
const suite = (inbox, cases = []) =>
  folder({ 'questions.json': questions, 'inbox.jsonl': inbox, 'cases.jsonl': cases });

const show = async (server, id = undefined) => (await server.act({ kind: 'show', id })).snapshot.item;
const label = (server, { id, version }, question, option) =>
  server.act({ kind: 'label', id, version, question, option });

test('a finished case adds one line to the set, with its state and unknown fields intact', async () => {
  const state = '{"2":"b","1":"a","order":12345678901234567890}';
  const earlier = '{ "id": "old", "state": "x", "labels": {"urgent": "是"} }\r\n';
  const dir = suite(`{"id":7,"state":${state},"labels":{},"team":"eu","logged":{}}\n`, earlier);
  const server = await startLabel(dir);
  const { snapshot } = await label(server, await show(server), 'urgent', null);
  expect(read(dir, 'cases.jsonl')).toBe(earlier);
  await label(server, snapshot.item, 'route', 'billing');
  expect(read(dir, 'cases.jsonl')).toBe(
    `${earlier}{"id":7,"state":${state},"labels":{"urgent":null,"route":"billing"},"team":"eu"}\r\n`,
  );
  expect(read(dir, 'inbox.jsonl')).toBe('');
  expect(read(dir, '.gitattributes')).toContain('/cases.jsonl merge=jevreg');
  expect(await server.stop('SIGINT')).toMatchObject({ code: 0, stderr: expect.stringContaining('Finished 1 case') });
});

test('nothing from the log leaves the server before the person has chosen', async () => {
  const server = await startLabel(suite([waiting('a'), waiting('b')]));
  const first = await server.act({ kind: 'show' });
  expect(JSON.stringify(first)).not.toMatch(/8125|5625|4375|actual|disagreement|reopened|jev-1/);
  const second = await label(server, first.snapshot.item, 'urgent', '0');
  expect(second.snapshot.item.rows[0].jev).toMatchObject({ option: '1', probability: 0.8125 });
  expect(JSON.stringify(second)).not.toMatch(/5625|4375|actual|disagreement|reopened/);
  const { recap, snapshot } = await label(server, second.snapshot.item, 'route', 'billing');
  expect(recap).toMatchObject({
    source: 'disagreement',
    error: 'reopened',
    rows: [{}, { jev: { option: 'other' }, actual: 'technical' }],
  });
  expect(JSON.stringify(await label(server, snapshot.item, 'route', null))).not.toMatch(/8125|5625|actual/);
});

test('a log that kept only the decision still shows it', async () => {
  const server = await startLabel(suite([waiting('a', { logged: { answers: { route: { choice: 'other' } } } })]));
  expect((await label(server, await show(server), 'route', 'billing')).snapshot.item.rows[1].jev).toEqual({
    option: 'other',
    model: null,
    isRight: false,
    isApplication: false,
  });
});

test('a discarded case is not drawn again, even from a fresh clone, unless the discard was undone', async () => {
  const calls = ['spam', 'a mistake', 'a fine one'].map((state, at) => ({ id: `t-${at}`, state }));
  const dir = folder({
    'questions.json': questions,
    'log.jsonl': calls,
    'later.jsonl': [{ id: 'x', state: 'SPAM 2' }],
  });
  await jevreg(dir, ['sample', 'log.jsonl']);
  const server = await startLabel(dir);
  const discard = async (id) => server.act({ kind: 'discard', id, version: (await show(server, id)).version });
  await discard('t-0');
  await server.act({ kind: 'undo', token: (await discard('t-1')).token });
  await server.stop('SIGINT');
  for (const name of ['.jevreg', 'inbox.jsonl']) rmSync(join(dir, name), { recursive: true });
  await jevreg(dir, ['sample', 'log.jsonl', 'later.jsonl']);
  expect(
    readLines(dir, 'inbox.jsonl')
      .map(({ id }) => id)
      .sort(),
  ).toEqual(['t-1', 't-2']);
  expect(read(dir, 'discarded.jsonl')).not.toContain('spam');
});

test('a case keeps at least one label', async () => {
  const server = await startLabel(suite([waiting('a')]));
  const { snapshot } = await label(server, await show(server), 'urgent', null);
  expect(await label(server, snapshot.item, 'route', null)).toEqual({ refusal: 'allBlank' });
});

test('undoing any run of actions gives back both files byte for byte', async () => {
  const dir = suite(
    ['a', 'b', 'c', 'd'].map((id) => waiting(id)),
    [{ id: 'old', state: 'x', labels: { urgent: 1 } }],
  );
  const files = () => [read(dir, 'inbox.jsonl'), read(dir, 'cases.jsonl')];
  const server = await startLabel(dir);
  const action = fc.oneof(
    {
      weight: 5,
      arbitrary: fc
        .constantFrom(
          ['urgent', '0'],
          ['urgent', '1'],
          ['urgent', null],
          ['route', 'billing'],
          ['route', 'technical'],
          ['route', null],
        )
        .map(([question, option]) => ({ kind: 'label', question, option })),
    },
    { weight: 1, arbitrary: fc.constantFrom({ kind: 'discard' }, { kind: 'note', note: 'why\n"so"' }) },
  );
  const steps = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'd'), action), { minLength: 4, maxLength: 10 });
  const property = fc.asyncProperty(steps, async (run) => {
    const history = [];
    for (const [wanted, step] of run) {
      const [item, before] = [await show(server, wanted), files()];
      const { token } = item ? await server.act({ ...step, id: item.id, version: item.version }) : {};
      if (token) history.unshift({ token, before });
    }
    expect(history).not.toEqual([]);
    for (const { token, before } of history) {
      await server.act({ kind: 'undo', token });
      expect(files()).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 12 });
});

test('edits made meanwhile in an editor are kept, and never overwritten by a choice or an undo', async () => {
  const dir = suite([waiting('a'), waiting('b')]);
  const server = await startLabel(dir);
  const [a, b] = [await show(server, 'a'), await show(server, 'b')];
  write(dir, { 'inbox.jsonl': [waiting('new'), waiting('a'), waiting('b', { labels: { urgent: 1 } })] });
  appendFileSync(join(dir, 'cases.jsonl'), '{"id":"typed","state":"y","labels":{"urgent":0}}');
  expect(await label(server, b, 'urgent', '0')).toEqual({ refusal: 'stale' });
  const { token } = await label(server, (await label(server, a, 'urgent', '1')).snapshot.item, 'route', 'technical');
  expect(readLines(dir, 'inbox.jsonl')).toEqual([waiting('new'), waiting('b', { labels: { urgent: 1 } })]);
  write(dir, { 'cases.jsonl': read(dir, 'cases.jsonl').replace('technical', 'other') });
  expect(await server.act({ kind: 'undo', token })).toEqual({ refusal: 'stale' });
  expect(readLines(dir, 'cases.jsonl').map(({ labels }) => labels)).toEqual([
    { urgent: 0 },
    { urgent: 1, route: 'other' },
  ]);
});

test('a case that an editor saves over is named, and a copy of it is kept', async () => {
  const dir = suite([waiting('a', { labels: { urgent: 1 } })]);
  const server = await startLabel(dir);
  expect((await label(server, await show(server), 'route', 'billing')).snapshot.held).toEqual([]);
  const finished = read(dir, 'cases.jsonl');
  write(dir, { 'cases.jsonl': '' });
  expect((await server.act({ kind: 'show' })).snapshot.held[0].en).toMatch(/labelled: a\..*finished.jsonl/);
  expect(read(dir, '.jevreg/finished.jsonl')).toBe(finished);
});

test('an edited question is picked up, and a choice made under the old one is refused', async () => {
  const dir = suite([waiting('a')]);
  const server = await startLabel(dir);
  const seen = await show(server);
  const route = { type: 'choice', criteria: { sales: null, ...questions.route.criteria } };
  write(dir, { 'questions.json': { ...questions, route } });
  expect(await label(server, seen, 'route', 'billing')).toEqual({ refusal: 'stale' });
  await label(server, await show(server), 'route', 'sales');
  expect(readLines(dir, 'inbox.jsonl')[0].labels).toEqual({ route: 'sales' });
});

test.each([
  ['{"id":', /inbox.jsonl:2: This is not valid JSON/],
  [JSON.stringify(waiting('a')), /inbox.jsonl:2: The id "a" is already used on line 1/],
])('a file broken while the page is open is named and left alone: %#', async (line, message) => {
  const dir = suite([waiting('a')]);
  const server = await startLabel(dir);
  const [seen, sound] = [await show(server), read(dir, 'inbox.jsonl')];
  write(dir, { 'inbox.jsonl': sound + line });
  expect((await label(server, seen, 'urgent', '1')).detail.en).toMatch(message);
  expect(read(dir, 'inbox.jsonl')).toBe(sound + line);
  expect(await jevreg(dir, ['label'])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  write(dir, { 'inbox.jsonl': sound });
  expect(await label(server, seen, 'urgent', '1')).toHaveProperty('token');
});

test('a move that was cut short is finished at the start, and a contradiction is held back', async () => {
  const labels = { urgent: 1, route: 'billing' };
  const kept = (id) => ({ id, state: `ticket ${id}`, labels, source: 'disagreement' });
  const held = [waiting('differs', { labels: { urgent: 0 } }), waiting('reused', { state: 'another' })];
  const dir = suite(
    [waiting('notMoved', { labels }), waiting('inBoth', { labels }), waiting('merged'), ...held],
    ['inBoth', 'merged', 'differs', 'reused'].map(kept),
  );
  const server = await startLabel(dir);
  expect(readLines(dir, 'cases.jsonl')).toEqual(['inBoth', 'merged', 'differs', 'reused', 'notMoved'].map(kept));
  expect(readLines(dir, 'inbox.jsonl')).toEqual(held);
  expect(server).toMatchObject({
    waiting: 0,
    held: [expect.stringMatching(/another label/), expect.stringMatching(/another state/)],
  });
});

test('SIGKILL in the middle of labelling loses no saved label and doubles no case', async () => {
  const ids = Array.from({ length: 40 }, (_, at) => `t-${at}`);
  const dir = suite(ids.map((id) => waiting(id)));
  const saved = [];
  for (let round = 0; round < 8; round++) {
    // Spares the test the five seconds that the lock of a killed command takes to lapse.
    rmSync(join(dir, '.jevreg', 'lock'), { recursive: true, force: true });
    // A case takes four writes, so the kills fall at different places in it.
    const moment = round % 2 ? /before .*\.jsonl/ : /after .*\.jsonl/;
    const server = await startLabel(dir, [], { env: killEnv(moment, { count: 9 + (round >> 1) }) });
    const healed = [...readLines(dir, 'cases.jsonl'), ...readLines(dir, 'inbox.jsonl')];
    expect(healed.map(({ id }) => id)).toEqual(ids);
    let item = await show(server);
    while (item) {
      const question = item.rows.find(({ isOpen }) => isOpen).question.id;
      const value = { urgent: 1, route: 'technical' }[question];
      const reply = await label(server, item, question, `${value}`).catch(() => undefined);
      if (reply) saved.push([item.id, { [question]: value }]);
      item = reply?.snapshot.item;
    }
    // Only a kill in the middle of a save leaves the lock behind.
    expect(existsSync(join(dir, '.jevreg', 'lock'))).toBe(true);
    await server.stop();
    const found = new Map(
      [...readLines(dir, 'inbox.jsonl'), ...readLines(dir, 'cases.jsonl')].map((one) => [one.id, one]),
    );
    expect(found.size).toBe(ids.length);
    for (const [id, labels] of saved) expect(found.get(id).labels).toMatchObject(labels);
  }
  expect(saved.length).toBeGreaterThan(4);
});

// Finishing a case writes the inbox, the set and the inbox; undoing that writes the inbox and the set.
test.each([1, 2, 3, 4, 5])('SIGKILL after write %i of a move and its undo leaves the case once', async (writes) => {
  const dir = suite([waiting('a', { labels: { urgent: 1 } })]);
  const server = await startLabel(dir, [], { env: killEnv(/after .*\.jsonl/, { count: writes }) });
  const finished = label(server, await show(server), 'route', 'billing');
  await expect(finished.then(({ token }) => server.act({ kind: 'undo', token }))).rejects.toThrow();
  rmSync(join(dir, '.jevreg', 'lock'), { recursive: true });
  await startLabel(dir);
  const labels = ['inbox.jsonl', 'cases.jsonl'].map((name) => readLines(dir, name).map((item) => item.labels));
  expect(labels).toEqual(writes === 5 ? [[{ urgent: 1 }], []] : [[], [{ urgent: 1, route: 'billing' }]]);
});

test('two commands on one suite lose nothing', async () => {
  const ids = Array.from({ length: 12 }, (_, at) => `t-${at}`);
  const dir = suite(ids.map((id) => waiting(id, { labels: { urgent: 1 } })));
  await Promise.all(
    [0, 1].map(async (side) => {
      const server = await startLabel(dir);
      for (const id of ids.filter((_, at) => at % 2 === side))
        await label(server, await show(server, id), 'route', side ? 'technical' : 'billing');
    }),
  );
  const routes = Object.fromEntries(readLines(dir, 'cases.jsonl').map(({ id, labels }) => [id, labels.route]));
  expect(routes).toEqual(Object.fromEntries(ids.map((id, at) => [id, at % 2 ? 'technical' : 'billing'])));
  expect(read(dir, 'inbox.jsonl')).toBe('');
});

test('only its own page is answered', async () => {
  const dir = suite([waiting('a')]);
  const server = await startLabel(dir);
  const { id, version } = await show(server);
  const { origin, port, hostname } = new URL(server.url);
  const status = (headers, method = 'POST') =>
    new Promise((resolve) => {
      const options = { method, headers: { 'content-type': 'application/json', ...headers } };
      request(method === 'POST' ? `${server.url}act` : server.url, options, (reply) =>
        resolve(reply.resume().statusCode),
      ).end(method === 'POST' ? JSON.stringify({ kind: 'discard', tab: 'inbox', id, version }) : undefined);
    });
  expect(hostname).toBe('127.0.0.1');
  for (const other of ['https://site.example', 'null', 'http://127.0.0.1:1'])
    expect(await status({ origin: other })).toBe(403);
  for (const host of [`site.example:${port}`, `localhost.site.example:${port}`]) {
    expect(await status({ host, origin: `http://${host}` })).toBe(403);
    expect(await status({ host }, 'GET')).toBe(403);
  }
  expect(await status({ 'content-type': 'text/plain' })).toBe(415);
  expect(existsSync(join(dir, '.jevreg', 'discarded.jsonl'))).toBe(false);
  expect(await status({ origin })).toBe(200);
  expect(readLines(dir, '.jevreg/discarded.jsonl')).toEqual([waiting('a')]);
  expect(await jevreg(dir, ['label', '--port', port])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use'),
  });
});

test('nothing is read or changed without the token of this run', async () => {
  const dir = suite([waiting('a')]);
  const [server, other] = [await startLabel(dir), await startLabel(dir)];
  const { id, version } = await show(server);
  const { origin, pathname } = new URL(server.url);
  expect(pathname).toMatch(/^\/[0-9a-f]{32}\/$/);
  const body = JSON.stringify({ kind: 'discard', tab: 'inbox', id, version });
  for (const path of ['/', new URL(other.url).pathname, `${pathname.slice(0, -2)}/`]) {
    const shown = await fetch(origin + path);
    expect([shown.status, await shown.text()]).toEqual([403, expect.stringContaining('Open the whole address')]);
    const sent = await fetch(`${origin}${path}act`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    expect([sent.status, await sent.json()]).toEqual([403, { refusal: 'oldAddress' }]);
  }
  expect(readLines(dir, 'inbox.jsonl')).toEqual([waiting('a')]);
  expect((await fetch(server.url.slice(0, -1))).url).toBe(server.url);
});

test('pages are given different cases, also by two commands, and those of a stopped command are freed', async () => {
  const dir = suite([waiting('a'), waiting('b')]);
  const [one, two] = [await startLabel(dir), await startLabel(dir)];
  const given = async (server, browser, more = {}) =>
    (await server.act({ kind: 'show', browser, ...more })).snapshot.item?.id;
  expect([await given(one, 'p'), await given(two, 'q'), await given(two, 'r')]).toEqual(['a', 'b', undefined]);
  expect(await given(two, 'q', { id: 'b', step: 1 })).toBe('b');
  expect(await given(two, 'r', { id: 'a' })).toBeUndefined();
  await one.stop();
  expect(await given(two, 'r')).toBe('a');
});

test('for a replayed case nothing from the log ever leaves the server', async () => {
  const sides = { ...logged, before: { route: 'sideA' }, after: { route: 'sideB' } };
  const dir = suite([waiting('a', { tags: ['replay'], logged: sides })]);
  const server = await startLabel(dir);
  const first = await label(server, await show(server), 'urgent', '0');
  const replies = [
    first,
    await server.act({ kind: 'show', tab: 'all' }),
    await server.act({ kind: 'show', tab: 'all', id: 'a' }),
  ];
  const last = await label(server, first.snapshot.item, 'route', 'billing');
  expect(last.recap.rows.map((row) => row.label)).toEqual(['0', 'billing']);
  replies.push(last, await server.act({ kind: 'undo', token: last.token }));
  expect(JSON.stringify(replies)).not.toMatch(/0\.(8125|5625|4375)|actual|disagreement|reopened|"jev"|jev-1|side[AB]/);
});

test('a choice goes by name, and one that names nothing in the suite is refused', async () => {
  const criteria = { 2: null, 1: null, constructor: null };
  const dir = folder({
    'questions.json': { 1: { type: 'choice', criteria }, ...questions },
    'inbox.jsonl': [waiting('a')],
  });
  const server = await startLabel(dir);
  const [seen, before] = [await show(server), read(dir, 'inbox.jsonl')];
  for (const [question, option] of [
    ['0', '1'],
    ['1', '0'],
    ['route', '1'],
    ['route', 'constructor'],
    ['route', ''],
  ])
    expect(await label(server, seen, question, option)).toEqual({ refusal: 'stale' });
  expect(read(dir, 'inbox.jsonl')).toBe(before);
  await label(server, seen, '1', '1');
  expect(readLines(dir, 'inbox.jsonl')[0].labels).toEqual({ 1: '1' });
});

test('a written case is the same case as one that `add` makes of the same text', async () => {
  const typed = 'Call me on 13812345678';
  const written = (server) => server.act({ kind: 'write', form: [{ name: null, skeleton: null, typed }] });
  const { snapshot } = await written(await startLabel(suite([])));
  for (const flags of [[], ['--no-mask']]) {
    const dir = suite([]);
    expect((await jevreg(dir, ['add', '--state', typed, '--label', 'urgent=1', ...flags])).code).toBe(0);
    if (flags.length === 0) expect(readLines(dir, 'cases.jsonl')).toMatchObject([{ id: snapshot.item.id }]);
    expect(await written(await startLabel(dir))).toEqual({ refusal: 'duplicate' });
  }
});

test('the terminal speaks Chinese by the locale, and JSON only by the flag', async () => {
  const dir = suite([waiting('a'), waiting('b')], [{ id: 'a', state: 'another', labels: { urgent: 1 } }]);
  const env = { LANG: 'zh_CN.UTF-8' };
  const { child, output } = start(dir, ['label'], { env });
  onTestFinished(() => child.kill());
  await once(child.stdout, 'data');
  expect(output.stdout).toMatch(
    /^标注页面：http:.*\n2 条用例待标注；.*\n有 1 条用例无法复核.*\ninbox.jsonl:1: .*\p{Script=Han}/u,
  );
  expect(output.stdout).not.toMatch(/[a-z]+ [a-z]+ [a-z]+/);
  const server = await startLabel(dir, [], { env });
  expect(server).toMatchObject({
    held: [expect.stringContaining('another state')],
    heldMessages: [{ line: 1, cause: { code: 'inbox.alsoInSet' } }],
  });
  expect((await startLabel(dir, ['--lang', 'zh'])).held[0]).toMatch(/\p{Script=Han}/u);
  const { port } = new URL(server.url);
  expect((await jevreg(dir, ['label', '--port', port], { env })).stderr).toContain(`端口 ${port} 已被占用`);
  const reply = await fetch(`${server.url}act`, { method: 'POST', headers: { 'accept-language': 'fr, zh-CN;q=0.9' } });
  expect(await reply.text()).toBe('请发送 JSON。');
});
