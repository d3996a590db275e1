import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accept, check } from '../dist/index.js';
import { folder } from './support/folder.ts';
import { serve, wireReply } from './support/server.ts';

const PIECES = ['a', '退', '"', '\\', ']', '[', '}],', ':[', 'answers', 'labels', ',"answers":{', ',"labels":'];
const awkward = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 3 });
const names = (length) => fc.uniqueArray(awkward, { minLength: length, maxLength: length });

test('a baseline reads back the same, whatever its ids, options and reasons to skip look like', async () => {
  const server = await serve((request) =>
    wireReply(request, ({ criteria }) => {
      const options = Object.keys(criteria).map((_, at, all) => all[(at + request.body.state.n) % all.length]);
      return { [options[0]]: 0.8, [options[1]]: 0.2 };
    }),
  );
  const property = fc.asyncProperty(names(3), names(4), awkward, async (options, caseIds, skip) => {
    const ids = ['route', 'labels', 'answers'];
    const question = { type: 'choice', criteria: Object.fromEntries(options.map((name, at) => [name, `kind ${at}`])) };
    const forms = [options[0], options.slice(1), { not: options[2] }, options[1]];
    const dir = folder({
      'questions.json': Object.fromEntries(ids.map((id) => [id, { ...question, instructions: id }])),
      'jevreg.json': { model: 'jev-1.14.0', baseUrl: server.url },
      'cases.jsonl': caseIds.map((id, n) => ({
        id,
        state: { n },
        labels: Object.fromEntries(ids.map((name, at) => [name, forms[(n + at) % forms.length]])),
        skip: n === 3 ? skip : undefined,
      })),
    });
    await accept(dir);
    const { verdict, questions, setChanges } = await check(dir);
    expect(verdict).toBe('green');
    expect(Object.values(setChanges).flat()).toEqual([]);
    for (const id of ids) {
      const { before, after } = questions[id].paired;
      expect(before.n).toBe(3);
      expect(before).toEqual(after);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
  await server.close();
});
