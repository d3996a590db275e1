import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { jevreg, jevregJson, ROOT } from './cli.ts';
import { folder, read, write } from './folder.ts';
import { type Handler, serve, type WireQuestion, wireReply } from './server.ts';

export const MODEL = 'jev-1.14.0';

/** `ask(state, questions)` gives the answers by id. */
export const PYTHON_CLIENT = `
import json, os, urllib.request

def ask(state, questions):
    body = json.dumps({"model": "${MODEL}", "state": state, "questions": questions}).encode()
    headers = {"Authorization": "Bearer " + os.environ["TYPESAFE_API_KEY"]}
    request = urllib.request.Request(os.environ["TYPESAFE_BASE_URL"] + "/v1/systemone", body, headers)
    with urllib.request.urlopen(request) as response:
        return json.load(response)["answers"]
`;

export const SDK_CLIENT = `
import { choice, noul, score, TypeSafeClient } from '@typesafe-ai/sdk';
const client = new TypeSafeClient();
const ask = async (state, questions) => (await client.systemOne({ state, questions })).answers;
`;

/**
 * A model that looks for a wording's last word in the state. A Noul is 0.9 if it is there and 0.1 if not, unless the
 * state says `word=0.55`. An option gets its share of the words found, and the first option gets all if none is.
 */
export function byLastWord(state: unknown, { type, instructions, criteria = {} }: WireQuestion) {
  const text = JSON.stringify(state);
  const found = (wording: unknown): number => {
    const word = /(\w+)\W*$/.exec(String(wording))?.[1];
    const match = new RegExp(`\\b${word}\\b(?:=([\\d.]+))?`).exec(text);
    return match ? Number(match[1] ?? 0.9) : 0;
  };
  if (type === 'noul') return found(instructions) || 0.1;
  const weights = Object.entries(criteria).map(
    ([option, description]) => [option, found(description ?? option)] as const,
  );
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return Object.fromEntries(weights.map(([option, weight], at) => [option, total ? weight / total : Number(at === 0)]));
}

export const lookUp: Handler = (request) => wireReply(request, (question) => byLastWord(request.body.state, question));

export type Row = [input: unknown, labels: object, more?: object];

export const caseLines = (rows: readonly Row[]): string =>
  rows.map(([input, labels, more], at) => `${JSON.stringify({ id: `c${at}`, input, labels, ...more })}\n`).join('');

export interface Project {
  files: Record<string, unknown>;
  settings: object;
  cases: readonly Row[];
  handler?: Handler;
}

/** A project with the real SDK installed and its suite in evals/, on a loopback service. */
export async function application({ files, settings, cases, handler = lookUp }: Project) {
  const service = { handler };
  const server = await serve((request, response) => service.handler(request, response));
  onTestFinished(server.close);
  const dir = folder({
    'package.json': { type: 'module' },
    'evals/jevreg.json': { model: MODEL, retries: 0, concurrency: 2, ...settings },
    'evals/cases.jsonl': caseLines(cases),
    ...files,
  });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  // Python would take a file that was edited within the second for the one that it has compiled.
  const env = { TYPESAFE_BASE_URL: server.url, TYPESAFE_API_KEY: 'real-key-0123456789', PYTHONDONTWRITEBYTECODE: '1' };
  return {
    dir,
    server,
    service,
    json: (command: string, ...flags: string[]) => jevregJson(dir, [command, 'evals', ...flags], { env }),
    async text(command: string, ...flags: string[]) {
      const { code, stdout, stderr } = await jevreg(dir, [command, 'evals', ...flags], { env });
      return { code, text: (stdout + stderr).replace(/\s+/g, ' ') };
    },
    /** Gives a function that takes the edit back. */
    edit(file: string, from: string, to: string) {
      const before = read(dir, file);
      if (!before.includes(from)) throw new Error(`${file} has no ${from}`);
      write(dir, { [file]: before.replace(from, to) });
      return () => write(dir, { [file]: before });
    },
    forgetCache: () => rmSync(join(dir, 'evals', '.jevreg'), { recursive: true, force: true }),
  };
}
