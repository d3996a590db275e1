// How long `jevreg label` takes to start and to save a choice. Run `npx tsx bench/label.ts` after a build.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Action, Reply } from '../src/label/protocol.ts';

const CLI = fileURLToPath(new URL('../dist/cli.cjs', import.meta.url));
const CHOICES = 40;
const TEXT = 'I was charged twice and nobody has answered. 我被重复扣款了，一直没有人回复。'.repeat(4);

const questions = {
  urgent: { type: 'noul', instructions: 'Is it urgent?' },
  route: { type: 'choice', criteria: { billing: null, technical: null } },
};

function lines(size: number, prefix: string, fields: object): string {
  const line = (at: number): string => JSON.stringify({ id: prefix + at, state: { ticket: at + TEXT }, ...fields });
  return Array.from({ length: size }, (_, at) => `${line(at)}\n`).join('');
}

const median = (times: number[]): number => Math.round(times.sort((a, b) => a - b)[times.length >> 1]!);

async function measure(set: number, inbox: number): Promise<object> {
  const dir = mkdtempSync(join(tmpdir(), 'jevreg-bench-'));
  writeFileSync(join(dir, 'questions.json'), JSON.stringify(questions));
  writeFileSync(join(dir, 'cases.jsonl'), lines(set, 'set-', { labels: { urgent: 1, route: 'billing' } }));
  const logged = { answers: { urgent: { noul: 0.9 } } };
  writeFileSync(join(dir, 'inbox.jsonl'), lines(inbox, 'new-', { labels: {}, logged }));
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, 'label', dir, '--json']);
  try {
    const { url } = JSON.parse(String(await once(child.stdout, 'data')));
    const startMs = Math.round(performance.now() - started);
    const headers = { 'content-type': 'application/json' };
    const act = async (action: Action): Promise<Reply> =>
      (await fetch(`${url}act`, { method: 'POST', headers, body: JSON.stringify(action) })).json();
    let reply = await act({ kind: 'show', queue: 'inbox' });
    const times: [number[], number[]] = [[], []];
    for (let choice = 0; choice < CHOICES; choice++) {
      const { id, version } = reply.snapshot.item!;
      const before = performance.now();
      reply = await act({ kind: 'label', queue: 'inbox', id, version, question: choice % 2, option: 1 });
      times[choice % 2]!.push(performance.now() - before);
    }
    return { set, inbox, startMs, choiceMs: median(times[0]), lastChoiceMs: median(times[1]) };
  } finally {
    child.kill();
    await once(child, 'close');
    rmSync(dir, { recursive: true });
  }
}

console.table([
  await measure(300, 200),
  await measure(5000, 200),
  await measure(5000, 5000),
  await measure(50_000, 200),
]);
