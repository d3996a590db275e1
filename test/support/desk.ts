import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { jevreg, jevregJson } from './cli.ts';
import { folder, write } from './folder.ts';
import { send, serve, wireReply } from './server.ts';

// A small help desk, and a stand-in for Jev that goes by whether a description names the ticket's topic or mood.

const TOPICS = {
  invoice: 'billing',
  refund: 'billing',
  crash: 'technical',
  login: 'technical',
  pricing: 'sales',
  spam: 'other',
};
const MOODS = ['calm', 'annoyed', 'furious'];

export function deskQuestions() {
  return {
    route: {
      type: 'choice',
      instructions: 'Which team takes this?',
      criteria: { billing: 'invoice, refund', technical: 'crash, login', sales: 'pricing', other: 'the rest' },
    },
    urgent: { type: 'noul', instructions: 'Is it a crash?' },
    anger: { type: 'score', instructions: 'How angry?', criteria: [...MOODS] },
  };
}

/** Ids such as refund-3. Every topic has `each` cases. */
export function deskCases(each = 6) {
  return Object.entries(TOPICS).flatMap(([topic, route]) =>
    Array.from({ length: each }, (_, n) => ({
      id: `${topic}-${n}`,
      state: { topic, mood: MOODS[n % 3], n },
      labels: { route, urgent: Number(topic === 'crash'), anger: n % 3 },
    })),
  );
}

export const idsOf = (topic, each = 6) => Array.from({ length: each }, (_, n) => `${topic}-${n}`);

/** The last option that names the topic wins, and otherwise the last option. */
export function byKeyword(question, state) {
  if (question.type === 'noul') return state.topic && JSON.stringify(question).includes(state.topic) ? 0.9 : 0.1;
  const word = question.type === 'choice' ? state.topic : state.mood;
  const options = Object.entries(question.criteria);
  const [pick] = options.findLast(([, description]) => word && description?.includes(word)) ?? options.at(-1);
  const [rival] = options.find(([name]) => name !== pick);
  return { [pick]: 0.9, [rival]: 0.1 };
}

/**
 * A suite with a server. Change `questions`, `cases` and `settings` freely: they are saved before each command.
 * `answer(question, state, model)` overrides `byKeyword` where it gives something, and `served(model)` names the
 * model that answers, or nothing or a status for a withdrawn one.
 */
export async function openDesk(given = {}) {
  const desk = {
    dir: folder(),
    questions: deskQuestions(),
    cases: deskCases(),
    settings: {},
    answer: () => undefined,
    served: (model) => model,
    ...given,
  };
  const server = await serve((request, response) => {
    const model = desk.served(request.body.model);
    if (typeof model === 'number') return send(response, model, { error: { message: 'No such model here' } });
    if (!model) return send(response, 400, { detail: { error_type: 'api_usage_error', message: 'Unknown model' } });
    const { state } = request.body;
    return wireReply(request, (question) => desk.answer(question, state, model) ?? byKeyword(question, state), model);
  });
  onTestFinished(server.close);
  function save() {
    const settings = { model: 'jev-1.13.0', baseUrl: server.url, ...desk.settings };
    write(desk.dir, { 'questions.json': desk.questions, 'cases.jsonl': desk.cases, 'jevreg.json': settings });
    server.requests.length = 0;
    return desk.dir;
  }
  const json = (...args) => jevregJson(save(), args);
  return Object.assign(desk, {
    server,
    save,
    json,
    text: (...args) => jevreg(save(), args),
    check: (...args) => json('check', ...args),
    accept: (...args) => json('accept', ...args),
    find: (id) => desk.cases.find((item) => item.id === id),
    baselines: () => readdirSync(join(desk.dir, 'baselines')),
  });
}

/** A desk whose first release is archived. */
export async function releasedDesk(given = {}) {
  const desk = await openDesk(given);
  const { outcome } = await desk.accept('--force', '--reason', 'first');
  if (outcome !== 'archived') throw new Error('The first release was not archived.');
  return desk;
}

/** The edit that sends every refund to sales. */
export function breakRefunds(desk) {
  desk.questions.route.criteria.sales = 'pricing, refund';
}
