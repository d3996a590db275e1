// A check whose answers are all stored, beside bare Node and promptfoo.
import { readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { library } from './support/library.ts';
import { type Measured, race, timeCommand, timeNode, times } from './support/process.ts';
import { PROMPTFOO, promptfooOn, TUNED } from './support/promptfoo.ts';
import { inScratch } from './support/scratch.ts';
import { type Shape, serveTickets, type Tickets, tickets, writeTickets } from './support/tickets.ts';

const ROUNDS = 15;
const server = await serveTickets();
const settings = { baseUrl: server.url, concurrency: 64 };

async function cachedCheck(dir: string, memory = false): Promise<Measured> {
  const run = await timeCommand(dir, 'check', { codes: [0, 1], memory });
  if (!run.stdout.includes(' 0 requests')) throw new Error('The check was not cached.');
  return run;
}

async function row(name: string, dir: string): Promise<object> {
  const inProcess = async (): Promise<{ ms: number }> => {
    const started = performance.now();
    await library.check(dir);
    return { ms: performance.now() - started };
  };
  const [bare, command] = await race(ROUNDS, [() => timeNode(dir, ['-e', '0']), () => cachedCheck(dir)]);
  const [called] = await race(5, [inProcess]);
  return {
    suite: name,
    'command ms': command,
    'node -e 0': bare,
    times: times(command, bare),
    'library ms': called,
    MB: (await cachedCheck(dir, true)).megabytes,
  };
}

function released<T>(shape: Shape, work: (dir: string, suite: Tickets) => Promise<T>): Promise<T> {
  return inScratch(async (dir) => {
    const suite = tickets(shape);
    writeTickets(dir, suite, settings);
    await timeCommand(dir, 'accept');
    return work(dir, suite);
  });
}

function reword(dir: string, { questions }: Tickets, wording: string): void {
  writeFileSync(
    join(dir, 'questions.json'),
    JSON.stringify({ ...questions, q1: { ...questions.q1, instructions: wording } }),
  );
}

function cacheMegabytes(dir: string): string {
  const files = readdirSync(join(dir, '.jevreg'), { recursive: true, encoding: 'utf8' });
  return (files.reduce((sum, file) => sum + statSync(join(dir, '.jevreg', file)).size, 0) / 1e6).toFixed(1);
}

const rows: object[] = [];
await released({ cases: 500 }, async (dir, suite) => {
  const [bare, version] = await race(ROUNDS, [() => timeNode(dir, ['-e', '0']), () => timeCommand(dir, '--version')]);
  rows.push({ suite: '--version', 'command ms': version, 'node -e 0': bare, times: times(version, bare) });
  rows.push(await row('500 cases', dir));
  renameSync(join(dir, 'jevreg.json'), join(dir, 'jevreg.yaml'));
  rows.push(await row('with YAML settings', dir));
  renameSync(join(dir, 'jevreg.yaml'), join(dir, 'jevreg.json'));
  for (let edit = 1; edit <= 200; edit++) {
    reword(dir, suite, `HARM ${edit}`);
    await library.check(dir);
    if (edit === 1 || edit === 200)
      rows.push(await row(`red, after edit ${edit} (cache ${cacheMegabytes(dir)} MB)`, dir));
  }
  for (let release = 2; release <= 100; release++) {
    reword(dir, suite, `release ${release}`);
    await library.accept(dir);
  }
  rows.push(await row('100 releases', dir));
  const [history] = await race(3, [() => timeCommand(dir, 'history')]);
  rows.push({ suite: '`history` of those', 'command ms': history });
});
const SHAPES: Record<string, Shape> = {
  '20 KB states': { cases: 500, stateBytes: 20_000 },
  '30 questions': { cases: 500, questions: 30 },
  '150 options': { cases: 500, options: 150 },
  '5,000 cases': { cases: 5000 },
  '5,000 cases, no two answers alike': { cases: 5000, isVaried: true },
};
for (const [name, shape] of Object.entries(SHAPES)) rows.push(await released(shape, (dir) => row(name, dir)));
console.table(rows);

for (const cases of PROMPTFOO ? [500, 5000] : []) {
  await released({ cases }, async (dir, suite) => {
    const promptfoo = promptfooOn(dir, suite, server.url);
    await promptfoo(TUNED);
    const ours = async (): Promise<{ ms: number }> => ({ ms: (await race(5, [() => cachedCheck(dir)]))[0] });
    const [jevreg, plain, tuned] = await race(3, [ours, () => promptfoo(), () => promptfoo(TUNED)]);
    const memory = {
      'jevreg MB': (await cachedCheck(dir, true)).megabytes,
      'promptfoo MB': (await promptfoo([], true)).megabytes,
    };
    console.table([
      {
        cases,
        jevreg,
        promptfoo: plain,
        times: times(plain, jevreg),
        tuned,
        'times tuned': times(tuned, jevreg),
        ...memory,
      },
    ]);
  });
}
await server.close();
