import stringWidth from 'fast-string-width';
import { expect, test } from 'vitest';
import { check, formatReport, loadSuite } from '../dist/index.js';
import { jevregJson } from './support/cli.ts';
import { folder } from './support/folder.ts';
import { wireAnswer } from './support/server.ts';

/** Rows of [label, probabilities, how many, other fields of the case]. */
async function reportOf(question, rows) {
  const flat = rows.flatMap(([label, given, times = 1, extra = {}]) => Array(times).fill({ label, given, extra }));
  const cases = flat.map(({ label, extra }, id) => ({ id, state: [id], labels: { q: label }, ...extra }));
  const suite = await loadSuite(folder(), { questions: { q: question }, cases });
  return check(suite, {
    ask: ({ state: [id] }) => ({
      answers: { q: flat[id].given.type ? flat[id].given : wireAnswer(question, flat[id].given) },
    }),
  });
}
const readingOf = async (...given) => (await reportOf(...given)).questions.q;
const choice = (...options) => ({ type: 'choice', criteria: Object.fromEntries(options.map((name) => [name, null])) });
const NOUL = { type: 'noul', instructions: 'Yes?' };
const SCORE = { type: 'score', criteria: ['low', 'mid', 'high'] };

test('a Choice is decided by its `choice` field, and a Score tie by the lower level', async () => {
  const answer = { type: 'choice', choice: 'b', probabilities: { a: 0.5, b: 0.49 } };
  expect((await readingOf(choice('a', 'b'), [['b', answer]])).accuracy).toBe(1);
  expect((await readingOf(SCORE, [[1, { 1: 0.5, 2: 0.5 }]])).accuracy).toBe(1);
});

test('float tails stay in their bucket and on their side of the threshold', async () => {
  const { buckets, accuracy } = await readingOf(NOUL, [
    [1, 0.7 - 0.2],
    [0, 0.1 + 0.2],
    [1, 0.8999999999999999],
    [1, 1],
  ]);
  expect(buckets.map(({ n }) => n)).toEqual([0, 0, 0, 1, 0, 1, 0, 0, 0, 2]);
  expect(accuracy).toBe(1);
});

test('a figure with no cases behind it is null', async () => {
  expect(await readingOf(NOUL, [[0, 0.1]])).toMatchObject({
    auroc: null,
    classes: { 1: { n: 0, precision: null, recall: null, f1: null } },
  });
  expect((await readingOf(SCORE, [[0, { 0: 1 }]])).bias).toEqual([0, null, null]);
});

test('the Wilson interval and the ECE of chance match their formulas', async () => {
  const reading = await readingOf(NOUL, [
    [1, 0.8, 8],
    [0, 0.8, 2],
  ]);
  expect(reading.accuracyInterval).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
  // The mean of |k/10 - 0.8| for a binomial k.
  expect(reading).toMatchObject({ ece: expect.closeTo(0, 9), chanceEce: expect.closeTo(0.096637, 5) });
  expect(reading.findings).toMatchObject([{ kind: 'few-cases' }]);
});

test('everything is also read per source and per tag', async () => {
  const { bySource, byTag } = await readingOf(NOUL, [
    [1, 0.9, 3, { source: 'shadow', tags: ['zh', 'zh'] }],
    [1, 0.1, 1, { source: 'hard', tags: ['zh', 'long'] }],
  ]);
  expect(bySource.map(({ source, reading }) => [source, reading.accuracy])).toEqual([
    ['shadow', 1],
    ['hard', 0],
  ]);
  expect(byTag.map(({ tag, reading }) => [tag, reading.confusion])).toEqual([
    ['long', { 1: { 0: 1 } }],
    ['zh', { 1: { 0: 1, 1: 3 } }],
  ]);
});

test('findings name the confused pair, the draining class and the level to rewrite', async () => {
  const { findings } = await readingOf(choice('账单', '退款', '物流', '其他'), [
    ['账单', { 账单: 1 }, 20],
    ['账单', { 退款: 1 }, 3],
    ['退款', { 账单: 1 }, 2],
    ['退款', { 退款: 1 }, 10],
    ['物流', { 其他: 1 }, 14],
    ['物流', { 物流: 1 }, 6],
  ]);
  expect(findings.map(({ kind, labels }) => [kind, ...labels])).toEqual([
    ['drains', '物流', '其他'],
    ['other-wins', '其他'],
    ['confused', '账单', '退款'],
    ['calibration'],
  ]);
  const scored = await readingOf(SCORE, [
    [2, { 1: 0.6, 2: 0.4 }, 4],
    [2, { 1: 0.4, 2: 0.6 }, 4],
    [0, { 0: 1 }, 50],
  ]);
  expect(scored.findings[0].text).toMatch(/^Level 2 is scored 0.50 too low.*apart from level 1/);
});

test('columns line up with Chinese labels', async () => {
  const text = formatReport(
    await reportOf(choice('账单问题', 'sales', '其他'), [
      ['账单问题', { 账单问题: 1 }, 12],
      ['sales', { 其他: 1 }],
      ['其他', { 其他: 1 }],
    ]),
  );
  const lines = text.split('\n');
  const matrix = lines.slice(lines.findIndex((line) => line.includes('true \\ decided'))).slice(0, 4);
  expect(matrix[1]).toMatch(/账单问题 +12 +· +· +100%/);
  expect(new Set(matrix.map((line) => stringWidth(line))).size).toBe(1);
});

test('77 options stay within the screen, and show the worst confusions', async () => {
  const names = Array.from({ length: 77 }, (_, at) => `a_rather_long_intent_name_${at}`);
  const report = await reportOf(
    choice(...names),
    names.flatMap((name, at) => [
      [name, { [name]: 1 }, 4],
      [name, { [names[(at + 1) % 77]]: 1 }, at === 40 ? 9 : 1],
    ]),
  );
  const lines = formatReport(report).split('\n');
  expect(lines.length).toBeLessThan(40);
  expect(lines.join('\n')).toMatch(
    /decided instead\n +a_rather_long_intent_name_40 +4 of 13 +a_rather_long_intent_name_41 9/,
  );
  expect(
    Math.max(
      ...formatReport(report, { verbose: true })
        .split('\n')
        .filter((line) => !line.includes('jevreg '))
        .map((line) => stringWidth(line)),
    ),
  ).toBeLessThanOrEqual(100);
});

test('the JSON of a long list of cases is whole', async () => {
  const cases = Array.from({ length: 2001 }, (_, id) => ({ id, state: `case\n${id}`, labels: { q: 0 } }));
  const dir = folder({ 'questions.json': { q: NOUL }, 'cases.jsonl': cases });
  const report = await jevregJson(dir, ['check', '--model', 'offline', '--verbose']);
  expect(report.cases.map(({ text }) => text)).toEqual(cases.map(({ state }) => state));
});
