import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jevreg, jevregJson } from './support/cli.ts';
import { read, readLines } from './support/folder.ts';
import { answers, call, jsonl, logSuite, traffic, word } from './support/shadow-log.ts';

const bySource = (cases, source) => cases.filter((each) => each.source === source);
const many = (length, more = (_) => ({}), from = 0) => Array.from({ length }, (_, n) => call(from + n, more(n)));

async function sampled(log, args = [], files = {}) {
  const dir = logSuite({ 'log.jsonl': log, ...files });
  const result = await jevregJson(dir, ['sample', 'log.jsonl', ...args]);
  return { dir, result, inbox: existsSync(join(dir, 'inbox.jsonl')) ? readLines(dir, 'inbox.jsonl') : [] };
}

test('draws the mix, labels nothing, and reconciles the whole log', async () => {
  const { dir, result, inbox } = await sampled(traffic(3000));
  expect(['shadow', 'disagreement', 'hard'].map((source) => bySource(inbox, source).length)).toEqual([120, 50, 20]);
  expect(inbox.map(({ labels }) => labels)).toEqual(inbox.map(() => ({})));
  expect(bySource(inbox, 'hard').every(({ logged }) => logged.error === 'reopened')).toBe(true);
  expect(result).toMatchObject({
    code: 0,
    calls: 3000,
    errors: 30,
    mix: { constructed: { places: 10, drawn: 0 } },
    questions: { is_urgent: { agreement: 0.98 }, route: { agreement: 0.9 }, anger: { agreement: 1 } },
    notices: [],
  });
  expect(result.disagreements[0]).toEqual({ question: 'route', actual: 'billing', decision: 'technical', n: 150 });
  expect(existsSync(join(dir, 'cases.jsonl'))).toBe(false);
  expect(read(dir, '.gitattributes')).toContain('/inbox.jsonl merge=jevreg');
});

test('a seed gives the same draw, and another seed another', async () => {
  const [first, again, other] = await Promise.all(
    ['7', '7', '8'].map((seed) => sampled(traffic(2000), ['--seed', seed])),
  );
  expect(again.inbox).toEqual(first.inbox);
  const ids = new Set(bySource(first.inbox, 'shadow').map(({ id }) => id));
  expect(bySource(other.inbox, 'shadow').filter(({ id }) => ids.has(id)).length).toBeLessThan(25);
});

test('shadow cases come from all of the log, and hold disagreements at their true rate', async () => {
  const shadow = bySource((await sampled(traffic(8000), ['--size', '2000'])).inbox, 'shadow');
  const share = (isIn) => shadow.filter(({ id }) => isIn(Number(id.slice(2)))).length / shadow.length;
  for (const quarter of [0, 1, 2, 3]) expect(share((n) => Math.floor(n / 2000) === quarter)).toBeCloseTo(0.25, 1);
  expect(Math.abs(share((n) => n % 10 === 1) - 0.1)).toBeLessThan(0.03);
});

test('a rare kind of disagreement is not crowded out by a common one', async () => {
  const log = many(3000, (n) => ({ actual: { route: n < 8 ? 'sales' : n < 2000 ? 'technical' : 'billing' } }));
  const { inbox } = await sampled(log);
  expect(inbox.filter(({ logged }) => logged.actual.route === 'sales')).toHaveLength(8);
});

test('among thousands of kinds of disagreement, the commonest get a place each', async () => {
  const teams = Array.from({ length: 60 }, (_, n) => word(n + 1));
  const kindOf = (n) => (n < 3000 ? [n % 60, Math.floor(n / 60)] : [n % 40, 59]);
  const log = many(6000, (n) => {
    const [decision, actual] = kindOf(n).map((at) => teams[at]);
    return { answers: { route: decision }, actual: { route: actual } };
  });
  const route = { type: 'choice', criteria: Object.fromEntries(teams.map((team) => [team, null])) };
  const { inbox } = await sampled(log, [], { 'questions.json': { route } });
  const drawn = bySource(inbox, 'disagreement').map(({ id }) => kindOf(Number(id.slice(2))));
  expect(new Set(drawn.map(String)).size).toBe(50);
  expect(drawn.filter(([, actual]) => actual === 59)).toHaveLength(40);
});

test('a class that is one in thousands appears, and one that is absent is asked for', async () => {
  const log = many(5000, (n) => ({ answers: answers({ route: n === 77 ? 'sales' : 'billing' }) }));
  const { result, inbox } = await sampled(log);
  expect(inbox).toHaveLength(190);
  expect(inbox.find(({ id }) => id === 't-77').tags).toEqual(['rare']);
  expect(result.needed).toContainEqual({ question: 'route', label: 'technical', n: 0 });
});

test('says which strata ran short and what filled the gap', async () => {
  const dir = logSuite({ 'log.jsonl': many(3000, (n) => ({ answers: answers({ urgent: n % 10 ? 0 : 0.52 }) })) });
  const { stdout } = await jevreg(dir, ['sample', 'log.jsonl']);
  expect(stdout).toContain('disagreement ran 50 short: the logs have no `actual`');
  expect(stdout).toContain('50 more shadow cases filled the gap.');
  expect(stdout).toContain('0 errors, 20 near-ties');
  expect(stdout).toContain('cannot find names');
});

test('leaves out near-duplicates, and what the set or the inbox has, masked or edited', async () => {
  const log = many(2000, (n) => ({
    state: `${n % 2 ? 'ORDER' : 'order '} ${1000 + n} ${word(n % 50)}, ${word(n)}@shop.cn`,
  }));
  const cases = [
    { id: 'mine', state: `Order 1001 ${word(3)}, person01@shop.cn`, labels: { route: 'sales' } },
    { id: 't-2000', state: 'NAME wants a refund', labels: { route: 'sales' } },
  ];
  const { dir, inbox } = await sampled([...log, call(2000)], [], { 'cases.jsonl': cases });
  expect(inbox).toHaveLength(49);
  const before = read(dir, 'inbox.jsonl');
  expect(await jevregJson(dir, ['sample', 'log.jsonl', '--seed', '2'])).toMatchObject({ toInbox: 0, known: 2001 });
  expect(read(dir, 'inbox.jsonl')).toBe(before);
});

test('a second sample of the same log is a full mix of other cases', async () => {
  const { dir } = await sampled(traffic(8000));
  const { mix } = await jevregJson(dir, ['sample', 'log.jsonl']);
  expect(mix).toMatchObject({ shadow: { drawn: 120 }, disagreement: { drawn: 50 }, hard: { drawn: 20 } });
  expect(new Set(readLines(dir, 'inbox.jsonl').map(({ state }) => state.ticket)).size).toBe(380);
});

test('masks the state, the error and the id, and keeps key order and other digits', async () => {
  const state = (phone) => `{"2":"电话${phone}","1":12345678901234567890}`;
  const log = `{"id":"li@qq.com","state":${state('13812345678')},"error":"li@qq.com complained","actual":{"route":"wu@qq.com"}}\n`;
  const { dir, result } = await sampled(log);
  expect(read(dir, 'inbox.jsonl')).toContain(state('13805550001'));
  expect(read(dir, 'inbox.jsonl') + JSON.stringify(result)).not.toMatch(/(li|wu)@qq/);
  expect(result.masked).toEqual({ phone: 1, email: 1 });
  expect(read((await sampled(log, ['--no-mask'])).dir, 'inbox.jsonl')).toContain(state('13812345678'));
});

test('--actual-is-label sends whole cases to the set and the rest to the inbox', async () => {
  const log = [
    call(1, { actual: { is_urgent: '是', route: 'Sales', anger: 2 } }),
    call(2, { actual: { is_urgent: false, route: 'legal' } }),
  ];
  const { dir, inbox, result } = await sampled(log, ['--actual-is-label']);
  expect(readLines(dir, 'cases.jsonl')).toEqual([
    { id: 't-1', state: log[0].state, labels: { is_urgent: 1, route: 'sales', anger: 2 }, source: expect.any(String) },
  ]);
  expect(inbox.map(({ id, labels }) => [id, labels])).toEqual([['t-2', { is_urgent: 0 }]]);
  expect(result.notices).toMatchObject([{ kind: 'actual', message: expect.stringContaining('"legal"') }]);
});

test('levels that look counted from 1 become no labels', async () => {
  const { inbox, result } = await sampled(
    many(30, (n) => ({ actual: { anger: 1 + (n % 3) } })),
    ['--actual-is-label'],
  );
  expect(inbox.map(({ labels }) => labels)).toEqual(inbox.map(() => ({})));
  expect(result.notices.map(({ message }) => message).join()).toContain('counted from 1');
});

test("says when production's model, questions or options are not the suite's", async () => {
  const route = {
    type: 'choice',
    choice: 'billing',
    probabilities: { billing: 0.9, technical: 0, legal: 0.1, other: 0 },
  };
  const logged = { model: 'jev-1.13.0', answers: { route, is_urgent: { noul: 0 }, spam: { noul: 0 } } };
  const { result } = await sampled(many(5, () => ({ ...logged, actual: { route: 'billing' } })));
  expect(result.notices.map(({ message }) => message)).toEqual([
    expect.stringMatching(/"jev-1.13.0" \(5 lines\), and the suite asks "jev-1.14.0"/),
    expect.stringMatching(/questions that the suite lacks: "spam"/),
    expect.stringMatching(/No logged call answers "anger"/),
    expect.stringMatching(/options that the suite's lacks: "legal"/),
    expect.stringMatching(/no logged answer lists: "sales"/),
  ]);
  expect(result.questions.route.agreed).toBe(5);
});

test('--dry-run writes nothing', async () => {
  const { result, inbox } = await sampled(traffic(500), ['--dry-run']);
  expect([result.toInbox, inbox]).toEqual([190, []]);
});

test('a seed draws the calls that it drew in earlier versions', async () => {
  const { inbox } = await sampled(traffic(2000), ['--seed', '7', '--size', '10']);
  expect(inbox.map(({ id }) => id)).toEqual([
    't-620',
    't-607',
    't-1442',
    't-272',
    't-1707',
    't-525',
    't-1001',
    't-1099',
    't-842',
  ]);
});

test('speaks Chinese in a Chinese locale, and keeps its JSON in English', async () => {
  const odd = [call(900, { model: 'jev-1.13.0', actual: { route: ['sales', 'other'] } }), { id: 'x', error: 'lost' }];
  const options = { env: { LANG: 'zh_CN.UTF-8' }, input: `${jsonl([...traffic(100), ...odd])}{"id":` };
  const { stdout } = await jevreg(logSuite(), ['sample'], options);
  expect(stdout).toContain('已读取 1 个文件，共 103 行：101 次调用');
  expect(stdout).toContain('标准输入:103: ');
  expect(stdout).toContain('"（对象或数组）"（1 行）');
  expect(stdout).toMatch(/is_urgent +“是” +“否” +\d/);
  expect(stdout.replace('jevreg label', '')).not.toMatch(/[a-z]{2,} [a-z]{2,}/i);
  const { notices, logs } = await jevregJson(logSuite(), ['sample'], options);
  expect(notices[0]).toMatchObject({ code: 'sample.otherModel', message: expect.stringMatching(/^Production was/) });
  expect(logs).toMatchObject([{ file: 'standard input', examples: [{ line: 103, code: 'jsonl.invalid' }] }]);
});

test('--lang zh gives a refusal in Chinese', async () => {
  const { code, stderr } = await jevreg(logSuite({ log: '{"msg":"a"}\n' }), ['sample', 'log', '--lang', 'zh']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('第一行的字段有 "msg"。请用 --map state=PATH')]);
});
