import { expect, test } from 'vitest';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, readLines } from './support/folder.ts';
import { call, logSuite } from './support/shadow-log.ts';

const OLD = '{"id": "old", "state": "refund", "labels": {"route": "billing"}, "owner": "ops"}\r\n';
const suite = (files = {}) => logSuite({ 'cases.jsonl': OLD, ...files });
const last = (dir) => readLines(dir, 'cases.jsonl').at(-1);

test('adds a masked, pinned case from flags as one new line', async () => {
  const dir = suite();
  const args = ['--state', '{"2": "电话13812345678", "1": 12345678901234567890}', '--label', 'route=Sales'];
  const result = await jevregJson(dir, [
    'add',
    ...args,
    '--label',
    'is_urgent=是',
    '--note',
    'li@qq.com',
    '--tag',
    'vip',
  ]);
  expect(result).toMatchObject({ code: 0, action: 'added', unlabelled: ['anger'], masked: { phone: 1, email: 1 } });
  expect(read(dir, 'cases.jsonl')).toBe(
    `${OLD}{"id":"${result.id}","state":{"2":"电话13805550001","1":12345678901234567890},"labels":{"is_urgent":1,"route":"sales"},"source":"hard","note":"person02@qq.com","tags":["vip"],"pinned":true}\r\n`,
  );
  expect(await jevregJson(dir, ['add', ...args])).toMatchObject({ id: result.id, action: 'unchanged' });
});

test.for([
  ['text', '[urgent] help\n', [], { state: '[urgent] help' }],
  ['a state', '{\n  "ticket": "a"\n}\n', [], { state: { ticket: 'a' } }],
  [
    'a state with a field named state',
    '{"state":"CA","city":"LA"}',
    ['--state', '-'],
    { state: { state: 'CA', city: 'LA' } },
  ],
  ['a case', '{"id":7,"state":"a","labels":{"anger":2},"by":"qa"}', [], { id: '7', labels: { anger: 2 }, by: 'qa' }],
  ['a log line', JSON.stringify(call(3)), [], { id: 't-3', state: call(3).state }],
])('reads %s from standard input', async ([, input, args, expected]) => {
  const dir = suite();
  await jevregJson(dir, ['add', '--label', 'route=sales', ...args], { input });
  expect(last(dir)).toMatchObject({ labels: { route: 'sales' }, pinned: true, ...expected });
  expect(last(dir).answers).toBeUndefined();
});

test("finds a call by id in a log, and takes `actual` only when told that it is a person's", async () => {
  const dir = suite({ 'log.jsonl': [call(1), call(2), { id: 't-2', actual: { route: 'sales' }, error: 'reopened' }] });
  const args = ['add', '--from', 'log.jsonl', '--id', 't-2'];
  expect(await jevreg(dir, args)).toMatchObject({ code: 2, stderr: expect.stringContaining('--actual-is-label') });
  await jevregJson(dir, [...args, '--actual-is-label']);
  expect(last(dir)).toEqual({
    id: 't-2',
    state: call(2).state,
    labels: { route: 'sales' },
    source: 'hard',
    note: 'reopened',
    pinned: true,
  });
});

test('a case that the set has is pinned in place', async () => {
  const dir = suite();
  expect(await jevregJson(dir, ['add', '--state', 'refund', '--label', 'anger=1'])).toMatchObject({
    id: 'old',
    action: 'pinned',
  });
  expect(readLines(dir, 'cases.jsonl')).toEqual([
    { id: 'old', state: 'refund', labels: { route: 'billing', anger: 1 }, owner: 'ops', pinned: true },
  ]);
});

test('a case that waits in the inbox moves with the labels it has', async () => {
  const inbox = ['a', 'b'].map((id) => ({ id, state: id, labels: { anger: 2 }, source: 'shadow', logged: {} }));
  const dir = suite({ 'inbox.jsonl': inbox });
  expect(await jevregJson(dir, ['add', '--id', 'a', '--label', 'route=sales'])).toMatchObject({ action: 'moved' });
  expect(last(dir)).toEqual({
    id: 'a',
    state: 'a',
    labels: { anger: 2, route: 'sales' },
    source: 'shadow',
    pinned: true,
  });
  expect(readLines(dir, 'inbox.jsonl')).toEqual([inbox[1]]);
});

test.for([
  [['--state', 'a'], /no label/],
  [['--state', 'a', '--label', 'route=biling'], /Did you mean "billing"/],
  [['--state', 'a', '--label', 'rout=billing'], /Did you mean "route"/],
  [['--state', '{"a":', '--label', 'route=sales'], /starts like JSON/],
  [['--state', 'refund', '--label', 'route=sales'], /cases.jsonl:1: .*"billing", not "sales"/],
  [['--state', 'a', '--id', 'old', '--label', 'route=sales'], /another state/],
  [['--from', 'log.jsonl', '--id', 't-9', '--label', 'route=sales'], /No call in the log has the id "t-9"/],
  [['--from', 'log.jsonl', '--id', 't-1', '--label', 'route=sales'], /2 different states/],
  [['--label', 'route=sales'], /No case is given/],
])('%j is refused, and nothing changes', async ([args, message]) => {
  const dir = suite({ 'log.jsonl': [call(1), call(2, { id: 't-1' })] });
  expect(await jevreg(dir, ['add', ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(read(dir, 'cases.jsonl')).toBe(OLD);
});

test('it says when a state has another shape than the rest of the set', async () => {
  const dir = folder({
    'questions.json': { q: { type: 'noul', instructions: 'Yes?' } },
    'cases.jsonl': [{ id: 1, state: { message: 'Hello' }, labels: { q: 0 } }],
  });
  const noticeOf = async (state) => (await jevregJson(dir, ['add', '--state', state, '--label', 'q=1'])).notice;
  expect(await noticeOf('{"message": "Refund me"}')).toBeNull();
  expect(await noticeOf('Refund me')).toContain('no fields, where the others have the fields message');
});

test('the terminal speaks Chinese by the locale, and JSON only by the flag', async () => {
  const zh = { env: { LANG: 'zh_CN.UTF-8' } };
  const args = ['add', '--state', '{"电话": "13812345678"}', '--label', 'route=sales'];
  const { stdout } = await jevreg(suite(), args, zh);
  expect(stdout).toMatch(
    /设为必过用例：route=sales。[\s\S]*已脱敏 1 个电话号码[\s\S]*其他用例不分字段[\s\S]*下一步：jevreg check/,
  );
  expect((await jevreg(suite(), ['add', '--state', 'a'], zh)).stderr).toContain('这条用例没有标签');
  expect(await jevregJson(suite(), args, zh)).toMatchObject({
    notice: expect.stringContaining('has the fields'),
    noticeMessage: { code: 'newCase.oddShape' },
  });
  expect((await jevregJson(suite(), [...args, '--lang', 'zh'])).notice).toContain('字段是 电话');
});
