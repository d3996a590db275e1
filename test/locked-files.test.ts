import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jevreg } from './support/cli.ts';
import { folder, read, readLines } from './support/folder.ts';
import { CASES, missing } from './support/repository.ts';

const SUITE = { 'cases.jsonl': CASES, 'questions.json': missing(), 'jevreg.json': { model: 'offline' } };

/** The environment in which replacing `name` fails as on Windows, `times` times. `meanwhile` is added to it at the last. */
function lockEnv(name, times, meanwhile = '') {
  const hook = `const fs = require('node:fs');
const { renameSync } = fs;
let left = ${times};
fs.renameSync = (draft, file) => {
  if (!file.endsWith(${JSON.stringify(name)}) || left-- <= 0) return renameSync(draft, file);
  if (left === 0) fs.appendFileSync(file, ${JSON.stringify(meanwhile)});
  throw Object.assign(new Error('EPERM'), { code: 'EPERM', syscall: 'rename', path: draft });
};`;
  return { NODE_OPTIONS: `--require ${join(folder({ 'lock.cjs': hook }), 'lock.cjs')}` };
}

test('a brief lock is waited out, and what its holder saved is kept', async () => {
  const dir = folder(SUITE);
  const env = lockEnv('cases.jsonl', 5, `${JSON.stringify({ id: 'typed', state: 'By hand', labels: { spam: 0 } })}\n`);
  expect((await jevreg(dir, ['add', '--state', 'New', '--label', 'route=sales'], { env })).code).toBe(0);
  expect(readLines(dir, 'cases.jsonl').slice(-2)).toMatchObject([{ state: 'By hand' }, { state: 'New' }]);
});

test('a sheet that Excel has open is named as such, and stays as it was', async () => {
  const dir = folder(SUITE);
  expect((await jevreg(dir, ['export', 'sheet.csv'])).code).toBe(0);
  const [before, files] = [read(dir, 'sheet.csv'), readdirSync(dir)];
  const result = await jevreg(dir, ['export', 'sheet.csv', '--force'], { env: lockEnv('sheet.csv', Infinity) });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('sheet.csv: Excel or another program has') });
  expect([read(dir, 'sheet.csv'), readdirSync(dir)]).toEqual([before, files]);
});
