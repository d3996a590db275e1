import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accept, check, compare, evaluate, gate, loadSuite } from '../dist/index.js';
import { folder } from './support/folder.ts';
import { wireAnswer } from './support/server.ts';

const SEEDED = { seed: 11, numRuns: 100 };
const OPTIONS = ['a', 'b', 'other'];
const QUESTIONS = {
  noul: { type: 'noul', instructions: 'Yes?' },
  choice: { type: 'choice', criteria: { a: null, b: null, other: null } },
  score: { type: 'score', criteria: ['low', 'mid', 'high'] },
};

const share = fc.integer({ min: 0, max: 100 }).map((hundredths) => hundredths / 100);
const spread = fc.tuple(share, share).map(([x, y]) => [Math.min(x, y), Math.abs(x - y), 1 - Math.max(x, y)]);
const side = fc.record({ noul: share, choice: spread, score: spread });
const labels = fc.record({ noul: fc.nat(1), choice: fc.constantFrom(...OPTIONS), score: fc.nat(2) });
const rows = fc
  .array(fc.record({ labels, before: side, after: side, pinned: fc.nat(9).map((n) => n === 0) }), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  })
  .map((list) => list.map((row, id) => ({ ...row, id })));
const cost = fc.constantFrom(0.5, 1, 5);
const settings = fc.record({
  tolerance: fc.nat(1),
  questions: fc.record({
    noul: fc.record({ threshold: share, costs: fc.record({ 1: cost }) }),
    choice: fc.oneof(
      fc.record({ costs: fc.record({ a: cost }) }),
      fc.record({ minConfidence: share, escalationCost: fc.constant(0.3) }),
    ),
    score: fc.record({ costs: fc.record({ 2: fc.record({ 0: cost }) }) }),
  }),
});

function answersOf(given) {
  return {
    noul: wireAnswer(QUESTIONS.noul, given.noul),
    choice: wireAnswer(QUESTIONS.choice, Object.fromEntries(OPTIONS.map((name, at) => [name, given.choice[at]]))),
    score: wireAnswer(QUESTIONS.score, { ...given.score }),
  };
}
const suiteOf = (dir, list, given) =>
  loadSuite(dir, {
    questions: QUESTIONS,
    settings: given,
    cases: list.map(({ id, labels, pinned }) => ({ id, state: [id], labels, pinned })),
  });
const asking = (list, name) => ({
  ask: ({ state: [id] }) => ({ model: 'jev-1.13.0', answers: answersOf(list.find((row) => row.id === id)[name]) }),
});

async function judged(dir, list, given, [first, second] = ['before', 'after']) {
  const suite = await suiteOf(dir, list, given);
  return gate(compare(await evaluate(suite, asking(list, first)), await evaluate(suite, asking(list, second))));
}

test('a run against itself is green', async () => {
  const dir = folder();
  await fc.assert(
    fc.asyncProperty(rows, settings, async (list, given) => {
      expect(await judged(dir, list, given, ['after', 'after'])).toMatchObject({
        verdict: 'green',
        costChange: 0,
        worse: [],
      });
    }),
    SEEDED,
  );
});

test('the order of cases changes nothing', async () => {
  const dir = folder();
  const essence = ({ verdict, costChange, worse, questions }) => [
    verdict,
    costChange,
    worse,
    Object.values(questions).map(({ broken, fixed, wobbles, confusion }) => [
      broken.sort(),
      fixed.sort(),
      wobbles.sort(),
      confusion,
    ]),
  ];
  const reordered = rows.chain((list) =>
    fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
  );
  await fc.assert(
    fc.asyncProperty(reordered, settings, async ([list, shuffled], given) => {
      expect(essence(await judged(dir, shuffled, given))).toEqual(essence(await judged(dir, list, given)));
    }),
    SEEDED,
  );
});

test('firmly breaking one more case raises costChange', async () => {
  const dir = folder();
  const right = { noul: 1, choice: [1, 0, 0], score: [0, 0, 1] };
  const wrong = fc.constantFrom(
    { noul: 0 },
    { choice: [0, 1, 0] },
    { choice: [0, 0, 1] },
    { score: [1, 0, 0] },
    { score: [0, 1, 0] },
  );
  await fc.assert(
    fc.asyncProperty(rows, settings, wrong, async (list, given, harm) => {
      fc.pre(given.questions.noul.threshold > 0);
      const withCase = (after) => [
        ...list,
        { id: -1, labels: { noul: 1, choice: 'a', score: 2 }, before: right, after },
      ];
      const [kept, broken] = [
        await judged(dir, withCase(right), given),
        await judged(dir, withCase({ ...right, ...harm }), given),
      ];
      expect(broken.costChange).toBeGreaterThan(kept.costChange);
    }),
    SEEDED,
  );
});

test('after any accept, an unchanged suite is green', async () => {
  await fc.assert(
    fc.asyncProperty(rows, settings, share, async (list, given, minAccuracy) => {
      const limited = { ...given, questions: { ...given.questions, score: { limits: { minAccuracy, maxEce: 0.2 } } } };
      const suite = await suiteOf(folder(), list, limited);
      for (const name of ['before', 'after']) {
        expect((await accept(suite, { ...asking(list, name), force: true, reason: 'any' })).outcome).not.toBe(
          'refused',
        );
        expect((await check(suite, asking(list, name))).verdict).toBe('green');
      }
    }),
    { ...SEEDED, numRuns: 25 },
  );
});
