import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { check } from '../dist/index.js';
import { healthy, service, ticketSuite } from './support/asking.ts';
import { jevregJson } from './support/cli.ts';
import { busiestSecond, tokenBucket } from './support/limiters.ts';
import { send } from './support/server.ts';

/** Answers nothing until `size` requests wait, so a run that sends fewer at once never ends. */
function inBatchesOf(size) {
  let held = [];
  return (request) =>
    new Promise((resolve) => {
      if (held.push(() => resolve(healthy(request))) < size) return;
      for (const answer of held) answer();
      held = [];
    });
}

test('--concurrency 256 has 256 in flight from the start', async () => {
  const server = await service(inBatchesOf(256));
  const dir = ticketSuite({ baseUrl: server.url, retries: 0 }, 512);
  expect(await jevregJson(dir, ['check', '--concurrency', '256'])).toMatchObject({
    verdict: 'no-baseline',
    requests: 512,
  });
});

test('the concurrency shrinks on a 429, recovers, and is never passed', async () => {
  const inFlight = [];
  let open = 0;
  const server = await service(async (request, response) => {
    if (inFlight.push(open + 1) === 1) return send(response, 429, {}, { 'retry-after-ms': '1' });
    open++;
    await sleep(inFlight.length < 40 ? 150 : 40);
    open--;
    return healthy(request);
  });
  await jevregJson(ticketSuite({ baseUrl: server.url }, 200), ['check']);
  expect(Math.max(...inFlight.slice(16, 38))).toBeLessThan(16);
  expect(Math.max(...inFlight.slice(100))).toBe(16);
});

test('no second holds more requests than `rate`', async () => {
  const times = [];
  const ask = (body) => times.push(performance.now()) && healthy({ body });
  await check(ticketSuite({ rate: 40 }, 100), { ask });
  expect(times).toHaveLength(100);
  expect(busiestSecond(times)).toBeLessThanOrEqual(40);
});

test('a limit under `rate` is found, so that few requests are refused', async () => {
  const limiter = tokenBucket(30, 5);
  const server = await service((request, response) =>
    limiter(performance.now()) ? send(response, 429, {}) : healthy(request),
  );
  const { verdict, requests } = await jevregJson(ticketSuite({ baseUrl: server.url, rate: 40 }, 150), ['check']);
  expect(verdict).toBe('no-baseline');
  // Keeping to 40 a second would take about 200.
  expect(requests).toBeLessThan(170);
});

test('429s that come at any pace lose no case', async () => {
  const server = await service((request, response) =>
    server.requests.length <= 5 || server.requests.length % 3 === 0 ? send(response, 429, {}) : healthy(request),
  );
  expect((await jevregJson(ticketSuite({ baseUrl: server.url, retries: 0 }, 60), ['check'])).verdict).toBe(
    'no-baseline',
  );
});
