// How long `jevreg label` takes to start and to save a choice.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Action, ActionResult } from '../src/label/protocol.ts';
import { CLI, median } from './support/process.ts';
import { withSuite } from './support/scratch.ts';

const CASES = 20;
const TEXT = 'I was charged twice and nobody has answered. 我被重复扣款了，一直没有人回复。'.repeat(4);

const questions = {
  urgent: { type: 'noul', instructions: 'Is it urgent?' },
  route: { type: 'choice', criteria: { billing: null, technical: null } },
};

function lines(size: number, prefix: string, fields: object): string {
  const line = (at: number): string => JSON.stringify({ id: prefix + at, state: { ticket: at + TEXT }, ...fields });
  return Array.from({ length: size }, (_, at) => `${line(at)}\n`).join('');
}

async function measure(dir: string): Promise<object> {
  const started = performance.now();
  const child = spawn(process.execPath, [CLI, 'label', dir, '--json']);
  try {
    const { url } = JSON.parse(String(await once(child.stdout, 'data')));
    const startMs = Math.round(performance.now() - started);
    const headers = { 'content-type': 'application/json' };
    const act = async (action: Action): Promise<ActionResult> =>
      (await fetch(`${url}act`, { method: 'POST', headers, body: JSON.stringify(action) })).json();
    let reply = await act({ kind: 'show', tab: 'inbox' });
    async function timeChoice(question: string, option: string): Promise<number> {
      const { item } = reply.snapshot;
      if (!item) throw new Error('The inbox ran out of cases.');
      const before = performance.now();
      reply = await act({ kind: 'label', tab: 'inbox', id: item.id, version: item.version, question, option });
      return performance.now() - before;
    }
    const first: number[] = [];
    const last: number[] = [];
    for (let n = 0; n < CASES; n++) {
      first.push(await timeChoice('urgent', '1'));
      last.push(await timeChoice('route', 'technical'));
    }
    return { startMs, choiceMs: Math.round(median(first)), lastChoiceMs: Math.round(median(last)) };
  } finally {
    child.kill();
    await once(child, 'close');
  }
}

const rows: object[] = [];
for (const [set, inbox] of [
  [300, 200],
  [5000, 200],
  [5000, 5000],
  [50_000, 200],
] as const) {
  const files = {
    'questions.json': questions,
    'cases.jsonl': lines(set, 'set-', { labels: { urgent: 1, route: 'billing' } }),
    'inbox.jsonl': lines(inbox, 'new-', { labels: {}, logged: { answers: { urgent: { noul: 0.9 } } } }),
  };
  rows.push({ set, inbox, ...(await withSuite(files, measure)) });
}
console.table(rows);
