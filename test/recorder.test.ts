import { execFile } from 'node:child_process';
import { renameSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as zlib from 'node:zlib';
import { TypeSafeClient } from '@typesafe-ai/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { createRecorder } from '../dist/index.js';
import { jevregJson, ROOT } from './support/cli.ts';
import { read, readLines } from './support/folder.ts';
import { send, serve, wireReply } from './support/server.ts';
import { logSuite, QUESTIONS, word } from './support/shadow-log.ts';

const KEY = 'key-for-the-recorder-test';
const reply = (request) =>
  wireReply(request, ({ type }) => (type === 'noul' ? 0.9 : type === 'choice' ? { sales: 1 } : { 0: 1 }), 'jev-1.14.0');

async function setUp(handler = reply, { files, options } = {}) {
  const server = await serve(handler);
  onTestFinished(server.close);
  const dir = logSuite(files);
  const recorder = createRecorder({ file: join(dir, 'logs/shadow.jsonl'), ...options });
  const client = (fetch = recorder.fetch) =>
    new TypeSafeClient({ apiKey: KEY, baseURL: server.url, fetch, retry: { backoffInitialMs: 1 } });
  const ask = (state, fetch?) => client(fetch).systemOne({ state, questions: QUESTIONS });
  const lines = () => recorder.flush().then(() => readLines(dir, 'logs/shadow.jsonl'));
  return { server, dir, recorder, ask, lines };
}

test('the call is sent and answered exactly as without the recorder', async () => {
  const { server, dir, recorder, ask, lines } = await setUp();
  const plain = await ask({ ticket: '退款' }, fetch);
  expect(await recorder.withId('t-1', () => ask({ ticket: '退款' }))).toEqual(plain);
  expect(server.requests[1]).toEqual(server.requests[0]);
  expect(await lines()).toEqual([
    { id: 't-1', time: expect.any(String), state: { ticket: '退款' }, model: 'jev-1.14.0', answers: plain.answers },
  ]);
  expect(statSync(join(dir, 'logs/shadow.jsonl')).mode & 0o077).toBe(0);
});

test('calls at once keep their own ids, and `sample` joins what is recorded later', async () => {
  const { dir, recorder, ask, lines } = await setUp();
  await Promise.all(Array.from({ length: 40 }, (_, n) => recorder.withId(n, () => ask(word(n)))));
  for (let n = 0; n < 40; n++) recorder.actual(n, { route: n < 10 ? 'billing' : 'sales', is_urgent: true });
  recorder.error(39, new Error('reopened'));
  for (const { id, state } of (await lines()).filter((line) => line.state)) expect(state).toBe(word(Number(id)));
  expect(await jevregJson(dir, ['sample', 'logs/shadow.jsonl'])).toMatchObject({
    calls: 40,
    errors: 1,
    questions: { route: { compared: 40, agreed: 30 }, is_urgent: { agreed: 40 } },
  });
});

test("with no id of its own, a call is logged under the service's request id", async () => {
  const { ask, lines } = await setUp((request, response) =>
    send(response, 200, reply(request), { 'x-typesafe-request-id': 'req-7' }),
  );
  expect((await ask('a').withResponse()).requestId).toBe('req-7');
  expect((await lines())[0].id).toBe('req-7');
});

test('a failed call is a hard case, and an attempt that was tried again is not', async () => {
  let refusals = 2;
  const { dir, ask, lines } = await setUp((request, response) => {
    if (request.body.state === 'long') return send(response, 400, { detail: { error_type: 'max_tokens_exceeded' } });
    return refusals-- > 0 ? send(response, 429, {}) : reply(request);
  });
  await ask('busy');
  await expect(ask('long')).rejects.toMatchObject({ status: 400 });
  expect((await lines()).map(({ error }) => error)).toEqual([
    'HTTP 429',
    'HTTP 429',
    undefined,
    'HTTP 400 max_tokens_exceeded',
  ]);
  expect(await jevregJson(dir, ['sample', 'logs/shadow.jsonl'])).toMatchObject({ calls: 2, failedAttempts: 2 });
  const errors = readLines(dir, 'inbox.jsonl').map(({ state, logged }) => [state, logged.error]);
  expect(Object.fromEntries(errors)).toEqual({ busy: undefined, long: 'HTTP 400 max_tokens_exceeded' });
});

test('the key is not logged, even when the service, the network or the state repeats it', async () => {
  const { server, dir, recorder, ask, lines } = await setUp((_, response) => send(response, 401, { detail: KEY }));
  await expect(ask(`my ${KEY} is refused`)).rejects.toMatchObject({ status: 401 });
  const init = { method: 'POST', body: '{"state":"a","questions":{}}', headers: { authorization: `${KEY}\nx` } };
  await expect(recorder.fetch(server.url, init)).rejects.toThrow(KEY);
  expect(await lines()).toHaveLength(1);
  expect(read(dir, 'logs/shadow.jsonl')).not.toContain(KEY);
});

const COMPRESSORS = { gzip: zlib.gzipSync, br: zlib.brotliCompressSync, zstd: zlib.zstdCompressSync };

test.for(Object.keys(COMPRESSORS))('a %s body is sent as it is and logged as text', async (encoding, { skip }) => {
  if (!COMPRESSORS[encoding]) skip();
  const state = '{"2":"b","1":"退款","order":12345678901234567890}';
  const body = COMPRESSORS[encoding](`{"state":${state},"questions":{}}`);
  const server = createServer(async (request, response) => {
    const isSame = Buffer.concat(await request.toArray()).equals(body);
    send(response, isSame ? 200 : 400, { answers: {} });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  const { dir, recorder, lines } = await setUp();
  const url = `http://127.0.0.1:${server.address().port}`;
  const init = { method: 'POST', headers: { 'Content-Encoding': encoding }, body };
  expect((await recorder.fetch(url, init)).status).toBe(200);
  expect((await recorder.fetch(new Request(url, init))).status).toBe(200);
  expect(await lines()).toHaveLength(2);
  expect(read(dir, 'logs/shadow.jsonl').split(`"state":${state},`)).toHaveLength(3);
});

test('a log that cannot be written, and a handler that throws, do not reach the caller', async () => {
  const reported = [];
  const onError = (error) => {
    reported.push(error);
    throw error;
  };
  const { recorder, ask } = await setUp(reply, { files: { logs: 'a file, not a folder' }, options: { onError } });
  expect((await ask('a')).answers.route.choice).toBe('sales');
  recorder.actual('t-1', { route: 1n });
  await recorder.flush();
  expect(reported).toHaveLength(2);
});

test('a failed call is logged in the language that the recorder is given', async () => {
  const fetch = () => Promise.reject(new TypeError('fetch failed', { cause: { code: 'ECONNRESET' } }));
  const errors = [];
  for (const lang of [undefined, 'zh']) {
    const { recorder, server, lines } = await setUp(reply, { options: { fetch, lang } });
    await expect(recorder.fetch(server.url, { body: '{"state":"a","questions":{}}' })).rejects.toThrow();
    errors.push((await lines())[0].error);
  }
  expect(errors).toEqual(['The connection failed (ECONNRESET)', '连接失败（ECONNRESET）']);
});

test('a torn last line does not spoil the next, and a rotated log is started again', async () => {
  const { dir, recorder, ask, lines } = await setUp(reply, { files: { 'logs/shadow.jsonl': '{"id":"t-0","sta' } });
  await ask('a');
  await recorder.flush();
  expect(JSON.parse(read(dir, 'logs/shadow.jsonl').split('\n')[1]).state).toBe('a');
  renameSync(join(dir, 'logs/shadow.jsonl'), join(dir, 'logs/old.jsonl'));
  await ask('b');
  expect(await lines()).toMatchObject([{ state: 'b' }]);
});

test('a time-out in mid-body reaches the caller and does not end the process', async () => {
  const { server, dir } = await setUp((_, response) => void response.writeHead(200).write('{"answers":'));
  const script = `
    import { createRecorder } from ${JSON.stringify(`${ROOT}dist/index.js`)};
    const recorder = createRecorder({ file: 'shadow.jsonl' });
    const controller = new AbortController();
    const init = { method: 'POST', body: '{"state":"a","questions":{}}', signal: controller.signal };
    const response = await recorder.fetch(${JSON.stringify(server.url)}, init);
    setTimeout(() => controller.abort(), 20);
    await response.text().catch(({ name }) => console.log(name));
    await recorder.flush();`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: dir });
  expect(stdout).toBe('AbortError\n');
  expect(readLines(dir, 'shadow.jsonl')).toMatchObject([{ state: 'a', retryable: true }]);
});
