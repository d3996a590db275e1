import { expect, onTestFinished } from 'vitest';
import { jevreg } from './cli.ts';
import { folder } from './folder.ts';
import { serve, wireReply } from './server.ts';

export const KEY = { env: { TYPESAFE_API_KEY: 'test' } };

/** An application with one output of each kind. */
export function triage({ cutOff = 0.5, before = '', owner = 'desk' } = {}) {
  return `export async function decide(input) {
  ${before}
  const questions = { urgent: { type: 'noul', instructions: 'Urgent?' } };
  const response = await fetch(process.env.TYPESAFE_BASE_URL + '/v1/systemone', {
    method: 'POST',
    headers: { authorization: 'Bearer ' + process.env.TYPESAFE_API_KEY, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'jev-1.14.0', state: input.text, questions }),
  });
  const isUrgent = (await response.json()).answers.urgent.noul >= ${cutOff};
  const owner = ${JSON.stringify(owner)};
  return { action: isUrgent ? 'page' : 'queue', owner, tags: isUrgent ? ['urgent', owner] : ['slow', owner] };
}`;
}

export async function triageRelease() {
  const server = await serve((request) => wireReply(request, () => 0.8));
  onTestFinished(server.close);
  const outputs = { action: { values: ['page', 'queue'] }, owner: {}, tags: { set: true } };
  const dir = folder({
    'jevreg.json': { run: 'triage.mjs#decide', outputs, baseUrl: server.url },
    'triage.mjs': triage(),
    'cases.jsonl': [1, 2].map((n) => ({
      id: `t${n}`,
      input: { n, text: `The site is down, ticket ${n}` },
      labels: { action: 'page', owner: 'desk', tags: ['urgent', 'desk'] },
    })),
  });
  const { code, stdout, stderr } = await jevreg(dir, ['accept'], KEY);
  expect(code, stdout + stderr).toBe(0);
  return dir;
}
