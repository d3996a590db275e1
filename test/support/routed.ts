import { expect } from 'vitest';
import { jevreg } from './cli.ts';
import { folder, write } from './folder.ts';

export const ANSWERS = ['--answers', 'answers.jsonl'];

export const route = (options) => ({
  type: 'choice',
  criteria: Object.fromEntries(options.map((name) => [name, `On ${name}`])),
});

/** A suite of one Choice, from rows of [id, label, decision or probabilities, more fields]. */
export function routed(options, rows, id = 'route') {
  const answer = (given) => {
    const chances = typeof given === 'string' ? new Map([[given, 1]]) : new Map(Object.entries(given));
    const [[choice]] = [...chances].sort((a, b) => b[1] - a[1]);
    const probabilities = Object.fromEntries(options.map((name) => [name, chances.get(name) ?? 0]));
    return { type: 'choice', choice, probabilities };
  };
  return {
    'questions.json': { [id]: route(options) },
    'cases.jsonl': rows.map(([key, label, , more]) => ({
      id: key,
      state: `Ticket ${key}`,
      labels: { [id]: label },
      ...more,
    })),
    'answers.jsonl': rows
      .filter(([, , decision]) => decision)
      .map(([key, , decision]) => ({ id: key, model: 'jev-1.14.0', answers: { [id]: answer(decision) } })),
  };
}

/** The same files with other instructions, so that they count as an edit. */
export function reworded(files, instructions) {
  return { ...files, 'questions.json': { route: { ...files['questions.json'].route, instructions } } };
}

export async function release(dir, files, ...flags) {
  write(dir, files);
  const { code, stdout, stderr } = await jevreg(dir, ['accept', ...ANSWERS, ...flags]);
  expect(code, stdout + stderr).toBe(0);
}

export async function released(before, after) {
  const dir = folder();
  await release(dir, before);
  write(dir, after);
  return dir;
}
