import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { jevreg, jevregJson } from './cli.ts';
import { folder, read } from './folder.ts';
import { serve, wireReply } from './server.ts';

export const KEY = 'sk-real-0123456789abcdef';
export const QUESTIONS = '{"urgent": {"type": "noul", "instructions": "Is it urgent?"}}';

/** `ask(state)` gives the probability that the state is urgent, as an application without an SDK would get it. */
export const ASK_JS = `
async function ask(state, options = {}, url = process.env.TYPESAFE_BASE_URL + '/v1/systemone') {
  const response = await fetch(url, {
    method: 'POST',
    headers: { authorization: 'Bearer ' + process.env.TYPESAFE_API_KEY },
    body: JSON.stringify({ model: 'jev-1.14.0', state, questions: ${QUESTIONS} }),
    ...options,
  });
  if (!response.ok) throw new Error('HTTP ' + response.status);
  return (await response.json()).answers.urgent.noul;
}
const act = (p) => ({ action: p > 0.5 ? 'page' : 'queue' });
`;

export const ASK_PY = `
import json, os, urllib.request

def ask(state, timeout=60):
    body = json.dumps({"model": "jev-1.14.0", "state": state, "questions": ${QUESTIONS}}).encode()
    headers = {"Authorization": "Bearer " + os.environ["TYPESAFE_API_KEY"]}
    request = urllib.request.Request(os.environ["TYPESAFE_BASE_URL"] + "/v1/systemone", body, headers)
    with urllib.request.urlopen(request, timeout=timeout) as response:
        return json.load(response)["answers"]["urgent"]["noul"]

def act(p):
    return {"action": "page" if p > 0.5 else "queue"}
`;

/** Half of the cases say "fire", which the service finds urgent. */
export function casesOf(count) {
  const line = (_, n) => ({
    id: `t${n}`,
    input: `${n % 2 ? 'fire' : 'calm'} ${n}`,
    labels: { action: n % 2 ? 'page' : 'queue' },
  });
  return Array.from({ length: count }, line)
    .map((item) => `${JSON.stringify(item)}\n`)
    .join('');
}

export const judge = (request) =>
  wireReply(request, () => (JSON.stringify(request.body.state).includes('fire') ? 0.95 : 0.05));

/** A project whose suite, in evals/, runs `run` against a loopback service. */
export async function project(run, files, { settings = {}, count = 4, handler = judge, env = {} } = {}) {
  const server = await serve(handler);
  onTestFinished(server.close);
  const dir = folder({
    'requirements.txt': '',
    'evals/jevreg.json': { run, model: 'jev-1.14.0', outputs: { action: { values: ['page', 'queue'] } }, ...settings },
    'evals/cases.jsonl': casesOf(count),
    ...files,
  });
  const options = { env: { TYPESAFE_BASE_URL: server.url, TYPESAFE_API_KEY: KEY, ...env } };
  return {
    dir,
    server,
    options,
    report: (...flags) => jevregJson(dir, ['check', 'evals', ...flags], options),
    /** The exit code, and all that was printed with its line breaks and indents evened out. */
    async command(name, ...flags) {
      const { code, stdout, stderr } = await jevreg(dir, [name, 'evals', ...flags], options);
      return { code, text: (stdout + stderr).replace(/\s+/g, ' ') };
    },
    /** The lines that the application has appended to a file in the project. */
    lines: (name) => (existsSync(join(dir, name)) ? read(dir, name).split('\n').filter(Boolean) : []),
  };
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
