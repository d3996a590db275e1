import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface WireQuestion {
  type: 'noul' | 'choice' | 'score';
  instructions?: unknown;
  criteria?: object;
}

export interface Received {
  body: { model: string; state: unknown; questions: Record<string, WireQuestion> };
  text: string;
  headers: IncomingHttpHeaders;
  url: string;
}

export interface Server {
  url: string;
  requests: Received[];
  close(): Promise<void>;
}

/** Gives the reply's JSON, or undefined after answering (or failing to) through `response` itself. */
export type Handler = (request: Received, response: ServerResponse) => unknown;

/** In a multipart request, an image's bytes are read as text and put in the place of its reference. */
async function bodyOf(text: string, type = ''): Promise<Received['body']> {
  if (!type.startsWith('multipart/')) return JSON.parse(text);
  const form = await new Response(text, { headers: { 'content-type': type } }).formData();
  const textOf = (name: string): Promise<string> => new Response(form.get(name)).text();
  let request = await textOf('request');
  for (const [reference, { part }] of Object.entries<{ part: string }>(JSON.parse(request).assets))
    request = request.replaceAll(reference, await textOf(part));
  return JSON.parse(request);
}

/** A stand-in for the service, on a free loopback port. */
export async function serve(handler: Handler): Promise<Server> {
  const requests: Received[] = [];
  const server = createServer((incoming, response) => {
    const chunks: Buffer[] = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', async () => {
      const text = Buffer.concat(chunks).toString();
      const request = {
        body: await bodyOf(text, incoming.headers['content-type']),
        text,
        headers: incoming.headers,
        url: incoming.url ?? '',
      };
      requests.push(request);
      const reply = await handler(request, response);
      if (reply !== undefined) send(response, 200, reply);
    });
  });
  await new Promise<void>((resolve) => server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }, resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

export function send(response: ServerResponse, status: number, body: unknown, headers: object = {}): undefined {
  const isText = typeof body === 'string';
  response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

/** An answer in the wire format, from a Noul's probability of yes or the probabilities of some options or levels. */
export function wireAnswer(question: WireQuestion, given: number | Record<string, number>): object {
  if (typeof given === 'number') return { type: 'noul', noul: given };
  const entries = Object.keys(question.criteria ?? {}).map((name): [string, number] => [
    name,
    (Object.hasOwn(given, name) && given[name]) || 0,
  ]);
  const [choice, top] = entries.reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  const chance = 1 / entries.length;
  const confidence = Math.round(((top - chance) / (1 - chance)) * 100) / 100;
  const probabilities = Object.fromEntries(entries);
  if (question.type === 'choice') return { type: 'choice', choice, probabilities, confidence };
  const score = Math.round(entries.reduce((sum, [level, p]) => sum + Number(level) * p, 0) * 100) / 100;
  return { type: 'score', score, probabilities, legend: { ...question.criteria }, confidence };
}

/** A whole reply, with each question answered by `decide`. */
export function wireReply(
  { body }: Pick<Received, 'body'>,
  decide: (question: WireQuestion, id: string) => number | Record<string, number>,
  model = body.model,
): object {
  const answers = Object.entries(body.questions).map(([id, question]) => [
    id,
    wireAnswer(question, decide(question, id)),
  ]);
  return { model, answers: Object.fromEntries(answers), usage: { input_tokens: 400, output_tokens: 0 } };
}
