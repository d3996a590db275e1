// How close `check` keeps to a server that allows 30 requests a second.
import { percent } from '../src/text/numbers.ts';
import { busiestSecond, fixedWindow, slidingWindow, tokenBucket } from '../test/support/limiters.ts';
import { send, serve } from '../test/support/server.ts';
import { inPool, library } from './support/library.ts';
import { withSuite } from './support/scratch.ts';

const LIMIT = 30;
const CASES = 500;
const LIMITERS = { 'token bucket': tokenBucket, 'fixed window': fixedWindow, 'sliding window': slidingWindow };

interface Setup {
  limiter: keyof typeof LIMITERS;
  retryAfter: boolean;
  latencyMs: number;
  /** 40 is the default for a remote host; null is no cap, the default for loopback. */
  rate: number | null;
}

interface RateFigures extends Setup {
  /** Cases a second, from the start of `check` to its report, over the server's limit. A full bucket can put it over 1. */
  shareOfLimit: number;
  refusedShare: number;
  lostCases: number;
  /** The most requests that arrived within one second. */
  busiestSecond: number;
}

async function measure(setup: Setup): Promise<RateFigures> {
  const limiter = LIMITERS[setup.limiter](LIMIT);
  const arrivals: number[] = [];
  let refused = 0;
  const server = await serve(({ body }, response) => {
    arrivals.push(performance.now());
    const waitMs = limiter(performance.now());
    const reply = { model: body.model, answers: { urgent: { type: 'noul', noul: 0.9 } } };
    if (waitMs === 0) return void setTimeout(send, setup.latencyMs, response, 200, reply);
    refused++;
    const headers = setup.retryAfter ? { 'retry-after': Math.ceil(waitMs / 1000) } : {};
    return send(response, 429, { detail: 'Rate limit exceeded' }, headers);
  });
  const files = {
    'jevreg.json': { model: 'jev-1.14.0', baseUrl: server.url, rate: setup.rate },
    'questions.json': { urgent: { type: 'noul', instructions: 'Is it urgent?' } },
    'cases.jsonl': Array.from({ length: CASES }, (_, id) => ({ id, state: `Ticket ${id}`, labels: { urgent: 1 } })),
  };
  try {
    return await withSuite(files, async (dir) => {
      const startedAt = performance.now();
      const answered = (await library.check(dir)).questions.urgent?.n ?? 0;
      return {
        ...setup,
        shareOfLimit: (answered * 1000) / (performance.now() - startedAt) / LIMIT,
        refusedShare: refused / arrivals.length,
        lostCases: CASES - answered,
        busiestSecond: busiestSecond(arrivals),
      };
    });
  } finally {
    await server.close();
  }
}

/** Every combination, `atOnce` at a time, since they mostly wait. */
function benchRate(atOnce = 6): Promise<RateFigures[]> {
  const setups = (Object.keys(LIMITERS) as Setup['limiter'][]).flatMap((limiter) =>
    [40, null].flatMap((rate) =>
      [false, true].flatMap((retryAfter) =>
        [0, 100, 300].map((latencyMs) => ({ limiter, rate, retryAfter, latencyMs })),
      ),
    ),
  );
  return inPool(setups, atOnce, measure);
}

const rows = await benchRate();
console.table(
  rows.map((row) => ({ ...row, shareOfLimit: percent(row.shareOfLimit), refusedShare: percent(row.refusedShare) })),
);
const misses = rows.filter((row) => row.shareOfLimit < 0.9 || row.refusedShare >= 0.05 || row.lostCases > 0);
console.log(
  `${rows.length - misses.length} of ${rows.length} keep 90% of the rate, with under 5% refused and none lost.`,
);
