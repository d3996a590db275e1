// A check that has to ask for every answer, beside a bare fetch loop and promptfoo.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Measured, race, timeCommand, timeNode, times } from './support/process.ts';
import { PROMPTFOO, promptfooOn, TUNED } from './support/promptfoo.ts';
import { inScratch } from './support/scratch.ts';
import { MODEL, serveTickets, tickets, writeTickets } from './support/tickets.ts';

const bareLoop = (url: string, atOnce: number): string => `
const read = (name) => require('node:fs').readFileSync(name, 'utf8');
const questions = JSON.parse(read('questions.json'));
const cases = read('cases.jsonl').trim().split('\\n').map((line) => JSON.parse(line));
for (let worker = 0; worker < ${atOnce}; worker++) (async () => {
  for (let item; (item = cases.pop()); ) {
    const body = JSON.stringify({ model: '${MODEL}', state: item.state, questions });
    await (await fetch('${url}/v1/systemone', { method: 'POST', body })).json();
  }
})();`;

const WORK = [
  {
    work: '300 ms, defaults for a remote host',
    latencyMs: 300,
    settings: { rate: 40, concurrency: 16 },
    flags: [],
    rounds: 1,
  },
  { work: '100 ms, 256 at once', latencyMs: 100, settings: { concurrency: 256 }, flags: TUNED, rounds: 5 },
];

for (const { work, latencyMs, settings, flags, rounds } of WORK) {
  const server = await serveTickets(latencyMs);
  await inScratch(async (dir) => {
    const suite = tickets({ cases: 500 });
    writeTickets(dir, suite, { baseUrl: server.url, ...settings });
    const cold = async (): Promise<Measured> => {
      rmSync(join(dir, '.jevreg'), { recursive: true, force: true });
      const run = await timeCommand(dir, 'check', { codes: [3] });
      if (!/^NO-BASELINE[\s\S]* 500 requests/.test(run.stdout)) throw new Error(run.stdout);
      return run;
    };
    const promptfoo = PROMPTFOO ? promptfooOn(dir, suite, server.url) : undefined;
    const peers = promptfoo ? [() => promptfoo([...flags, '--no-cache'])] : [];
    const [jevreg, bare, peer] = await race(rounds, [
      cold,
      () => timeNode(dir, ['-e', bareLoop(server.url, settings.concurrency)]),
      ...peers,
    ]);
    const against = peer ? { promptfoo: peer, 'times as fast': times(peer, jevreg) } : {};
    console.table([
      {
        work,
        jevreg,
        'bare loop, no rate cap': bare,
        'times its time': Number((jevreg / bare).toFixed(2)),
        ...against,
      },
    ]);
  });
  await server.close();
}
