import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { accept, assertGreen, check, compare, evaluate, gate, loadSuite } from '../dist/index.js';
import { cleanEnv, ROOT } from './support/cli.ts';
import { breakRefunds, byKeyword, deskCases, deskQuestions, idsOf, openDesk, releasedDesk } from './support/desk.ts';
import { folder, read, readLines, write } from './support/folder.ts';
import { wireReply } from './support/server.ts';

const ask = (body) => wireReply({ body }, (question) => byKeyword(question, body.state), 'jev-1.13.0');
const bin = (name) => join(ROOT, 'node_modules', '.bin', name);

/** A user's project, with jevreg and the official SDK installed. */
function project(files) {
  const dir = folder(files);
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(ROOT, join(dir, 'node_modules/jevreg'));
  for (const name of ['@typesafe-ai', '@types'])
    symlinkSync(join(ROOT, 'node_modules', name), join(dir, 'node_modules', name));
  return dir;
}

function run(cwd, command, ...args) {
  return new Promise((resolve) =>
    execFile(command, args, { cwd, env: cleanEnv() }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

test('evaluate, compare and gate judge two versions with no baseline', async () => {
  const dir = folder();
  const edited = { questions: deskQuestions() };
  breakRefunds(edited);
  const evaluation = async (questions) => evaluate(await loadSuite(dir, { questions, cases: deskCases() }), { ask });
  const [before, after] = [await evaluation(deskQuestions()), await evaluation(edited.questions)];
  expect(after).toMatchObject({
    model: 'jev-1.13.0',
    requests: 36,
    missing: [],
    questions: { route: { accuracy: 30 / 36 } },
  });
  const difference = compare(before, after);
  expect(difference).toMatchObject({ costChange: 6, questions: { route: { broken: idsOf('refund') } } });
  expect([gate(difference).verdict, gate(compare(after, before)).verdict]).toEqual(['red', 'green']);
  for (const copy of [{ ...difference }, JSON.parse(JSON.stringify(compare({ ...before }, { ...after })))])
    expect(gate(copy)).toMatchObject({
      verdict: 'red',
      summary: '1 class got worse, and the cost rose by 6. 6 cases broke and 0 were fixed.',
    });
  expect(() => gate({ costChange: 0 })).toThrow('This is not what compare() returned.');
  expect(() => assertGreen(gate(difference))).toThrow(/^RED[\s\S]*billing cases caught fell from 12 to 6/);
  expect(readdirSync(dir).filter((name) => name !== '.jevreg')).toEqual([]);
});

test('a side with missing answers never gives green', async () => {
  const suite = await loadSuite(folder(), { questions: deskQuestions(), cases: deskCases() });
  const failing = (body) => (body.state.topic === 'spam' ? Promise.reject(new Error('no quota')) : ask(body));
  const [whole, partial] = [await evaluate(suite, { ask }), await evaluate(suite, { ask: failing })];
  expect(partial.missing).toMatchObject([{ cases: idsOf('spam'), text: expect.stringContaining('no quota') }]);
  expect([gate(compare(whole, partial)).verdict, gate(compare(partial, whole)).verdict]).toEqual([
    'incomplete',
    'incomplete',
  ]);
  expect(() => assertGreen(check(suite, { ask }))).toThrow(/await/);
});

test('an asking function is asked at every check, since it can change under the same version', async () => {
  const suite = await loadSuite(folder(), { questions: deskQuestions(), cases: deskCases() });
  await accept(suite, { ask });
  expect(
    (await check(suite, { ask: (body) => ask({ ...body, state: { ...body.state, topic: 'spam' } }) })).verdict,
  ).toBe('red');
});

test("one suite's .env does not reach another suite's endpoint", async () => {
  const [keyed, bare] = [await openDesk(), await openDesk()];
  write(keyed.save(), { '.env': 'TYPESAFE_API_KEY=first-suite' });
  const script = `const { check, loadSuite } = require('jevreg');
(async () => { const suites = [await loadSuite(process.argv[1]), await loadSuite(process.argv[2])]; await Promise.all(suites.map((suite) => check(suite))); })()`;
  await run(project({}), process.execPath, '-e', script, keyed.dir, bare.save());
  expect([keyed, bare].map(({ server }) => server.requests[0].headers.authorization)).toEqual([
    'Bearer first-suite',
    undefined,
  ]);
});

test('a check can be cancelled', async () => {
  const suite = await loadSuite(folder(), { questions: deskQuestions(), cases: deskCases() });
  const stop = new AbortController();
  const stopping = (body) => {
    stop.abort();
    return ask(body);
  };
  await expect(check(suite, { ask: stopping, signal: stop.signal })).rejects.toMatchObject({ name: 'AbortError' });
});

test.each([
  [
    'node:test',
    'gate.test.mjs',
    "import test from 'node:test';\nimport { accept, assertGreen, check } from 'jevreg';",
    [process.execPath, '--test'],
  ],
  ['Jest', 'gate.test.js', "const { accept, assertGreen, check } = require('jevreg');", [bin('jest'), '--no-cache']],
])('the assertion passes and fails in %s', async (_, name, imports, [command, ...args]) => {
  const dir = project({
    'package.json': { name: 'app' },
    'evals/jevreg.yaml': 'model: offline',
    'evals/questions.ts': `export const questions: object = ${JSON.stringify(deskQuestions())};`,
    'evals/cases.jsonl': deskCases(),
    [name]: `${imports}
test('with no baseline', async () => assertGreen(await check('evals')));
test('after accept', async () => { await accept('evals'); assertGreen(await check('evals')); });`,
  });
  const { code, output } = await run(dir, command, ...args);
  expect(output).toContain('NO-BASELINE');
  expect(output).toMatch(/pass 1\s[\s\S]*fail 1\s|1 failed, 1 passed/);
  expect(code).toBe(1);
});

test("with the SDK's helpers, a mistyped label is a compile error", async () => {
  const dir = project({
    'package.json': { type: 'module' },
    'tsconfig.json': {
      compilerOptions: { strict: true, module: 'nodenext', target: 'es2023', noEmit: true, types: ['node'] },
    },
    'suite.ts': `import { choice, noul, score, TypeSafeClient } from '@typesafe-ai/sdk';
import { check, loadSuite, type SettingsFor } from 'jevreg';
const questions = { route: choice('?', { billing: null, other: null }), urgent: noul('?'), anger: score('?', ['a', 'b']) };
export default { questions: { route: { costs: { billing: { other: 2 } } }, urgent: { costs: { 1: 5 } }, anger: { costs: { 1: 2 } } } } satisfies SettingsFor<typeof questions>;
const suite = await loadSuite('.', { questions, cases: [{ id: 1, state: 'x', labels: { route: 'billing', urgent: true, anger: 1 } }] });
await check(suite, { ask: (request) => new TypeSafeClient().systemOne(request) });
await loadSuite('.', { questions, cases: [{ id: 1, state: 'x', labels: { route: 'biling' } }] });
await loadSuite('.', { questions, cases: [{ id: 1, state: 'x', labels: { anger: 2 } }] });
await loadSuite('.', { questions, cases: [{ id: 1, state: 'x', labels: { rout: 'billing' } }] });
export const wrong: SettingsFor<typeof questions> = { questions: { route: { costs: { biling: 2 } } } };
`,
  });
  const { output } = await run(dir, bin('tsc'));
  expect([...output.matchAll(/^(\S+)\((\d+),/gm)].map(([, file, line]) => `${file}:${line}`)).toEqual(
    [7, 8, 9, 10].map((line) => `suite.ts:${line}`),
  );
});

test('the shipped schemas are current, and hold for real settings, cases and reports', async () => {
  const made = folder();
  expect(await run(ROOT, bin('tsx'), 'scripts/schemas.ts', made)).toEqual({ code: 0, output: '' });
  const validators = ['settings', 'case', 'report'].map((name) => {
    const text = read(ROOT, `dist/schemas/${name}.schema.json`);
    expect(text, 'run `npm run schemas`').toBe(read(made, `${name}.schema.json`));
    return new Ajv({ allowUnionTypes: true }).compile(JSON.parse(text));
  });
  const [isSettings, isCase, isReport] = validators;
  const desk = await releasedDesk({ settings: { questions: { urgent: { costs: { 1: 5 } } } } });
  breakRefunds(desk);
  const report = await desk.check('--verbose');
  expect([isReport(report), isReport.errors]).toEqual([true, null]);
  expect(isSettings(JSON.parse(read(desk.dir, 'jevreg.json')))).toBe(true);
  expect(readLines(ROOT, 'example/cases.jsonl').filter((item) => !isCase(item))).toEqual([]);
  expect([isSettings({ tolerence: 1 }), isCase({ id: 1 }), isReport({ ...report, verdict: 'fine' })]).toEqual([
    false,
    false,
    false,
  ]);
});
