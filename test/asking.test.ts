import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import stringWidth from 'fast-string-width';
import { describe, expect, test } from 'vitest';
import { filesIn, healthy, reasonsOf, service, ticketSuite } from './support/asking.ts';
import { CLI, cleanEnv, jevreg, jevregJson } from './support/cli.ts';
import { ONE_CASE, STOPPING, TRANSIENT } from './support/faults.ts';
import { send, wireReply } from './support/server.ts';

const KEY = `sk-live/${'a1B2'.repeat(20)}`;
const env = { TYPESAFE_API_KEY: KEY };

async function checkWith(handler, settings = {}, cases = 3) {
  const server = await service(handler);
  const dir = ticketSuite({ baseUrl: server.url, ...settings }, cases);
  return { ...(await jevregJson(dir, ['check'], { env })), sent: server.requests, dir };
}

const inject = (fault, request, response, elsewhere = '') =>
  fault({ response, good: healthy(request), flattering: healthy(request), elsewhere });

/** Handles the first request with `first`, and is healthy from then on. */
function once(first) {
  let seen = 0;
  return (request, response) => (seen++ === 0 ? first(request, response) : healthy(request));
}

describe('the request', () => {
  test('holds the model, the state and the questions as written, and nothing else', async () => {
    const state = '{"z":"退款","10":12345678901234567890,"2":[1.10,1e3],"a":{"9":null,"1":true}}';
    const route = '{"type":"choice","criteria":{"b":null,"10":"ten","2":"two"}}';
    const server = await service((request) => wireReply(request, () => ({ b: 1 })));
    const dir = ticketSuite({ baseUrl: `${server.url}/typesafe/` }, 0, {
      'questions.json': `{ "route": ${route.replaceAll(',', ',\n  ')} }`,
      'cases.jsonl': `{"id":"private-id","state":${state},"labels":{"route":"b"},"note":"private","tags":["private"]}\n`,
    });
    await jevreg(dir, ['check'], { env });
    expect(server.requests).toHaveLength(1);
    const [{ text, url, headers }] = server.requests;
    expect(text).toBe(`{"model":"jev-1.14.0","state":${state},"questions":{"route":${route}}}`);
    expect(url).toBe('/typesafe/v1/systemone');
    expect(headers).toEqual({
      accept: 'application/json',
      authorization: `Bearer ${KEY}`,
      connection: 'keep-alive',
      'content-length': String(Buffer.byteLength(text)),
      'content-type': 'application/json',
      host: new URL(server.url).host,
      'user-agent': 'jevreg',
    });
  });

  test('goes to a local server with no key', async () => {
    const server = await service();
    expect((await jevregJson(ticketSuite({ baseUrl: server.url }), ['check'])).verdict).toBe('no-baseline');
    expect(server.requests[0].headers.authorization).toBeUndefined();
  });
});

describe('a refusal', () => {
  test.for([
    ['400 too long', 'The state is too long'],
    ['413', 'The state is too long'],
    ['403 firewall', 'firewall'],
    ['422 state', 'state: Not valid'],
  ])('of one case (%s) is not retried, and the rest go on', async ([name, words]) => {
    const report = await checkWith((request, response) =>
      request.body.state.n === 0 ? inject(ONE_CASE[name], request, response) : healthy(request),
    );
    expect(report).toMatchObject({ code: 3, verdict: 'incomplete', requests: 3, reasons: [{ cases: ['t0'] }] });
    expect(report.questions.route.n).toBe(2);
    expect(reasonsOf(report)).toContain(words);
    expect(reasonsOf(report)).not.toMatch(/ECHO|key/);
  });

  test.for([
    ['400 unknown model', 'Unknown model: jev-1.13'],
    ['400 too many choices', 'Too many choices'],
    ['422 question', 'questions.route: Not valid'],
    ['401', 'TYPESAFE_API_KEY'],
    ['403 key', 'TYPESAFE_API_KEY'],
    ['402', 'no credit'],
    ['451', 'HTTPS_PROXY, or point baseUrl at a gateway'],
  ])('of every case (%s) stops the run at once', async ([name, words]) => {
    const report = await checkWith((...given) => inject(STOPPING[name], ...given), { concurrency: 2 }, 30);
    expect(report).toMatchObject({ code: 3, verdict: 'incomplete' });
    expect(report.sent.length).toBeLessThanOrEqual(2);
    expect(reasonsOf(report)).toContain(words);
    expect(JSON.stringify(report.reasons)).not.toContain('ECHO');
  });

  test.for([
    [400, { error: { message: 'No such model' } }],
    [400, { message: 'No such model' }],
    [404, { error: 'No such model' }],
    [403, { error: { code: 403, message: 'No such model' } }],
    [200, { error: { code: 400, message: 'No such model' } }],
    [422, { error: { message: JSON.stringify({ detail: [{ msg: 'No such model', input: 'ECHO' }] }) } }],
  ])("in a gateway's shape is quoted (%d, %j)", async ([status, body]) => {
    const report = await checkWith((_, response) => send(response, status, body), {}, 1);
    expect(reasonsOf(report)).toMatch(/was refused \(HTTP 4\d\d, No such model\)/);
    expect(report.requests).toBe(1);
  });
});

describe('a transient fault', () => {
  test('of any kind is tried again', async () => {
    const faults = Object.values(TRANSIENT);
    const hit = new Set();
    const handler = (request, response) => {
      const { n } = request.body.state;
      return hit.has(n) ? healthy(request) : hit.add(n) && inject(faults[n], request, response);
    };
    const report = await checkWith(handler, { timeout: 1.5 }, faults.length);
    expect(report.verdict).toBe('no-baseline');
    expect(new Set(report.sent.slice(1).map(({ text }) => text)).size).toBe(faults.length);
    expect(report.requests).toBeGreaterThanOrEqual(2 * faults.length);
  });

  test.for([
    ['529', 'HTTP 529, system_overloaded'],
    ['a stall before the headers', 'No reply came within 0.3 s'],
    ['a stall in mid-body', 'No reply came within 0.3 s'],
    ['a trickling body', 'No reply came within 0.3 s'],
    ['a reset in mid-body', 'ECONNRESET'],
    ['an endless body', 'over the limit of 32 MiB'],
    ['HTML with status 200', 'not JSON'],
    ['a missing answer', 'The answer to urgent is not valid: it is missing'],
    ['all-zero distributions', 'add up to 0.00'],
  ])('that lasts (%s) is named when the retries run out', async ([name, words]) => {
    const settings = { retries: 1, timeout: words.startsWith('No reply') ? 0.3 : 20 };
    const report = await checkWith((...given) => inject(TRANSIENT[name], ...given), settings, 1);
    expect(report).toMatchObject({ code: 3, verdict: 'incomplete', requests: 2 });
    expect(reasonsOf(report)).toContain(words);
  });

  test('on every request ends the run long before each case was tried', async () => {
    const report = await checkWith((_, response) => send(response, 503, 'Down'), { retries: 0 }, 500);
    expect(reasonsOf(report)).toContain('The service is not answering');
    expect(report.sent.length).toBeLessThan(40);
  });

  test('uses up no retry if it is a 429', async () => {
    const report = await checkWith(
      once((_, response) => send(response, 429, {})),
      { retries: 0 },
    );
    expect(report).toMatchObject({ verdict: 'no-baseline', requests: 4 });
  });

  // Only the least wait is asserted: a wait of an hour would end the run instead.
  test.for([
    ['seconds', () => ({ 'retry-after': '1' }), 1000],
    ['part of a second', () => ({ 'retry-after': '0.6' }), 600],
    ['a date', () => ({ 'retry-after': new Date(Date.now() + 2000).toUTCString() }), 900],
    ['milliseconds, which win', () => ({ 'retry-after-ms': '600', 'retry-after': '3600' }), 600],
    ['seconds beside blank milliseconds', () => ({ 'retry-after-ms': '', 'retry-after': '0.6' }), 600],
    ['blank', () => ({ 'retry-after': '' }), 125],
    ['0', () => ({ 'retry-after': '0' }), 125],
    ['a past date', () => ({ 'retry-after': new Date(0).toUTCString() }), 125],
    ['nonsense', () => ({ 'retry-after-ms': '-5', 'retry-after': 'soon' }), 125],
  ])('waits for Retry-After as %s', async ([, headers, leastMs]) => {
    const times = [];
    const handler = (request, response) =>
      times.push(performance.now()) === 1 ? send(response, 503, {}, headers()) : healthy(request);
    expect((await checkWith(handler, {}, 1)).verdict).toBe('no-baseline');
    expect(times[1] - times[0]).toBeGreaterThan(leastMs - 10);
  });

  test.for([429, 503])('that asks for an hour (%d) is reported, not waited for', async (status) => {
    const report = await checkWith((_, response) => send(response, status, {}, { 'retry-after': '3600' }), {}, 1);
    expect(report).toMatchObject({ verdict: 'incomplete', requests: 1 });
    expect(reasonsOf(report)).toContain('a wait of 3600 s');
  });
});

describe('a redirect', () => {
  test.for([301, 302, 303, 307, 308])('to another origin (%d) is not followed', async (status) => {
    const elsewhere = await service();
    const report = await checkWith((_, response) => send(response, status, '', { location: `${elsewhere.url}/x` }));
    expect(elsewhere.requests).toEqual([]);
    expect(reasonsOf(report)).toContain(`redirected to ${elsewhere.url}`);
  });

  test('within the origin is followed, but not for ever', async () => {
    const moved = (_, response) => send(response, 308, '', { location: '/moved' });
    const { verdict, sent } = await checkWith(once(moved), {}, 1);
    expect([verdict, sent[1].url, sent[1].text]).toEqual(['no-baseline', '/moved', sent[0].text]);
    expect(await checkWith(moved, {}, 1)).toMatchObject({ verdict: 'incomplete', sent: { length: 4 } });
  });
});

describe('the bill', () => {
  test('is the input tokens at the price', async () => {
    expect(await checkWith(healthy)).toMatchObject({ inputTokens: 1200, dollars: 0 });
    const server = await service();
    const { stdout } = await jevreg(ticketSuite({ baseUrl: server.url, price: 100 }), ['check']);
    expect(stdout).toContain('3 requests, 1,200 tokens, $0.1200');
  });

  test("is OpenRouter's own, with its longer model name", async () => {
    const model = 'typesafe/jev-1.14-20261014';
    const handler = (request) => ({ ...healthy(request), id: 'gen-1', model, usage: { input_tokens: 9, cost: 0.25 } });
    const report = await checkWith(handler, { model: 'typesafe/jev-1.14' });
    expect(report).toMatchObject({ verdict: 'no-baseline', model, inputTokens: 27, dollars: 0.75 });
  });

  test('is nothing where a route gives no tokens, no confidence and no version', async () => {
    const handler = (request) => {
      const { model, answers } = healthy(request);
      for (const answer of Object.values(answers)) answer.confidence = undefined;
      return { model, answers, usage: { input_tokens: null, output_tokens: null } };
    };
    const report = await checkWith(handler, { model: 'typesafe-ai/jev' });
    expect(report).toMatchObject({ verdict: 'no-baseline', inputTokens: 0, dollars: 0 });
    expect(report.notices.join()).toContain('typesafe-ai/jev names no version');
  });
});

describe('the key', () => {
  const escaped = (body) => JSON.stringify(body).replaceAll('/', '\\/').replaceAll('-', '\\u002d');
  const withRoute = (request, route) => ({ ...healthy(request), answers: { ...healthy(request).answers, route } });

  test.for([
    ['an error', (_, response) => send(response, 401, { detail: `Bad key ${KEY}` })],
    ['an escaped error', (_, response) => send(response, 500, escaped({ detail: KEY }))],
    ['an error that gets clipped', (_, response) => send(response, 400, { detail: `${'x'.repeat(170)}${KEY}` })],
    ['a redirect', (_, response) => send(response, 302, '', { location: `http://127.0.0.1:9/?key=${KEY}` })],
    ['an option', (request) => withRoute(request, { choice: 'billing', probabilities: { [KEY]: 1 } })],
    ['the model and extra fields', (request) => ({ ...healthy(request), model: `jev-1.14.0 ${KEY}`, key: KEY })],
  ])('is in no output or file when the server echoes it in %s', async ([, handler]) => {
    const server = await service(handler);
    const dir = ticketSuite({ baseUrl: server.url, retries: 1 }, 1);
    const reports = ['--html', 'r.html', '--markdown', 'r.md', '--junit', 'r.xml'];
    const outputs = [
      await jevreg(dir, ['check', '--verbose', ...reports], { env }),
      await jevreg(dir, ['accept', '--json'], { env }),
    ];
    expect(Object.keys(filesIn(dir))).toContain('r.xml');
    expect(JSON.stringify([outputs, filesIn(dir)])).not.toContain('a1B2a1B2');
  });

  test('is refused unseen if it holds a line break, and so is an address that holds a secret', async () => {
    const server = await service();
    const results = [
      await jevreg(ticketSuite({ baseUrl: server.url }), ['check'], { env: { TYPESAFE_API_KEY: `${KEY}\nmore` } }),
      await jevreg(ticketSuite({ baseUrl: `${server.url}/?key=${KEY}` }), ['check']),
      await jevreg(ticketSuite({ baseUrl: server.url.replace('//', '//me:a1B2a1B2@') }), ['check']),
    ];
    expect(results.map(({ code }) => code)).toEqual([2, 2, 2]);
    expect(JSON.stringify(results)).not.toContain('a1B2a1B2');
    expect(server.requests).toEqual([]);
  });

  test("comes from the suite's .env, as does the address, unless the environment has one", async () => {
    const server = await service();
    const dotEnv = `\ufeff# keys\r\nexport TYPESAFE_API_KEY="from-file"\r\nTYPESAFE_BASE_URL=${server.url}\r\n`;
    const dir = ticketSuite({}, 1, { '.env': dotEnv });
    await jevreg(dir, ['check'], { env: { TYPESAFE_BASE_URL: '', TYPESAFE_API_KEY: ' ', HTTPS_PROXY: server.url } });
    await jevreg(dir, ['check', '--fresh'], { env: { ...env, TYPESAFE_BASE_URL: server.url } });
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer from-file', `Bearer ${KEY}`]);
  });
});

describe('progress', () => {
  const trouble = (_, response) => send(response, 503, { detail: `\x1b[31m${'服务繁忙'.repeat(20)}` });

  test('is plain lines on stderr where there is no terminal', async () => {
    const server = await service(once(trouble));
    const { stderr } = await jevreg(ticketSuite({ baseUrl: server.url }), ['check']);
    expect(stderr).toMatch(/^Asking: 3 requests\nAsking: \d\/3; trying again: The service failed \(HTTP 503/);
    expect(stderr.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });

  test.runIf(process.platform === 'linux')('is one line with a bar and an estimate on a terminal', async () => {
    const handler = once(trouble);
    const server = await service((...given) => sleep(100).then(() => handler(...given)));
    const cwd = ticketSuite({ baseUrl: server.url, concurrency: 1 }, 8);
    const command = `stty cols 70; '${process.execPath}' '${CLI}' check > report.txt; true`;
    const { stdout } = await promisify(execFile)('script', ['-qc', command, '/dev/null'], { cwd, env: cleanEnv() });
    const frames = stdout.replaceAll('\x1b[K', '').split('\r').slice(1);
    expect(frames).toContainEqual(expect.stringMatching(/^Asking █+░+ \d\/8, about \d+ s left$/));
    expect(frames).toContainEqual(expect.stringContaining('服务'));
    expect(frames.filter((frame) => stringWidth(frame) >= 70 || /\p{Cc}/u.test(frame))).toEqual([]);
    expect(frames.at(-1)).toBe('');
  });
});

test.for([
  [(_, response) => send(response, 401, { detail: 'Bad key' }), '密钥错误或缺失（HTTP 401，服务返回 `Bad key`）。'],
  [(_, response) => send(response, 413, ''), '`state` 太长（HTTP 413）。'],
  [(_, response) => void response.destroy(), '连接失败：连接被重置（ECONNRESET）。'],
  [(_, response) => send(response, 429, {}, { 'retry-after': '3600' }), '触发了限流（HTTP 429）。它要求等待 3600 秒。'],
])('a failure is told in Chinese: %$', async ([handler, said]) => {
  const dir = ticketSuite({ baseUrl: (await service(handler)).url, retries: 0 }, 1);
  const { stdout } = await jevreg(dir, ['check', '--lang', 'zh']);
  expect(stdout.replace(/\s/g, '')).toContain(said.replace(/\s/g, ''));
});
