import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, formatReport, InputError, loadSuite } from '../dist/index.js';
import { byKeyword, deskCases, deskQuestions } from './support/desk.ts';
import { folder, write } from './support/folder.ts';
import { wireAnswer } from './support/server.ts';

const SEEDED = { seed: 7, numRuns: 200 };
const cases = deskCases(1).map((item) => ({ ...item, source: 'shadow', tags: ['a'], pinned: false, note: 'n' }));
const answers = cases.map(({ id, state }) => ({
  id,
  model: 'jev-1.13.0',
  answers: Object.fromEntries(
    Object.entries(deskQuestions()).map(([name, question]) => [name, wireAnswer(question, byKeyword(question, state))]),
  ),
}));
const settings = {
  tolerance: 0,
  questions: {
    urgent: { threshold: 0.4 },
    route: {
      other: ['other'],
      costs: { billing: { sales: 2 } },
      minConfidence: 0.5,
      escalationCost: 0.3,
      limits: { maxEce: 0.5 },
    },
  },
};
const CLEAN = {
  'cases.jsonl': cases,
  'answers.jsonl': answers,
  'questions.json': deskQuestions(),
  'jevreg.yaml': settings,
};

const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom('__proto__', 'constructor', '', 10, -1, 1e308, { toString: 1 }, JSON.parse('{"__proto__":1}')),
);

function pathsOf(value, path = []) {
  return value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[...path, key], ...pathsOf(value[key], [...path, key])])
    : [];
}
const textOf = (name, value) =>
  name.endsWith('.jsonl') ? value.map((line) => JSON.stringify(line)).join('\n') : JSON.stringify(value, null, 1);

/** The file with one value replaced, or with some bytes replaced. */
function spoilt(name) {
  const clean = Buffer.from(textOf(name, CLEAN[name]));
  const withValue = fc.tuple(fc.constantFrom(...pathsOf(CLEAN[name])), odd).map(([path, value]) => {
    const copy = structuredClone(CLEAN[name]);
    path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = value;
    return textOf(name, copy);
  });
  const bytes = fc.oneof(
    fc.uint8Array({ maxLength: 3 }),
    fc.string({ maxLength: 3 }).map((text) => Buffer.from(text)),
  );
  const withBytes = fc
    .tuple(fc.nat(clean.length), fc.nat(20), bytes)
    .map(([at, cut, put]) => Buffer.concat([clean.subarray(0, at), put, clean.subarray(at + cut)]));
  return fc.oneof(
    withValue,
    withValue,
    withBytes,
    odd.map((value) => JSON.stringify(value)),
  );
}

test.each(Object.keys(CLEAN))('any %s gives a result or a message that names a file', async (name) => {
  const dir = folder(CLEAN);
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(spoilt(name), async (content) => {
      write(dir, { [name]: content });
      try {
        expect(formatReport(await check(dir, { answers: `${dir}/answers.jsonl` }), { verbose: true })).not.toMatch(
          /undefined|NaN|Infinity/,
        );
        outcomes.add('result');
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        for (const { file, cause } of error.problems)
          expect([file, cause]).toEqual([expect.stringContaining(dir), expect.stringMatching(/\w/)]);
        outcomes.add('message');
      }
    }),
    SEEDED,
  );
  expect(outcomes.size).toBe(2);
});

test('any state is read back as it was written, however it was spaced and escaped', async () => {
  const dir = folder({ 'questions.json': deskQuestions() });
  const state = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'binary' })),
    fc.array(fc.string({ unit: fc.constantFrom(...'\\"u{}[],: /') })),
  );
  await fc.assert(
    fc.asyncProperty(state, async (value) => {
      const spaced = JSON.stringify(value, null, '\t').replaceAll('\n', ' ');
      const escaped = spaced.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
      write(dir, {
        'cases.jsonl': [spaced, escaped].map((text, id) => `{"id":${id}, "state": ${text} ,"labels":{}}\n`).join(''),
      });
      expect((await loadSuite(dir)).cases.map((item) => item.state)).toEqual([
        JSON.stringify(value),
        JSON.stringify(value),
      ]);
    }),
    SEEDED,
  );
});
