import type { IncomingHttpHeaders } from 'node:http';
import { isObject } from '../text/json-text.ts';
import { clip } from '../text/strings.ts';
import type { Failure } from './wire.ts';

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

const SKIP_IT = 'If the service always refuses it, give the case "skip": "REASON".';

export function parseOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The service's own words, from any of the shapes that it and the gateways use. `input` echoes user data: never that. */
function messageOf(body: unknown, depth = 0): string {
  if (depth > 6) return '';
  if (typeof body === 'string') {
    // A gateway may pass on the service's whole reply as its own message.
    const inner = parseOrNothing(body);
    return isObject(inner) ? messageOf(inner, depth + 1) : body;
  }
  if (Array.isArray(body))
    return body
      .slice(0, 3)
      .map((item) => messageOf(item, depth + 1))
      .join('; ');
  if (!isObject(body)) return '';
  const place = Array.isArray(body.loc)
    ? body.loc
        .filter((step) => step !== 'body')
        .slice(0, 4)
        .join('.')
    : undefined;
  const words = messageOf(body.detail ?? body.error ?? body.message ?? body.msg, depth + 1);
  return [place ?? body.error_type, words].filter((part) => typeof part === 'string' && part !== '').join(': ');
}

function isAboutState(body: unknown): boolean {
  const details = isObject(body) && Array.isArray(body.detail) ? body.detail : [];
  return (
    details.length > 0 &&
    details.every((item) => Array.isArray(item?.loc) && item.loc.find((step: unknown) => step !== 'body') === 'state')
  );
}

/** A wait of nothing counts as none given, so that it cannot use up the retries in an instant. */
function waitOf(headers: IncomingHttpHeaders): number | undefined {
  const [milliseconds, after] = ['retry-after-ms', 'retry-after'].map((name) => String(headers[name] ?? '').trim());
  const waits = [Number(milliseconds || Number.NaN), Number(after) * 1000, Date.parse(after!) - Date.now()];
  const wait = waits.find((given) => !Number.isNaN(given))!;
  return wait > 0 ? wait : undefined;
}

/** What a response other than a success means for the run. */
export function readRefusal({ status, headers, text }: HttpResponse, withoutKey: (text: string) => string): Failure {
  const body = parseOrNothing(text);
  const message = clip(withoutKey(messageOf(body)), 200).replace(/\.$/, '');
  const said = `(HTTP ${status}${message ? `, ${message}` : ''}).`;
  if (status === 429) {
    return {
      kind: 'throttled',
      cause: `The rate limit was hit ${said}`,
      fix: 'Lower `rate`, or try later.',
      waitMs: waitOf(headers),
    };
  }
  if (status === 408 || status >= 500)
    return { kind: 'passing', cause: `The service failed ${said}`, waitMs: waitOf(headers) };
  if (status === 413 || (status === 400 && text.includes('max_tokens_exceeded'))) {
    return { kind: 'case', cause: `The state is too long (HTTP ${status}).`, fix: `Shorten it. ${SKIP_IT}` };
  }
  if (status === 403 && body === undefined) {
    return { kind: 'case', cause: "The service's firewall refused the text (HTTP 403).", fix: SKIP_IT };
  }
  if (status === 422 && isAboutState(body))
    return { kind: 'case', cause: `The state was refused ${said}`, fix: SKIP_IT };
  if (status === 403 && !/auth|key/i.test(text))
    return { kind: 'access', cause: `Access was refused ${said}`, fix: 'Check what the key is allowed to use.' };
  if (status === 401 || status === 403) {
    return {
      kind: 'access',
      cause: `The key is wrong or missing ${said}`,
      fix: 'Set TYPESAFE_API_KEY, in the environment or in .env.',
    };
  }
  if (status === 402)
    return { kind: 'access', cause: `The account has no credit ${said}`, fix: 'Add credit, then run again.' };
  if (status === 407) return { kind: 'access', cause: `The proxy wants a password ${said}`, fix: 'Check HTTPS_PROXY.' };
  if (status === 451) {
    const fix = 'Set HTTPS_PROXY, or point baseUrl at a gateway such as OpenRouter.';
    return { kind: 'access', cause: `The service refuses this region ${said}`, fix };
  }
  if (status < 400) {
    const target = URL.parse(withoutKey(headers.location ?? ''))?.origin ?? 'another address';
    const fix = 'The key goes only to the endpoint that you set; if the move is real, change baseUrl.';
    return { kind: 'access', cause: `The service redirected to ${target} (HTTP ${status}).`, fix };
  }
  const fix =
    status === 404
      ? 'Check the model, and baseUrl: /v1/systemone is added to it.'
      : 'Check the model and the questions.';
  return { kind: 'request', cause: `The request was refused ${said}`, fix };
}
