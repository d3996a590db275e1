import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { healthy, service, ticketSuite } from './support/asking.ts';
import { jevregJson, start } from './support/cli.ts';
import { withLibrary } from './support/library.ts';

const LOCK = '.jevreg/asking-lock';

test("asking leaves a test runner's signals and exit to the runner", async () => {
  const dir = ticketSuite({ baseUrl: (await service()).url });
  const script = `const own = () => [process.emit, process.reallyExit, process.listenerCount('SIGINT'), process.listenerCount('SIGTERM')];
const before = own();
let wasLocked = false;
const { existsSync } = await import('node:fs');
const onProgress = () => { wasLocked ||= existsSync(${JSON.stringify(`${dir}/${LOCK}`)}); };
await jevreg.check(${JSON.stringify(dir)}, { onProgress });
console.log(wasLocked, own().every((part, at) => part === before[at]));`;
  expect(await withLibrary(script)).toEqual({ code: 0, stdout: 'true true\n', stderr: '' });
  expect(existsSync(`${dir}/${LOCK}`)).toBe(false);
});

test('a process that exits while it asks gives up the lock', async () => {
  const dir = ticketSuite({ baseUrl: (await service()).url });
  const script = `await jevreg.check(${JSON.stringify(dir)}, { onProgress: ({ done }) => done > 0 && process.exit(7) });`;
  expect((await withLibrary(script)).code).toBe(7);
  expect(existsSync(`${dir}/${LOCK}`)).toBe(false);
});

test('the lock of a killed command lapses', async () => {
  let first = null;
  const server = await service((request) =>
    server.requests.length === 1 ? void first.child.kill('SIGKILL') : healthy(request),
  );
  const dir = ticketSuite({ baseUrl: server.url, concurrency: 1 });
  first = start(dir, ['check']);
  await first.done;
  expect(existsSync(`${dir}/${LOCK}`)).toBe(true);
  expect(await jevregJson(dir, ['check'])).toMatchObject({ verdict: 'no-baseline', requests: 3 });
});
