import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { proxyFor } from '../src/service/proxy.ts';
import { healthy, reasonsOf, service, ticketSuite } from './support/asking.ts';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read } from './support/folder.ts';
import { withLibrary } from './support/library.ts';
import { send } from './support/server.ts';

const HOST = 'jev.invalid';
const baseUrl = `https://${HOST}`;

// Every name is loopback to the command, so that even a request which misses the proxy stays on this machine.
const LOOKUP = `const dns = require('node:dns');
dns.lookup = (_, { all }, done) => (all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4));`;

/** A proxy that forwards nothing: it answers for the made-up host itself, or refuses with `status`. */
async function proxy(status = 200) {
  const dir = folder({ 'lookup.cjs': LOOKUP });
  const options = `-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=${HOST}`;
  execFileSync('openssl', ['req', ...options.split(' ')], { cwd: dir, stdio: 'ignore' });
  const [tunnels, keys] = [[], []];
  const site = createSecureServer(
    { key: read(dir, 'key.pem'), cert: read(dir, 'cert.pem') },
    async (request, response) => {
      keys.push(request.headers.authorization);
      send(response, 200, healthy({ body: await json(request) }));
    },
  );
  const server = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push({ url, headers });
    socket.on('error', () => {});
    if (status !== 200)
      return void socket.end(`HTTP/1.1 ${status} No\r\ncontent-type: text/html\r\n\r\n<html>No</html>`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    site.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const address = `127.0.0.1:${server.address().port}`;
  const env = {
    HTTPS_PROXY: `http://${address}`,
    TYPESAFE_API_KEY: 'the-real-key',
    NODE_EXTRA_CA_CERTS: join(dir, 'cert.pem'),
    NODE_OPTIONS: `--require ${join(dir, 'lookup.cjs')}`,
  };
  return { address, env, tunnels, keys };
}

test('HTTPS_PROXY carries the requests through one tunnel, and never sees the key', async () => {
  const { address, env, tunnels, keys } = await proxy();
  const report = await jevregJson(ticketSuite({ baseUrl, concurrency: 1 }), ['check'], {
    env: { ...env, HTTPS_PROXY: `http://me:p%40ss@${address}` },
  });
  expect(report).toMatchObject({ verdict: 'no-baseline', dollars: expect.closeTo(0.0000504, 10) });
  expect(keys).toEqual(Array(3).fill('Bearer the-real-key'));
  expect(tunnels).toMatchObject([
    { url: `${HOST}:443`, headers: { 'proxy-authorization': `Basic ${btoa('me:p@ss')}` } },
  ]);
  expect(JSON.stringify(tunnels)).not.toContain('the-real-key');
});

test('a proxy may be a bare host and port, in lower case, in .env, where the environment still wins', async () => {
  const { address, env } = await proxy();
  const dir = ticketSuite({ baseUrl, retries: 0 }, 1, { '.env': `https_proxy=${address}\n` });
  expect((await jevregJson(dir, ['check'], { env: { ...env, HTTPS_PROXY: '' } })).verdict).toBe('no-baseline');
  const other = await proxy(407);
  expect(reasonsOf(await jevregJson(dir, ['check', '--fresh'], { env: other.env }))).toContain('HTTP 407');
});

test('NO_PROXY and loopback go direct', async () => {
  const [{ env, tunnels }, server] = [await proxy(403), await service()];
  const verdictAt = async (url, more) => {
    const dir = ticketSuite({ baseUrl: url }, 1);
    return (await jevregJson(dir, ['check'], { env: { ...env, HTTP_PROXY: env.HTTPS_PROXY, ...more } })).verdict;
  };
  const named = server.url.replace('127.0.0.1', HOST);
  expect(await verdictAt(server.url)).toBe('no-baseline');
  expect(await verdictAt(named, { NO_PROXY: 'other.invalid, .invalid' })).toBe('no-baseline');
  expect(tunnels).toEqual([]);
  expect(await verdictAt(named, { NO_PROXY: 'other.invalid' })).toBe('incomplete');
  expect(tunnels).toHaveLength(1);
});

test.for([
  ['jev.invalid', true],
  ['invalid', true],
  ['other.test,JEV.Invalid.', true],
  ['.api.jev.invalid', true],
  ['*.jev.invalid', true],
  ['other.test, *', true],
  ['jev.invalid:PORT', true],
  ['jev.invalid:1', false],
  ['ev.invalid', false],
  ['jev', false],
])('NO_PROXY=%s covers api.jev.invalid: %s', async ([list, isDirect]) => {
  const [{ env, tunnels }, server] = [await proxy(403), await service()];
  const dir = ticketSuite({ baseUrl: server.url.replace('127.0.0.1', `api.${HOST}`) }, 1);
  const NO_PROXY = list.replace('PORT', new URL(server.url).port);
  await jevreg(dir, ['check'], { env: { ...env, HTTP_PROXY: env.HTTPS_PROXY, NO_PROXY } });
  expect([server.requests.length, tunnels.length]).toEqual(isDirect ? [1, 0] : [0, 1]);
});

test.for([
  ['192.0.2.7', '192.0.2.0/24', true],
  ['192.0.2.7', '192.0.2.7', true],
  ['192.0.2.7', '2.7,192.0.2.8/29,192.0.2.0/99,::/x', false],
  ['[2001:db8::1]', '2001:db8::/32', true],
  ['[2001:db8::1]', '[2001:db8::1]:443', true],
  ['[2001:db8::1]', '2001:db8::2,192.0.2.0/24', false],
])('the address %s is in NO_PROXY=%s: %s', ([host, list, isDirect]) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('https_proxy', 'proxy.invalid:3128').stubEnv('no_proxy', list);
  expect(proxyFor(new URL(`https://${host}`))).toBe(isDirect ? undefined : 'http://proxy.invalid:3128');
});

test.for([
  [403, 'The proxy refused the connection (HTTP 403)'],
  [407, 'The proxy wants a valid password'],
  [502, 'The proxy refused the connection (HTTP 502)'],
])('a proxy that refuses (%d) is blamed, and not the cases', async ([status, words]) => {
  const { address, env } = await proxy(status);
  const report = await jevregJson(ticketSuite({ baseUrl, retries: 0 }), ['check'], {
    env: { ...env, HTTPS_PROXY: `http://me:hunter2@${address}` },
  });
  expect(reasonsOf(report)).toContain(words);
  expect(JSON.stringify(report)).not.toMatch(/hunter2|firewall/);
});

test('a certificate that is not trusted stops the run before the key is sent', async () => {
  const { env, keys } = await proxy();
  const report = await jevregJson(ticketSuite({ baseUrl }), ['check'], { env: { ...env, NODE_EXTRA_CA_CERTS: '' } });
  expect(reasonsOf(report)).toContain('NODE_EXTRA_CA_CERTS');
  expect(keys).toEqual([]);
});

test('a SOCKS proxy is refused by name', async () => {
  const { address, env } = await proxy();
  const result = await jevreg(ticketSuite({ baseUrl }), ['check'], {
    env: { ...env, HTTPS_PROXY: `socks5://${address}` },
  });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Set HTTPS_PROXY to http://HOST:PORT') });
});

test('with no key and no address, nothing is sent', async () => {
  const { env, tunnels } = await proxy(403);
  const report = await jevregJson(ticketSuite({}), ['check'], {
    env: { ...env, TYPESAFE_API_KEY: '', TYPESAFE_BASE_URL: '' },
  });
  expect(report).toMatchObject({ code: 3, verdict: 'incomplete', requests: 0 });
  expect(reasonsOf(report)).toContain('Set TYPESAFE_API_KEY');
  expect(tunnels).toEqual([]);
});

test('two suites that are checked at once each use the proxy in their own .env', async () => {
  const proxies = [await proxy(403), await proxy(403)];
  const dirs = proxies.map(({ address }) => ticketSuite({ baseUrl }, 1, { '.env': `HTTPS_PROXY=http://${address}` }));
  const script = `await Promise.all(${JSON.stringify(dirs)}.map((dir) => jevreg.check(dir)));`;
  await withLibrary(script, { ...proxies[0].env, HTTPS_PROXY: '' });
  expect(proxies.map(({ tunnels }) => tunnels.length)).toEqual([1, 1]);
});
