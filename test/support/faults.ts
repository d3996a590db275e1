import type { ServerResponse } from 'node:http';
import type { Random } from '../../src/metrics/random.ts';
import { seededRandom } from '../../src/metrics/random.ts';
import { type Received, type Server, send, serve } from './server.ts';

export interface WireReply {
  model: string;
  answers: Record<string, Record<string, unknown>>;
}

export interface Scene {
  response: ServerResponse;
  /** What a healthy service would say. */
  good: WireReply;
  /** The reply that would make the run green. Spoilt replies are made from it, so that believing one shows. */
  flattering: WireReply;
  /** Another origin, which must never be sent anything. */
  elsewhere: string;
}

/** Gives the reply's JSON, or undefined after dealing with the response itself. */
export type Fault = (scene: Scene) => unknown;

const refusal =
  (status: number, body: unknown, headers?: object): Fault =>
  ({ response }) =>
    send(response, status, body, headers);

const spoilt =
  (spoil: (answer: Record<string, unknown>) => unknown): Fault =>
  ({ flattering: { model, answers } }) => ({
    model,
    answers: Object.fromEntries(Object.entries(answers).map(([id, answer]) => [id, spoil(answer)])),
  });

const scaled = (answer: Record<string, unknown>, change: (probability: number) => unknown): object =>
  Object.fromEntries(Object.entries(answer.probabilities ?? {}).map(([name, value]) => [name, change(value)]));

function halfOf({ response, flattering }: Scene, then?: () => void): undefined {
  const text = JSON.stringify(flattering);
  response.writeHead(200, { 'content-length': Buffer.byteLength(text) }).write(text.slice(0, text.length / 2), then);
}

const PADDING = Buffer.alloc(1 << 20, ' ');

function endless({ response, flattering }: Scene): undefined {
  const more = (error?: Error | null): unknown => error || response.write(PADDING, more);
  response.write(JSON.stringify(flattering), more);
}

function trickle({ response }: Scene): undefined {
  const timer = setInterval(() => response.write(' '), 20);
  response.on('close', () => clearInterval(timer));
}

const invalid = (loc: string[]): object => ({
  detail: [{ type: 'value_error', loc, msg: 'Not valid', input: 'ECHO' }],
});

/** Faults that another try gets past. */
export const TRANSIENT: Record<string, Fault> = {
  408: refusal(408, { detail: 'Request timeout' }),
  500: refusal(500, 'Internal Server Error'),
  502: refusal(502, '<html><h1>Bad Gateway</h1></html>'),
  503: refusal(503, { error: { message: 'No upstream' } }, { 'retry-after': '' }),
  529: refusal(529, { detail: { error_type: 'system_overloaded' } }, { 'retry-after-ms': '20' }),
  'an error with status 200': () => ({ error: { code: 502, message: 'Provider returned error' } }),
  'a stall before the headers': () => undefined,
  'a stall in mid-body': halfOf,
  'a trickling body': trickle,
  'an endless body': endless,
  'a reset': ({ response }) => void response.socket?.resetAndDestroy(),
  'a reset in mid-body': (scene) => halfOf(scene, () => scene.response.socket?.destroy()),
  'HTML with status 200': refusal(200, '<html>Sign in to the network</html>'),
  'an empty body': refusal(200, ''),
  'truncated JSON': ({ response, flattering }) => send(response, 200, JSON.stringify(flattering).slice(0, -1)),
  'no answers': ({ flattering }) => ({ model: flattering.model }),
  'no model': ({ flattering }) => ({ answers: flattering.answers }),
  'a missing answer': ({ good }) => ({ ...good, answers: Object.fromEntries(Object.entries(good.answers).slice(1)) }),
  'null answers': spoilt(() => null),
  'answers of another type': spoilt((answer) => ({ ...answer, type: answer.type === 'noul' ? 'score' : 'noul' })),
  'numbers as text': spoilt((answer) => ({ ...answer, noul: `${answer.noul}`, probabilities: scaled(answer, String) })),
  'percentages for probabilities': spoilt((answer) => ({
    ...answer,
    noul: Number(answer.noul) * 100,
    probabilities: scaled(answer, (probability) => probability * 100),
  })),
  'all-zero distributions': spoilt((answer) => ({ ...answer, noul: null, probabilities: scaled(answer, () => 0) })),
  'empty distributions': spoilt((answer) => ({ ...answer, noul: undefined, probabilities: {} })),
  'a decision that is no option': spoilt((answer) => ({ ...answer, noul: -1, choice: 'made up', score: 99 })),
};

/** Transient too, but they use up no retry, and so have no lasting form that ends quickly. */
export const HARMLESS: Record<string, Fault> = {
  429: refusal(429, { detail: 'Rate limit exceeded' }),
  '429 with a wait': refusal(429, { message: 'Too many requests' }, { 'retry-after-ms': '30', 'retry-after': '600' }),
  'a redirect within the origin': refusal(307, '', { location: '/v1/systemone?moved' }),
  'an extra answer': ({ good }) => ({ ...good, answers: { unasked: { type: 'noul', noul: 1 }, ...good.answers } }),
};

/** Faults that fail one case. */
export const ONE_CASE: Record<string, Fault> = {
  '400 too long': refusal(400, { detail: { error_type: 'max_tokens_exceeded' } }),
  413: refusal(413, 'Payload Too Large'),
  '403 firewall': refusal(403, '<html>Access denied</html>'),
  '422 state': refusal(422, invalid(['body', 'state'])),
};

/** Faults that stop the run. */
export const STOPPING: Record<string, Fault> = {
  '400 unknown model': refusal(400, { detail: { error_type: 'api_usage_error', message: 'Unknown model: jev-1.13' } }),
  '400 too many choices': refusal(400, { detail: 'Too many choices' }),
  '422 question': refusal(422, invalid(['body', 'questions', 'route'])),
  401: refusal(401, { detail: 'Invalid API key' }),
  '403 key': refusal(403, { detail: { error_type: 'authentication_error' } }),
  402: refusal(402, { detail: { error_type: 'billing_error' } }),
  451: refusal(451, { detail: 'Not available in your region' }),
  'a redirect to another origin': ({ response, elsewhere }) => send(response, 307, '', { location: elsewhere }),
};

const VERSION_CHANGE: Record<string, Fault> = {
  'a version change': ({ flattering }) => ({ ...flattering, model: 'jev-9.0.0' }),
};

/** Fewer than the default retries, so that a client which retries as it should gets every answer. */
const MOST_TRANSIENT = 3;

export interface Service {
  good(request: Received): WireReply;
  flattering(request: Received): WireReply;
  /** Requests that only transient faults may hit. */
  isSpared?(request: Received, answered: readonly Received[]): boolean;
}

export interface FaultyServer extends Server {
  /** Faults follow from the seed until `heal`. With `isLasting`, one fault that retries cannot mend sets in too. */
  sicken(seed: number, isLasting: boolean): void;
  heal(): void;
  injected: string[];
  hasLasted: boolean;
  /** Requests that followed a redirect to another origin. */
  strays: Received[];
}

function pick<T>(items: readonly T[], random: Random): T {
  const picked = items[Math.floor(random() * items.length)];
  if (picked === undefined) throw new Error('There is nothing to pick from.');
  return picked;
}

type Schedule = (request: Received, answered: readonly Received[]) => [string, Fault, isLasting?: true] | undefined;

function scheduleOf(seed: number, isLasting: boolean, { isSpared }: Service): Schedule {
  const random = seededRandom(seed);
  const transient = Array.from({ length: 4 }, () => pick(Object.entries({ ...TRANSIENT, ...HARMLESS }), random));
  const share = 0.05 + random() * 0.3;
  const family = pick([TRANSIENT, ONE_CASE, STOPPING, VERSION_CHANGE], random);
  const lasting = pick(Object.entries(family), random);
  const isOneCase = family === ONE_CASE || random() < 0.3;
  // A version that changes before the first reply is no fault, only another model.
  const onset = Math.floor(random() * 20) + Number(family === VERSION_CHANGE);
  const hits = new Map<string, number>();
  let victim: string | undefined;
  return (request, answered) => {
    if (isLasting && answered.length >= onset && !isSpared?.(request, answered)) {
      victim ??= JSON.stringify(request.body.state);
      if (!isOneCase || victim === JSON.stringify(request.body.state)) return [...lasting, true];
    }
    const earlier = hits.get(request.text) ?? 0;
    if (earlier === MOST_TRANSIENT || random() > share) return undefined;
    hits.set(request.text, earlier + 1);
    return pick(transient, random);
  };
}

/** A loopback service that is healthy until it is told to sicken. */
export async function faultyServer(service: Service): Promise<FaultyServer> {
  const elsewhere = await serve(service.flattering);
  let schedule: Schedule | undefined;
  const answered: Received[] = [];
  const server = await serve((request, response) => {
    const good = service.good(request);
    const due = schedule?.(request, answered);
    if (schedule && !due) answered.push(request);
    if (!due) return good;
    const [name, fault, isLasting] = due;
    faulty.injected.push(name);
    faulty.hasLasted ||= isLasting === true;
    return fault({ response, good, flattering: service.flattering(request), elsewhere: elsewhere.url });
  });
  const faulty: FaultyServer = {
    ...server,
    injected: [],
    hasLasted: false,
    strays: elsewhere.requests,
    sicken(seed, isLasting) {
      schedule = scheduleOf(seed, isLasting, service);
    },
    heal() {
      schedule = undefined;
    },
    close: async () => void (await Promise.all([server.close(), elsewhere.close()])),
  };
  return faulty;
}
