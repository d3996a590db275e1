import { createHash } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { jevreg, jevregJson } from './cli.ts';
import { folder, readLines, write } from './folder.ts';
import { type Handler, serve, wireAnswer, wireReply } from './server.ts';

export const MODEL = 'jev-1.14.0';
export const TRUTH = {
  refund: 'billing',
  invoice: 'billing',
  crash: 'technical',
  parking: 'other',
  login: 'technical',
};

export const route = (billing = 'refund or invoice', technical = 'crash') => ({
  type: 'choice' as const,
  instructions: 'Which team?',
  criteria: { billing, technical, other: null },
});

export const topicOf = (state: unknown): string => /about the (\w+)/.exec(JSON.stringify(state))?.[1] ?? '';

/** Stands in for Jev: a ticket goes to the option whose description names its topic. */
export function byTopic(state: unknown, { criteria = {} }: { criteria?: object }): Record<string, number> {
  const found = Object.entries(criteria).find(([, description]) => description?.includes(topicOf(state)));
  return { [found?.[0] ?? 'other']: 1 };
}

export const answerByTopic: Handler = (request) =>
  wireReply(request, (question) => byTopic(request.body.state, question));

/** So many calls of each topic, as the recorder would log them. */
export function logOf(counts: Record<string, number>, more: (topic: string, n: number) => object = () => ({})) {
  const wording = createHash('sha256').update(JSON.stringify(route())).digest('hex').slice(0, 20);
  return Object.entries(counts).flatMap(([topic, count]) =>
    Array.from({ length: count }, (_, n) => {
      const state = `Desk ${n} asks about the ${topic}. Write to li.wei@corp.cn`;
      const answers = { route: wireAnswer(route(), byTopic(state, route())) };
      return { id: `${topic}-${n}`, state, model: MODEL, answers, wordings: { route: wording }, ...more(topic, n) };
    }),
  );
}

export const jsonLines = (lines: readonly object[]): string =>
  lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/** An accepted suite whose set has no invoice and no login, beside this log. */
export async function replayProject(log: readonly object[], settings: object = {}) {
  const service = { handler: answerByTopic };
  const server = await serve((request, response) => service.handler(request, response));
  onTestFinished(server.close);
  const cases = ['refund', 'crash', 'parking'].flatMap((topic) =>
    [1, 2].map((n) => ({
      id: `set-${topic}-${n}`,
      state: `Case ${n} is about the ${topic}`,
      labels: { route: TRUTH[topic] },
    })),
  );
  const own = {
    model: MODEL,
    baseUrl: server.url,
    retries: 0,
    rate: 100_000,
    concurrency: 32,
    price: 0.042,
    ...settings,
  };
  const dir = folder({
    'jevreg.json': own,
    'questions.json': { route: route() },
    'cases.jsonl': jsonLines(cases),
    'log.jsonl': jsonLines(log),
  });
  const accepted = await jevreg(dir, ['accept']);
  if (accepted.code !== 0) throw new Error(accepted.stdout + accepted.stderr);
  server.requests.length = 0;
  return {
    dir,
    server,
    service,
    settings: own,
    edit: (question: object) => write(dir, { 'questions.json': { route: question } }),
    replay: (...flags: string[]) => jevregJson(dir, ['replay', 'log.jsonl', ...flags]),
    /** Labels the inbox in its file. */
    label(labelOf = (item) => TRUTH[topicOf(item.state)]) {
      const labelled = readLines(dir, 'inbox.jsonl').map((item) => ({ ...item, labels: { route: labelOf(item) } }));
      write(dir, { 'inbox.jsonl': jsonLines(labelled) });
    },
  };
}
