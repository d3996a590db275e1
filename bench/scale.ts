import assert from 'node:assert';
// Every command on 5,000 cases, on 50,000, and on 500 large ones. `label` has a benchmark of its own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { wireAnswer } from '../test/support/server.ts';
import { type Measured, timeCommand, times } from './support/process.ts';
import { inScratch } from './support/scratch.ts';
import {
  answerTicket,
  MODEL,
  type Shape,
  serveTickets,
  type Tickets,
  tickets,
  writeTickets,
} from './support/tickets.ts';

function writeLog(file: string, { questions, cases }: Tickets, prefix: string): void {
  const lines = cases.map(({ id, state, labels }) => {
    const answers = Object.entries(questions).map(([name, question]) => [
      name,
      wireAnswer(question, answerTicket(question, name, state.n)),
    ]);
    return JSON.stringify({
      id: prefix + id,
      model: MODEL,
      state: { ...state, message: prefix + state.message },
      answers: Object.fromEntries(answers),
      actual: labels,
    });
  });
  writeFileSync(file, lines.join('\n'));
}

async function measure(shape: Shape, url: string): Promise<Map<string, Measured>> {
  return inScratch(async (dir) => {
    const results = new Map<string, Measured>();
    const run = async (name: string, command = name, codes = [0]): Promise<unknown> =>
      results.set(name, await timeCommand(dir, command, { codes, memory: true }));
    const suite = tickets(shape);
    writeTickets(dir, suite, { baseUrl: url, concurrency: 64 });
    writeLog(join(dir, 'answers.jsonl'), suite, '');
    writeLog(join(dir, 'shadow.jsonl'), suite, 'new ');
    await run('check, asking', 'check', [3]);
    await run('accept');
    await run('check, cached', 'check');
    await run('check --answers', 'check --answers answers.jsonl');
    await run('tune', 'tune --escalation-cost 0.3');
    await run('noise', 'noise --runs 2');
    const edited = suite.questions.q1;
    assert(edited);
    Object.assign(edited, { instructions: 'HARM', criteria: { ...edited.criteria, other: 'the rest' } });
    writeTickets(dir, suite, { baseUrl: url, concurrency: 64 });
    await run('check, after an edit', 'check', [1]);
    await run('check, every report', 'check --json --html r.html --markdown r.md --junit r.xml', [1]);
    await run('why');
    await run('accept, forced', 'accept --force --reason benchmark');
    await run('history');
    await run('lint', 'lint', [0, 1]);
    for (const format of ['csv', 'xlsx', 'json']) {
      await run(`export ${format}`, `export out.${format}`);
      await run(`import ${format}`, `import out.${format}`);
    }
    await run('sample', 'sample shadow.jsonl');
    await run('add', 'add --id one-more --state broken --label q0=1');
    return results;
  });
}

const server = await serveTickets();
const small = await measure({ cases: 5000 }, server.url);
const large = await measure({ cases: 50_000 }, server.url);
const wide = await measure({ cases: 500, stateBytes: 20_000, questions: 30, options: 150 }, server.url);
await server.close();
console.table(
  Array.from(small, ([command, { ms }]) => {
    const { ms: slow = Number.NaN, megabytes } = large.get(command) ?? {};
    return {
      command,
      '5,000 ms': Math.round(ms),
      '50,000 ms': Math.round(slow),
      times: times(slow, ms),
      MB: megabytes,
      '500 large ms': Math.round(wide.get(command)?.ms ?? Number.NaN),
    };
  }),
);
