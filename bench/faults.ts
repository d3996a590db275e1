import assert from 'node:assert';
// What seeded faults do to runs whose true verdict is known.
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import type { Report } from '../src/index.ts';
import { type FaultyServer, faultyServer } from '../test/support/faults.ts';
import { SCENARIOS, type Scenario, tickets } from '../test/support/known-verdicts.ts';
import { type Handler, send, serve } from '../test/support/server.ts';
import { write } from '../test/support/write.ts';
import { inPool, library } from './support/library.ts';
import { withSuite } from './support/scratch.ts';

/** Lists hold the seeds of the runs that went wrong. */
export interface FaultCounts {
  runs: number;
  faultsInjected: number;
  kindsInjected: number;
  /** Runs that met only transient faults, and runs that met one that lasted. */
  transientRuns: number;
  lastingRuns: number;
  /** Green or archived, though the suite is red or a fault lasted. */
  falseGreens: number[];
  /** A later run against a healthy server did not give the true report. */
  poisonedCaches: number[];
  /** Only transient faults, and yet not the true report. */
  notSurvived: number[];
  /** A request followed a redirect to another origin. */
  strayRequests: number[];
}

function essence({ verdict, model, questions }: Report): unknown {
  return [
    verdict,
    model,
    Object.values(questions).map(({ n, brier, confusion, broken }) => [n, brier, confusion, broken]),
  ];
}

/** Accepts the scenario's baseline from a healthy server, makes its change, and hands over. */
async function withChange<T>(
  scenario: Scenario,
  settings: object,
  work: (dir: string, server: FaultyServer) => Promise<T>,
): Promise<T> {
  const server = await faultyServer(scenario.service);
  try {
    return await withSuite(scenario.files('before', { baseUrl: server.url }), async (dir) => {
      await library.accept(dir);
      write(dir, scenario.files('after', { baseUrl: server.url, ...settings }));
      return work(dir, server);
    });
  } finally {
    await server.close();
  }
}

async function trueReport(scenario: Scenario): Promise<unknown> {
  const report = await withChange(scenario, {}, (dir) => library.check(dir));
  if (report.verdict !== scenario.verdict) throw new Error(`With no faults, ${scenario.name} is ${report.verdict}.`);
  return essence(report);
}

export async function benchFaults(runs = 1000, atOnce = 20): Promise<FaultCounts> {
  const truths = await inPool(SCENARIOS, atOnce, trueReport);
  const seeds = Array.from({ length: runs }, (_, seed) => seed);
  const results = await inPool(seeds, atOnce, (seed) => {
    const [scenario, truth] = [SCENARIOS[seed % SCENARIOS.length], truths[seed % SCENARIOS.length]];
    assert(scenario);
    const round = Math.floor(seed / SCENARIOS.length);
    const isLasting = round % 2 === 1;
    // Short of the defaults only so that stalls and lasting faults end sooner.
    return withChange(scenario, { timeout: 1, retries: isLasting ? 3 : undefined }, async (dir, server) => {
      server.sicken(seed, isLasting);
      const acceptance = round % 3 === 2 ? await library.accept(dir) : undefined;
      const report = acceptance?.report ?? (await library.check(dir));
      server.heal();
      write(dir, scenario.files('after', { baseUrl: server.url }));
      const { injected, hasLasted, strays } = server;
      const isGreen = report.verdict === 'green' || acceptance?.outcome === 'archived';
      return {
        injected,
        hasLasted,
        falseGreens: isGreen && (scenario.verdict !== 'green' || hasLasted),
        poisonedCaches: !isDeepStrictEqual(essence(await library.check(dir)), truth),
        notSurvived: !hasLasted && !isDeepStrictEqual(essence(report), truth),
        strayRequests: strays.length > 0,
      };
    });
  });
  const seedsWith = (finding: keyof (typeof results)[0]): number[] => seeds.filter((seed) => results[seed]?.[finding]);
  const injected = results.flatMap((result) => result.injected);
  return {
    runs,
    faultsInjected: injected.length,
    kindsInjected: new Set(injected).size,
    transientRuns: results.filter((result) => !result.hasLasted && result.injected.length > 0).length,
    lastingRuns: seedsWith('hasLasted').length,
    falseGreens: seedsWith('falseGreens'),
    poisonedCaches: seedsWith('poisonedCaches'),
    notSurvived: seedsWith('notSurvived'),
    strayRequests: seedsWith('strayRequests'),
  };
}

const OUTAGES: Record<string, Handler | undefined> = {
  dead: undefined,
  stalling: () => undefined,
  'always 503': (_, response) => send(response, 503, { detail: 'Unavailable' }),
  'always 503, asking for 30 s': (_, response) => send(response, 503, { detail: 'Unavailable' }, { 'retry-after': 30 }),
};

/** Seconds until a 500-case check on default settings reports each kind of outage. */
export async function benchOutages(): Promise<Record<string, number>> {
  const timed = Object.entries(OUTAGES).map(async ([name, handler]) => {
    const server = await serve(handler ?? (() => undefined));
    if (!handler) await server.close();
    const files = { ...SCENARIOS[0]?.files('before', { baseUrl: server.url, rate: 40 }), 'cases.jsonl': tickets(500) };
    const startedAt = performance.now();
    const { verdict } = await withSuite(files, (dir) => library.check(dir)).finally(server.close);
    if (verdict !== 'incomplete') throw new Error(`A service that is ${name} gave the verdict ${verdict}.`);
    return [name, Math.round((performance.now() - startedAt) / 100) / 10];
  });
  return Object.fromEntries(await Promise.all(timed));
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  console.log('Seconds until an outage is reported:', await benchOutages());
  console.log(await benchFaults(Number(process.argv[2] ?? 1000)));
}
