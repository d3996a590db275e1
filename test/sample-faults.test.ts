import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuite } from '../dist/index.js';
import { CLI, cleanEnv, jevregJson } from './support/cli.ts';
import { read, readLines } from './support/folder.ts';
import { killAt } from './support/kill.ts';
import { jsonl, logSuite, traffic, word } from './support/shadow-log.ts';

const CASES = jsonl(Array.from({ length: 400 }, (_, n) => ({ id: n, state: `old ${word(n)}`, labels: { anger: 0 } })));
const INBOX = jsonl([{ id: 'half', state: 'half done', labels: { anger: 2 } }]);
const suite = () => logSuite({ 'cases.jsonl': CASES, 'inbox.jsonl': INBOX, 'log.jsonl': traffic(1000) });

const COMMANDS = {
  sample: ['sample', 'log.jsonl', '--actual-is-label'],
  add: ['add', '--id', 'half', '--label', 'route=sales'],
};

const WRITTEN = { sample: ['cases'], add: ['cases', 'inbox'] };

async function expectNothingLost(dir) {
  expect(read(dir, 'cases.jsonl').startsWith(CASES)).toBe(true);
  await loadSuite(dir);
  const half = [...readLines(dir, 'cases.jsonl'), ...readLines(dir, 'inbox.jsonl')].find(({ id }) => id === 'half');
  expect(half.labels.anger).toBe(2);
}

test('commands at once lose nothing and draw nothing twice', async () => {
  const dir = suite();
  const adds = ['a', 'b'].map((state) => ['add', '--state', state, '--label', 'route=sales']);
  const results = await Promise.all([COMMANDS.sample, COMMANDS.sample, ...adds].map((args) => jevregJson(dir, args)));
  const states = (await loadSuite(dir)).cases.map(({ state }) => state);
  expect(results.slice(0, 2).map(({ toCases }) => toCases)).toEqual([190, 190]);
  expect([states.length, new Set(states).size]).toEqual([782, 782]);
});

test.for(Object.keys(COMMANDS))(
  '%s killed while it writes loses nothing, and can be run again',
  { timeout: 60_000 },
  async (name) => {
    for (const moment of WRITTEN[name].flatMap((file) => [new RegExp(`before ${file}`), new RegExp(`after ${file}`)])) {
      const dir = suite();
      await killAt(moment, dir, COMMANDS[name]);
      await expectNothingLost(dir);
      // It would lapse by itself after some seconds.
      rmSync(join(dir, '.jevreg/lock'), { recursive: true, force: true });
      expect((await jevregJson(dir, COMMANDS[name])).code).toBe(0);
      await expectNothingLost(dir);
      expect(readdirSync(dir).filter((file) => file.includes('draft'))).toEqual([]);
    }
  },
);

test.for([COMMANDS.sample, COMMANDS.add, ['sample', '-']].map((args) => args.join(' ')))(
  '`%s` on a disk that takes no more says so and changes nothing',
  (command) => {
    const args = command.split(' ');
    const dir = suite();
    // A limit on file size stands in for a full disk, which sends no signal.
    const node = [process.execPath, '--import', 'data:text/javascript,process.on("SIGXFSZ", () => {})'];
    const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', ...node, CLI, ...args];
    const input = args[1] === '-' ? read(dir, 'log.jsonl') : '';
    const { status, stderr } = spawnSync('sh', limited, { cwd: dir, env: cleanEnv(), input, encoding: 'utf8' });
    expect([status, stderr]).toEqual([2, expect.stringContaining('is as it was')]);
    expect([read(dir, 'cases.jsonl'), read(dir, 'inbox.jsonl')]).toEqual([CASES, INBOX]);
    expect(readdirSync(join(dir, '.jevreg'))).toEqual(['.gitignore', 'read']);
  },
);
