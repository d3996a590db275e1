import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { folder } from './folder.ts';
import { ticketQuestions, ticketReply, tickets } from './known-verdicts.ts';
import { serve } from './server.ts';

export const healthy = (request) => ticketReply(request);

/** A server that closes when the test ends. */
export async function service(handler = healthy) {
  const server = await serve(handler);
  onTestFinished(server.close);
  return server;
}

export function ticketSuite(settings, cases = 3, files = {}) {
  return folder({
    'jevreg.json': { model: 'jev-1.14.0', ...settings },
    'questions.json': ticketQuestions('old'),
    'cases.jsonl': tickets(cases),
    ...files,
  });
}

export const reasonsOf = ({ reasons }) => reasons.map(({ text }) => text).join('\n');

/** The text of every file under `dir`, by its path from there. */
export function filesIn(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path.slice(dir.length + 1), readFileSync(path, 'utf8')]));
}
