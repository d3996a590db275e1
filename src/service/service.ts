import { getProxyForUrl } from 'proxy-from-env';
import { message } from '../model/message.ts';
import { OFFLINE_ENDPOINT, OFFLINE_MODEL } from '../model/run.ts';
import { variable } from '../suite/environment.ts';
import { InputError } from '../suite/problems.ts';
import type { Settings } from '../suite/settings.ts';
import { fold } from '../text/strings.ts';

export const VENDOR_ENDPOINT = 'https://api.typesafe.ai';
export const PATH = '/v1/systemone';

/** Where to ask, and how hard to push. */
export interface Service {
  endpoint: string;
  key: string | undefined;
  /** Read with the key, because the next suite that is loaded replaces what `.env` set. */
  proxy: string | undefined;
  model: string;
  concurrency: number;
  /** Requests a second. */
  rate: number;
  timeoutMs: number;
  retries: number;
  /** Dollars per million input tokens. */
  price: number;
}

export function requestedModel(settings: Settings): string {
  const model = settings.model?.trim() ?? variable('TYPESAFE_DEFAULT_MODEL') ?? 'jev-latest';
  // A slip such as `Offline` must not send the cases out.
  return fold(model) === OFFLINE_MODEL ? OFFLINE_MODEL : model;
}

function isLoopback(endpoint: string): boolean {
  return /^https?:\/\/(localhost|127\.\d+\.\d+\.\d+|\[::1\])(:|\/|$)/.test(endpoint);
}

function endpointOf(settings: Settings, file: string | undefined): string {
  const given = settings.baseUrl ?? variable('TYPESAFE_BASE_URL') ?? VENDOR_ENDPOINT;
  const url = URL.parse(given);
  // The endpoint is archived and printed, so one that could hold a secret is refused without being shown.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new InputError({
      file: settings.baseUrl === undefined ? undefined : file,
      cause: message('service.badUrl', { setting: settings.baseUrl === undefined ? 'TYPESAFE_BASE_URL' : 'baseUrl' }),
      fix: message('service.writeUrl'),
    });
  }
  return url.origin + url.pathname.replace(/(\/v1\/systemone)?\/*$/, '');
}

function proxyOf(endpoint: string): string | undefined {
  const found = getProxyForUrl(endpoint);
  if (found === '') return undefined;
  // The library puts https:// before a bare HOST:PORT, which curl and everyone else take to mean http://.
  return Object.values(process.env).includes(found) ? found : found.replace(/^https:/, 'http:');
}

export function serviceOf(settings: Settings, settingsFile?: string): Service {
  const model = requestedModel(settings);
  const endpoint = model === OFFLINE_MODEL ? OFFLINE_ENDPOINT : endpointOf(settings, settingsFile);
  const isLocal = model === OFFLINE_MODEL || isLoopback(endpoint);
  return {
    endpoint,
    key: variable('TYPESAFE_API_KEY'),
    proxy: isLocal ? undefined : proxyOf(endpoint),
    model,
    concurrency: settings.concurrency ?? 16,
    rate: settings.rate ?? (isLocal ? Number.POSITIVE_INFINITY : 40),
    timeoutMs: (settings.timeout ?? 20) * 1000,
    retries: settings.retries ?? 6,
    price: settings.price ?? 0.042,
  };
}

/** Other endpoints may need no key, so only they are asked without one. */
export function lacksKey({ endpoint, key }: Service): boolean {
  return key === undefined && endpoint === VENDOR_ENDPOINT;
}
