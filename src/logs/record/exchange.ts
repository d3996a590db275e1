import { promisify } from 'node:util';
import type { Translator } from '../../messages/entry.ts';
import type { RECORDER } from '../../messages/recorder.ts';
import { LIMITS } from '../../suite/limits.ts';
import { compact, isObject, type JsonText, members, parseOrNothing } from '../../text/json-text.ts';

export type RecorderWords = Translator<typeof RECORDER>;
export type FetchInput = string | URL | Request;

/** A request as it was when it left, since the caller may reuse its headers and buffers. */
export interface SentRequest {
  headers: Headers;
  body: string | Response | Request;
}

/** What a log line says of how a call ended. */
export interface CallEnding {
  requestId?: string;
  model?: JsonText;
  answers?: JsonText;
  /** Never the service's or the network's own words, which can quote the key. */
  error?: string;
  retryable?: boolean;
}

/** Undefined for a request with no body, or with a stream, which only one reader can have. */
export function copyRequest(input: FetchInput, init: RequestInit | undefined): SentRequest | undefined {
  const request = input instanceof Request ? input : undefined;
  const body = init?.body ?? undefined;
  const headers = new Headers(init?.headers ?? request?.headers);
  if (body === undefined) return request?.body ? { headers, body: request.clone() } : undefined;
  if (typeof body === 'string') return { headers, body };
  const isBytes = ArrayBuffer.isView(body) || body instanceof ArrayBuffer || body instanceof Blob;
  return isBytes ? { headers, body: new Response(body) } : undefined;
}

const DECOMPRESS = new Map([
  ['gzip', 'unzip'],
  ['deflate', 'unzip'],
  ['br', 'brotliDecompress'],
  ['zstd', 'zstdDecompress'],
]);

async function textOf({ headers, body }: SentRequest, words: RecorderWords): Promise<string> {
  if (typeof body === 'string') return body;
  const encoding = headers.get('content-encoding')?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return body.text();
  const decompress = Reflect.get(await import('node:zlib'), DECOMPRESS.get(encoding) ?? '');
  if (!decompress) throw new Error(words('recorder.unknownCompression', { encoding }));
  return String(await promisify(decompress)(await body.arrayBuffer(), { maxOutputLength: LIMITS.lineBytes }));
}

function fieldsOf(text: string): Map<string, JsonText> {
  return new Map(isObject(parseOrNothing(text)) ? members(compact(text)) : []);
}

/** Undefined for a request that is no call to Jev. */
export async function readRequest(
  sent: SentRequest,
  words: RecorderWords,
): Promise<{ state: JsonText; model?: JsonText } | undefined> {
  const fields = fieldsOf(await textOf(sent, words));
  const state = fields.get('state');
  return state !== undefined && fields.has('questions') ? { state, model: fields.get('model') } : undefined;
}

export function failedCall(error: unknown, words: RecorderWords): CallEnding {
  const { name, cause } = isObject(error) ? error : {};
  if (name === 'AbortError' || name === 'TimeoutError') return { error: words('recorder.cancelled'), retryable: true };
  const errorCode = isObject(cause) ? /^[A-Z_]+$/.exec(`${cause.code}`)?.[0] : undefined;
  return { error: words('recorder.connectionFailed', { errorCode }), retryable: true };
}

export async function readResponse(response: Response, words: RecorderWords): Promise<CallEnding> {
  const { status, ok, headers } = response;
  const text = await response.text();
  const requestId = headers.get('x-typesafe-request-id') || undefined;
  if (!ok) {
    const type = /"error_type"\s*:\s*"([a-z_]{1,40})"/.exec(text)?.[1];
    const retryable = status === 408 || status === 429 || status >= 500;
    return { requestId, error: `HTTP ${status}${type ? ` ${type}` : ''}`, retryable };
  }
  const fields = fieldsOf(text);
  const answers = fields.get('answers');
  if (answers?.[0] !== '{') return { requestId, error: words('recorder.noAnswers', { status }) };
  return { requestId, model: fields.get('model'), answers };
}

export function withoutKey(line: string, { headers }: SentRequest): string {
  const key = (headers.get('authorization') ?? headers.get('x-api-key') ?? '').replace(/^bearer\s+/i, '');
  // Local servers take a word such as "ollama" for a key, and a state may well hold that word.
  return key.length < 10 ? line : line.replaceAll(JSON.stringify(key).slice(1, -1), 'EXAMPLEKEY00');
}
