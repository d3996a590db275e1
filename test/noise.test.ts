import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { idsOf, openDesk } from './support/desk.ts';

/** crash-0 is answered with each of these in turn. */
function cycling(values) {
  let turn = 0;
  return ({ type }, { topic, n }) =>
    type === 'noul' && topic === 'crash' && n === 0 ? values[turn++ % values.length] : undefined;
}

test('it names the unstable case, which stops an accuracy rule and not the gate', async () => {
  const desk = await openDesk({ answer: cycling([0.55, 0.45]), settings: { concurrency: 1 } });
  const noise = await desk.json('noise', '--runs', '4');
  expect(noise).toMatchObject({ code: 0, requests: 36 * 4 + 6, gate: { pairs: 12, stopped: 0, accuracyDrops: 4 } });
  expect(noise.questions.urgent).toMatchObject({
    unstable: [{ id: 'crash-0', decisions: [{ times: 2 }, { times: 2 }] }],
    largestSpread: expect.closeTo(0.1),
  });
  expect(noise.questions.route).toMatchObject({ changed: 0, unstable: [] });
  expect(existsSync(join(desk.dir, '.jevreg/answers'))).toBe(false);
  expect((await desk.text('noise')).stdout).toMatch(/stopped 0 of 20[\s\S]*crash-0/);
});

test('it counts the false reds of a case that swings far', async () => {
  const desk = await openDesk({ answer: cycling([0.95, 0.05, 0.05]), settings: { concurrency: 1 } });
  expect((await desk.json('noise', '--runs', '2')).gate).toEqual({ pairs: 2, stopped: 1, accuracyDrops: 1 });
});

test('--shuffle finds the cases that hang on the order of options', async () => {
  const desk = await openDesk({
    answer: ({ type }, { topic }) => (type === 'choice' && topic === 'spam' ? { other: 1 } : undefined),
  });
  desk.questions.route.criteria.sales = 'pricing, refund';
  const { questions } = await desk.json('noise', '--shuffle', '--runs', '6');
  expect(questions.route.changed).toBe(0);
  expect(questions.route.shuffled.unstable.map(({ id }) => id)).toEqual(idsOf('refund'));
  expect(questions.urgent.shuffled).toBeUndefined();
});

test('it gives no figures from a run with answers missing', async () => {
  const desk = await openDesk({ served: () => undefined });
  expect(await desk.json('noise')).toMatchObject({ code: 3, gate: null, questions: {} });
});
