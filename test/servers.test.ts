import { expect, test } from 'vitest';
import { filesIn, healthy, reasonsOf, service, ticketSuite } from './support/asking.ts';
import { jevreg, jevregJson } from './support/cli.ts';
import { write } from './support/folder.ts';
import { send } from './support/server.ts';

const SECRET = 'made-up-0123456789abcdef';
const filled = (name) => `\${${name}}`;

/** Checks three cases, of which `odd` answers the first that arrives. */
async function withOneOdd(odd, ...flags) {
  let first: unknown;
  const server = await service((request, response) => {
    first ??= request.text;
    return request.text === first ? odd(request, response) : healthy(request);
  });
  const dir = ticketSuite({ baseUrl: server.url, concurrency: 1, retries: 1 });
  return { server, dir, report: await jevregJson(dir, ['check', ...flags]) };
}

test.for([
  ['Ollama', 400, { error: 'prompt 0 has 9000 tokens; expected 1-8194 (input is never truncated)' }],
  ['Kev, of the state', 422, { detail: 'state exceeds 8192 tokens: 9000' }],
  ['Kev, of a question after it', 422, { detail: 'branch too long: 40 tokens with a 8190-token state' }],
  ['llama.cpp', 400, { error: { code: 400, message: 'request (9000 tokens) exceeds the available context size' } }],
  ['llama.cpp, of its batch', 500, { error: { code: 500, message: 'input is too large to process' } }],
  ['vLLM', 400, { message: "This model's maximum context length is 2048 tokens." }],
  ['Cloudflare', 400, { errors: [{ code: 5021, message: 'The input is too long' }] }],
])('too long, as said by %s, fails that case alone and is not retried', async ([, status, body]) => {
  const { server, report } = await withOneOdd((_, response) => send(response, status, body));
  expect(report).toMatchObject({ code: 3, reasons: [{ cases: [expect.any(String)] }] });
  expect(reasonsOf(report)).toContain(`The state is too long (HTTP ${status})`);
  expect(server.requests).toHaveLength(3);
});

test.for([
  [400, { detail: 'Too many choices: at most 255' }, 'Too many choices'],
  [422, { detail: [{ loc: ['body', 'questions'], msg: 'Bad type', input: 'my state is too long' }] }, 'Bad type'],
  [400, { errors: [{ code: 7000, message: 'No route for that URI' }] }, 'No route for that URI'],
  [501, { error: { message: 'Not supported' } }, 'not running a decision model (HTTP 501'],
])('%d %j stops the run at once', async ([status, body, words]) => {
  const { server, report } = await withOneOdd((_, response) => send(response, status, body));
  expect(reasonsOf(report)).toContain(words);
  expect([report.code, server.requests.length]).toEqual([3, 1]);
});

test('a truncated state is no answer, and is not stored', async () => {
  const { server, dir, report } = await withOneOdd((request) => ({ ...healthy(request), usage: { truncated: true } }));
  expect(report).toMatchObject({ code: 3, reasons: [{ cases: [expect.any(String)] }] });
  expect(reasonsOf(report)).toContain('truncated the state');
  expect(server.requests).toHaveLength(3);
  expect(reasonsOf(await jevregJson(dir, ['check', '--lang', 'zh']))).toContain('截断');
  expect(server.requests).toHaveLength(4);
});

test('a refusal is named and not retried, and the other answers of that reply are kept', async () => {
  const { server, dir, report } = await withOneOdd((request) => {
    const reply = healthy(request);
    return { ...reply, answers: { ...reply.answers, route: { type: 'refusal' } } };
  });
  expect(report).toMatchObject({ code: 3, reasons: [{ cases: [expect.any(String)] }] });
  expect(reasonsOf(report)).toContain('The model refused to answer route');
  expect(server.requests).toHaveLength(3);
  await jevreg(dir, ['check']);
  expect(server.requests.slice(3).map(({ body }) => Object.keys(body.questions))).toEqual([['route']]);
});

test.for([
  [{}, {}, 0],
  [{ price: 1 }, {}, 3],
  [{ price: 1 }, { usage: { cost: 0.5 } }, 1.5],
  [{}, { provider_metadata: { gateway: { cost: '0.25' } } }, 0.75],
  [{ price: 1 }, { provider_metadata: { gateway: { cost: '' } } }, 3],
])('with %j and %j, three requests to a local server cost %d', async ([settings, more, dollars]) => {
  const server = await service((request) => ({ ...healthy(request), usage: { input_tokens: 1e6 }, ...more }));
  expect((await jevregJson(ticketSuite({ baseUrl: server.url, ...settings }), ['check'])).dollars).toBe(dollars);
});

test('one server has one name however it is written, and any other path is asked as it stands', async () => {
  const server = await service();
  const dir = ticketSuite({ baseUrl: `${server.url}/v1/` }, 1);
  await jevreg(dir, ['accept']);
  const checkWith = (settings) => {
    write(dir, { 'jevreg.json': { model: 'jev-1.14.0', ...settings } });
    return jevregJson(dir, ['check']);
  };
  for (const settings of [{ baseUrl: server.url }, { url: `${server.url}/v1/systemone` }])
    expect(await checkWith(settings)).toMatchObject({ code: 0, requests: 0, edits: [] });
  const other = await checkWith({ url: `${server.url}/v1/decisions?code=${SECRET}` });
  expect(other.edits).toHaveLength(1);
  expect(JSON.stringify(other)).not.toContain(SECRET);
  expect(server.requests.map(({ url }) => url)).toEqual(['/v1/systemone', `/v1/decisions?code=${SECRET}`]);
});

test('headers are filled in from .env, take the place of the key, and their secrets go nowhere else', async () => {
  let isEchoing = false;
  const server = await service((request, response) =>
    isEchoing ? send(response, 401, { message: `Bad key ${request.headers['api-key']}` }) : healthy(request),
  );
  const headers = { 'API-Key': filled('GATEWAY_KEY'), 'X-Team': `support-${filled('STAGE')}` };
  const dir = ticketSuite({ url: `${server.url}/decide`, headers }, 1, { '.env': `GATEWAY_KEY=${SECRET}\nSTAGE=dev` });
  const env = { STAGE: 'ci', TYPESAFE_API_KEY: 'for-the-vendor-only' };
  expect((await jevreg(dir, ['accept'], { env })).code).toBe(0);
  expect(server.requests[0].headers).toMatchObject({ 'api-key': SECRET, 'x-team': 'support-ci' });
  expect(server.requests[0].headers.authorization).toBeUndefined();

  isEchoing = true;
  const refused = await jevreg(dir, ['check', '--fresh', '--markdown', 'out.md', '--html', 'out.html'], { env });
  expect(refused.stdout.replace(/\s+/g, ' ')).toMatch(/Bad key \[key].*the setting headers/);
  const { '.env': _, ...files } = filesIn(dir);
  expect(JSON.stringify([files, refused])).not.toContain(SECRET);

  write(dir, { '.env': '' });
  expect((await jevreg(dir, ['check'])).code).toBe(0);
  const unset = await jevregJson(dir, ['check', '--fresh']);
  expect(reasonsOf(unset)).toContain('needs GATEWAY_KEY, STAGE, which are not set');
  expect([unset.code, server.requests.length]).toEqual([3, 2]);
});

test('a secret of the query or a short bearer token is not shown, however the server echoes it', async () => {
  const server = await service((_, response) =>
    send(response, 401, { message: 'hidden-1 hidden-2 hidden%2B3 hidden+3 hidden-4 2026-01-01' }),
  );
  const url = `${server.url}/decide?auth=hidden-1&password=hidden-2&sig=hidden%2B3&version=2026-01-01`;
  const { stdout } = await jevreg(ticketSuite({ url, headers: { authorization: 'Bearer hidden-4' } }, 1), ['check']);
  expect(stdout).toContain('2026-01-01');
  expect(stdout).not.toContain('hidden');
});

test("a gateway's own header goes beside the key", async () => {
  const server = await service();
  const dir = ticketSuite({ baseUrl: server.url, headers: { 'gateway-auth': `Bearer ${filled('TOKEN')}` } }, 1);
  await jevreg(dir, ['check'], { env: { TOKEN: 'one', TYPESAFE_API_KEY: 'two' } });
  expect(server.requests[0].headers).toMatchObject({ 'gateway-auth': 'Bearer one', authorization: 'Bearer two' });
});

test.for([
  [{ headers: { 'api-key': SECRET } }, 'seems to hold a secret'],
  [{ headers: { 'api-key': '$GATEWAY_KEY' } }, 'not filled in'],
  [{ headers: { 'api-key': filled('BROKEN') } }, 'BROKEN holds a line break'],
  [{ headers: { [`api-key: ${SECRET}`]: 'x' } }, 'not a valid header name'],
  [{ headers: [`api-key: ${SECRET}`] }, 'headers is ***'],
  [{ headers: { 'api-key': [SECRET] } }, 'api-key is ***'],
  [{ headers: { 'x-team': '客服' } }, 'outside ASCII'],
  [{ headers: { 'Content-Length': '5' } }, 'sets the header content-length itself'],
  [{ url: `http://me:${SECRET}@127.0.0.1:9/x` }, 'url is not a plain'],
  [{ url: `http://127.0.0.1:9/x?key=${filled('KEY')}` }, 'secrets go in headers'],
  [{ url: 'http://127.0.0.1:9/x', baseUrl: 'http://127.0.0.1:9' }, 'Both url and baseUrl'],
])('%j is bad input, and is not quoted', async ([settings, words]) => {
  const { code, stderr } = await jevreg(ticketSuite(settings), ['check'], { env: { BROKEN: `${SECRET}\nx` } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).not.toContain(SECRET);
});
