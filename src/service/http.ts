import type { Agent, OutgoingHttpHeaders } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { LIMITS, mebibytes } from '../suite/limits.ts';
import { InputError } from '../suite/problems.ts';
import { compact, isObject } from '../text/json-text.ts';
import { type HttpResponse, parseOrNothing, readRefusal } from './refusals.ts';
import { isLoopback, lacksKey, PATH, type Service } from './service.ts';
import { type Failure, isFailure, type Outcome, type Request, readReply, requestText, type Transport } from './wire.ts';

const MOST_REDIRECTS = 3;
/** Shorter keys are placeholders for local servers, and would match ordinary words. */
const SHORTEST_SECRET = 6;
const CHECK_PROXY = 'Check HTTPS_PROXY and NO_PROXY.';

function checkKey(key: string | undefined): void {
  if (key === undefined || /^[!-~]+$/.test(key)) return;
  const cause = 'TYPESAFE_API_KEY holds a space, a line break or another character that no key has.';
  throw new InputError({ cause, fix: 'Copy the key again.' });
}

async function proxyAgent(url: URL): Promise<Agent | undefined> {
  const found = isLoopback(url.href) ? '' : getProxyForUrl(url.href);
  if (found === '') return undefined;
  // The library puts https:// before a bare HOST:PORT, which curl and everyone else take to mean http://.
  const proxy = Object.values(process.env).includes(found) ? found : found.replace(/^https:/, 'http:');
  if (!/^https?:$/.test(URL.parse(proxy)?.protocol ?? '')) {
    throw new InputError({
      cause: 'The proxy is not an http or https URL.',
      fix: 'Set HTTPS_PROXY to http://HOST:PORT.',
    });
  }
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(proxy, { keepAlive: true });
}

function networkFailure(error: NodeJS.ErrnoException, isProxied: boolean): Failure {
  const code = error.code ?? error.message;
  if (!/CERT|SELF_SIGNED|UNABLE_TO|EPROTO|WRONG_VERSION/.test(code)) {
    return isProxied
      ? { kind: 'passing', cause: `The connection through the proxy failed (${code}).`, fix: CHECK_PROXY }
      : { kind: 'passing', cause: `The connection failed (${code}).` };
  }
  const fix = "Check baseUrl's http or https; behind a company proxy, set NODE_EXTRA_CA_CERTS.";
  return { kind: 'access', cause: `The secure connection failed (${code}).`, fix };
}

/** Not read as the service's reply, where a 403 would blame the case. */
function proxyRefusal(status: number): Failure {
  const cause = `The proxy ${status === 407 ? 'wants a valid password' : 'refused the connection'} (HTTP ${status}).`;
  return { kind: status >= 500 ? 'passing' : 'access', cause, fix: CHECK_PROXY };
}

function readResponse(request: Request, response: HttpResponse, withoutKey: (text: string) => string): Outcome {
  if (response.status >= 300) return readRefusal(response, withoutKey);
  const body = parseOrNothing(response.text);
  if (body === undefined)
    return { kind: 'garbled', cause: 'The reply is not JSON.', fix: 'Check baseUrl and any proxy.' };
  // OpenRouter sends a failure that comes after its headers with status 200.
  const code = isObject(body) && isObject(body.error) ? Number(body.error.code) : 0;
  if (code >= 400 && code < 600) return readRefusal({ ...response, status: code }, withoutKey);
  const reply = readReply(request.questions, body);
  if (isFailure(reply)) return reply;
  // A complaint quotes only the start of what it found, which could be the start of the key.
  const holdsKey = (): boolean => withoutKey(compact(response.text)) !== compact(response.text);
  return {
    ...reply,
    model: reply.model === request.model ? reply.model : withoutKey(reply.model),
    answers: reply.answers.map((answer) => (typeof answer === 'string' && holdsKey() ? 'it is garbled' : answer)),
  };
}

/** node:http and not fetch, which takes longer to load than a cached check takes to run, and ignores proxies. */
export async function httpTransport(service: Service): Promise<Transport> {
  const { endpoint, key, timeoutMs } = service;
  checkKey(key);
  if (lacksKey(service)) {
    const fix = 'Set TYPESAFE_API_KEY, in the environment or in .env.';
    return async () => ({ kind: 'unavailable', cause: 'There is no API key.', fix });
  }
  const home = new URL(endpoint + PATH);
  const http =
    home.protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
  const proxy = await proxyAgent(home);
  const agent = proxy ?? new http.Agent({ keepAlive: true, maxFreeSockets: 1024, timeout: 4000 });
  const headers: OutgoingHttpHeaders = {
    'content-type': 'application/json',
    accept: 'application/json',
    'user-agent': 'jevreg',
  };
  if (key !== undefined) headers.authorization = `Bearer ${key}`;
  const withoutKey = (text: string): string =>
    key && key.length >= SHORTEST_SECRET ? text.replaceAll(key, '[key]') : text;

  function post(url: URL, body: string, signal: AbortSignal, onSent: () => void): Promise<HttpResponse | Failure> {
    return new Promise((resolve) => {
      const request = http.request(url, { method: 'POST', agent, headers });
      const finish = (result: HttpResponse | Failure): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        resolve(result);
      };
      const fail = (failure: Failure): void => {
        finish(failure);
        request.destroy();
      };
      const cancel = (): void => fail({ kind: 'passing', cause: 'The request was cancelled.' });
      // One deadline for the headers and the body, so that a stall or a trickle anywhere ends.
      const timer = setTimeout(fail, timeoutMs, {
        kind: 'passing',
        cause: `No reply came within ${timeoutMs / 1000} s.`,
      });
      signal.addEventListener('abort', cancel);
      const broke = (error: Error): void => fail(networkFailure(error, proxy !== undefined));
      request.on('error', broke);
      request.on('proxyConnect', ({ statusCode }) => statusCode === 200 || fail(proxyRefusal(statusCode)));
      request.on('response', (response) => {
        const chunks: Buffer[] = [];
        let size = 0;
        response.on('data', (chunk: Buffer) => {
          size += chunk.length;
          if (size <= LIMITS.lineBytes) chunks.push(chunk);
          else fail({ kind: 'garbled', cause: `The reply is over the limit of ${mebibytes(LIMITS.lineBytes)}.` });
        });
        response.on('error', broke);
        response.on('end', () =>
          finish({ status: response.statusCode!, headers: response.headers, text: Buffer.concat(chunks).toString() }),
        );
      });
      request.end(body, onSent);
    });
  }

  return async (request, signal, onSent) => {
    const body = requestText(request);
    let url = home;
    for (let redirects = 0; ; redirects++) {
      const response = await post(url, body, signal, onSent);
      if ('kind' in response) return response;
      const isMoved = response.status === 307 || response.status === 308;
      const next = isMoved ? URL.parse(response.headers.location ?? '', url.href) : null;
      if (next?.origin !== home.origin || redirects === MOST_REDIRECTS)
        return readResponse(request, response, withoutKey);
      url = next;
    }
  };
}
