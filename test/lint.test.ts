import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lint } from '../dist/index.js';
import { jevreg, jevregJson, ROOT } from './support/cli.ts';
import { read, write } from './support/folder.ts';
import { QUESTIONS, suite, word } from './support/sheets.ts';

const ROUTES = ['billing', 'sales', 'other'];
const sourceOf = (at) => (at < 12 ? 'shadow' : at < 17 ? 'disagreement' : at < 19 ? 'hard' : 'constructed');

const healthy = (length = 100) =>
  Array.from({ length }, (_, at) => ({
    id: `t${at}`,
    state: { ticket: `About ${word(at)}` },
    labels: { route: ROUTES[at % 3], is_urgent: at % 2, anger: at % 3 },
    source: sourceOf(at % 20),
  }));

const pinned = (files = {}) => suite({ 'jevreg.yaml': 'model: jev-1.14.0\n', 'cases.jsonl': healthy(), ...files });
const findings = async (files) => (await lint(pinned(files))).findings;
const withCases = (...more) => ({
  'cases.jsonl': [...healthy(), ...more.map((item, at) => ({ id: `x${at}`, labels: { route: 'billing' }, ...item }))],
});
const finding = (rule, cause, more = {}) => ({ rule, cause: expect.stringContaining(cause), ...more });

test('a healthy set has no findings', async () => {
  expect(await jevreg(pinned(), ['lint'])).toMatchObject({ code: 0, stdout: '100 cases: 0 errors, 0 warnings.\n' });
});

test('the example has no errors', async () => {
  expect(await lint(join(ROOT, 'example'))).toMatchObject({ errors: 0 });
});

test.each([
  [49, ['too-few-cases'], 1],
  [50, ['small-set'], 0],
  [99, ['small-set'], 0],
  [1000, [], 0],
  [1001, ['large-set'], 0],
])('%d cases give %j and exit %d', async (length, rules, code) => {
  const report = await jevregJson(pinned({ 'cases.jsonl': healthy(length) }), ['lint']);
  expect(report).toMatchObject({ code, findings: rules.map((rule) => ({ rule })) });
});

test('skipped and unlabelled cases do not count', async () => {
  const cases = healthy().with(0, { id: 'a', state: 'A', labels: {} });
  cases[1].skip = 'refused';
  expect(await findings({ 'cases.jsonl': cases })).toMatchObject([
    finding('small-set', '98 cases'),
    finding('unlabelled-case', '"a"', { line: 1 }),
  ]);
});

test('the mix is held against 60/25/10/5', async () => {
  const from = (source) => ({ 'cases.jsonl': healthy().map((item) => ({ ...item, source: source(item.source) })) });
  expect(await findings(from((source) => (source === 'disagreement' ? 'shadow' : source)))).toMatchObject([
    finding('mix', '85% of the cases with a source are shadow; the aim is 60%'),
    finding('mix', '0% of the cases with a source are disagreement; the aim is 25%'),
  ]);
  expect(await findings(from(() => undefined))).toMatchObject([finding('mix', '100 of 100 cases have no "source"')]);
});

test('questions and classes with no or few cases', async () => {
  const cases = healthy().map((item, at) => ({ ...item, labels: { route: ROUTES[at % 3], anger: at < 4 ? 2 : 0 } }));
  const dir = pinned({ 'cases.jsonl': cases });
  const line = read(dir, 'questions.json').split('\n').indexOf('  "anger": {') + 1;
  expect((await lint(dir)).findings).toMatchObject([
    finding('unlabelled-question', '"is_urgent"', { severity: 'error' }),
    finding('empty-class', 'level 1', { file: join(dir, 'questions.json'), line }),
    finding('thin-class', 'level 2 (4)'),
  ]);
});

test('a class that the baseline never gets right, by its own threshold', async () => {
  const dir = pinned({ 'jevreg.yaml': 'model: jev-1.14.0\nquestions: {is_urgent: {threshold: 0.3}}\n' });
  const answers = healthy().map(({ id, labels }) => {
    const choice = labels.route === 'sales' ? 'billing' : labels.route;
    const route = { choice, probabilities: { [choice]: 1 } };
    const anger = { score: labels.anger, probabilities: { [labels.anger]: 1 } };
    return { id, model: 'jev-1.14.0', answers: { route, anger, is_urgent: { noul: labels.is_urgent ? 0.4 : 0.1 } } };
  });
  write(dir, { 'answers.jsonl': answers });
  expect((await jevreg(dir, ['accept', '--answers', 'answers.jsonl'])).code).toBe(0);
  expect((await lint(dir)).findings).toMatchObject([finding('unprotected-class', 'no case of sales in "route"')]);
});

test('duplicates, and those whose labels conflict', async () => {
  const found = await findings(
    withCases(
      { state: 'Refund 20 now' },
      { state: 'refund  20 NOW' },
      { state: 'Refund 20 now', labels: { route: 'sales' } },
      { state: 'Refund 35 now' },
      { state: 'Refund 90000 now', labels: { route: 'other' } },
    ),
  );
  expect(found).toMatchObject([
    finding('conflicting-labels', '"route" is sales here and billing there', { severity: 'error', line: 103 }),
    finding('duplicate', '"x1" has the same state as "x0" on line 101', { line: 102 }),
    finding('near-duplicate', '"x3"', { line: 104 }),
  ]);
});

test('case text in a question, whole or by the sentence, but not short phrases or shared boilerplate', async () => {
  const policy = 'Refunds are possible within thirty days of the purchase.';
  const criteria = {
    billing: `Charges and invoices, such as "my card was charged twice for the same order". ${policy}`,
    sales: { about: '套餐', examples: ['请问企业版一年多少钱'] },
    other: null,
  };
  const found = await findings({
    'questions.json': { ...QUESTIONS, route: { type: 'choice', criteria } },
    ...withCases(
      { state: { ticket: 'Hello there. My card was charged twice for the same order! Thanks.' } },
      { state: '请问，企业版一年多少钱？' },
      { state: 'Invoices' },
      ...[1, 2, 3, 4].map((n) => ({ state: { policy, ticket: word(n) } })),
    ),
  });
  expect(found).toMatchObject([
    finding('case-in-wording', 'route.criteria.billing holds text from the case "x0"', { line: 5 }),
    finding('case-in-wording', 'route.criteria.sales holds text from the case "x1"'),
  ]);
});

test('a Choice needs a catch-all, by name or in the settings', async () => {
  const cases = healthy().map((item, at) => ({ ...item, labels: { route: ROUTES[at % 2] } }));
  const route = { type: 'choice', criteria: { billing: null, sales: null } };
  const files = { 'questions.json': { route }, 'cases.jsonl': cases };
  expect(await findings(files)).toMatchObject([finding('no-other', '"route"')]);
  expect(
    await findings({ ...files, 'jevreg.yaml': 'model: jev-1.14.0\nquestions: {route: {other: [sales]}}' }),
  ).toEqual([]);
});

test('personal details are named but not shown, and --allow leaves the rule out', async () => {
  const inbox = [{ id: 'w', state: 'Hi', labels: {}, note: '电话13912345678' }];
  const dir = pinned({ ...withCases({ state: 'Mail ann@corp.io' }), 'inbox.jsonl': inbox });
  const { code, stdout } = await jevreg(dir, ['lint']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/error personal-details\n {2}inbox.jsonl:1: .*phone number.\n {2}cases.jsonl:101: .*e-mail/);
  expect(stdout).not.toMatch(/corp\.io|139/);
  expect((await jevreg(dir, ['lint', '--allow', 'personal-details'])).code).toBe(0);
  await expect(lint(dir, { allow: ['personal-detail'] })).rejects.toThrow('Did you mean "personal-details"?');
});

test('the model is the setting, then the variable, then jev-latest', async () => {
  const found = async (settings, env = {}) =>
    (await jevregJson(pinned({ 'jevreg.yaml': settings }), ['lint'], { env })).findings;
  const env = { TYPESAFE_DEFAULT_MODEL: 'jev-1.14.0' };
  expect(await found('rate: 5')).toMatchObject([finding('unpinned-model', '"jev-latest"')]);
  expect(await found('rate: 5', env)).toEqual([]);
  expect(await found('rate: 5\nmodel: jev-preview', env)).toMatchObject([
    finding('unpinned-model', 'preview', { line: 2 }),
  ]);
});

test('the terminal speaks Chinese by the locale, and JSON only by the flag', async () => {
  const dir = pinned(withCases({ state: { ticket: 'Write to ann@corp.io' } }));
  const zh = { env: { LANG: 'zh_CN.UTF-8' } };
  expect((await jevreg(dir, ['lint'], zh)).stdout).toMatch(
    /^错误 personal-details\n.*"x0" 含有未脱敏的信息：邮箱地址。\n {2}请在提交前替换掉[\s\S]*101 条用例：1 个错误，0 个警告。\n$/,
  );
  const facts = { code: 'lint.personalDetails', params: { id: 'x0' }, fixMessage: { code: 'lint.replaceDetails' } };
  expect((await jevregJson(dir, ['lint'], zh)).findings).toMatchObject([finding('personal-details', 'e-mail', facts)]);
  expect((await jevregJson(dir, ['lint', '--lang', 'zh'])).findings[0].cause).toContain('邮箱地址');
});

test('an explicit `reuse` is the last word on a model that is no version', async () => {
  const rules = async (reuse) =>
    (await findings({ 'jevreg.yaml': `model: openjev-4b:latest\nreuse: ${reuse}\n` })).map(({ rule }) => rule);
  expect([await rules('auto'), await rules('questions'), await rules('never')]).toEqual([['unpinned-model'], [], []]);
});

test('a state with a shape of its own, and a detail in any field of a line', async () => {
  expect(await findings(withCases({ state: { tickt: 'Hello' } }))).toMatchObject([
    finding('odd-shape', 'x0 has the fields tickt, where the others have the fields ticket', { line: 101 }),
  ]);
  expect(await findings(withCases({ state: { ticket: 'Hello' }, owner: 'ann@corp.io' }))).toMatchObject([
    finding('personal-details', 'e-mail address'),
  ]);
});

test('equal lists of right answers do not conflict, and different ones do', async () => {
  const twins = (route) =>
    withCases(...[['billing', 'sales'], route].map((each) => ({ state: { ticket: 'Hi' }, labels: { route: each } })));
  expect(await findings(twins(['billing', 'sales']))).toMatchObject([{ rule: 'duplicate' }]);
  expect(await findings(twins({ not: 'sales' }))).toMatchObject([{ rule: 'conflicting-labels' }]);
});

test("an application's suite is judged by its outputs, without running it", async () => {
  const outputs = { action: { values: ['page', 'queue', 'drop'] }, article: {}, tags: { set: true }, team: {} };
  const cases = healthy().map(({ id, state, source }, at) => ({
    ...{ id, source, input: state },
    labels: { action: at % 2 ? 'page' : 'queue', article: at, tags: ['a'], only_in_code: 1 },
  }));
  const dir = suite({ 'jevreg.json': { run: 'app.py#decide', outputs }, 'app.py': 'raise', 'cases.jsonl': cases });
  expect((await lint(dir)).findings.filter(({ rule }) => rule !== 'mix')).toMatchObject([
    finding('unlabelled-question', 'team', { fix: expect.stringContaining('relabel --outputs') }),
    finding('empty-class', 'drop', { file: expect.stringContaining('jevreg.json') }),
  ]);
});
