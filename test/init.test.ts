import { cpSync, existsSync, readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadSuite } from '../dist/index.js';
import { jevreg, jevregJson, ROOT } from './support/cli.ts';
import { folder, read, write } from './support/folder.ts';
import { ASK_PY } from './support/running.ts';

const QUESTIONS = { spam: { type: 'noul', instructions: 'Is it spam?' } };
const MODULE = `export const triage = ${JSON.stringify(QUESTIONS)};`;
const schemaPath = (dir) => /^# yaml-language-server: \$schema=(.+)\n/.exec(read(dir, 'jevreg.yaml'))[1];
const questionIds = async (dir) => (await loadSuite(dir)).questions.map(({ id }) => id);

describe('init', () => {
  test('writes a starter that reaches green by the steps that it prints', async () => {
    const dir = folder();
    const { code, stdout } = await jevreg(dir, ['init', 'my evals']);
    expect(code).toBe(0);
    expect(stdout).toContain("jevreg check --suite 'my evals'");
    const suite = join(dir, 'my evals');
    expect(read(suite, 'cases.jsonl')).toBe('');
    expect(read(suite, '.gitattributes')).toContain('/cases.jsonl merge=jevreg');
    write(suite, {
      'cases.jsonl': /\{"id".*/.exec(stdout)[0],
      'jevreg.yaml': read(suite, 'jevreg.yaml').replace(/# model: .*/, 'model: offline'),
    });
    expect((await jevreg(suite, ['accept'])).code).toBe(0);
    expect(await jevregJson(suite, ['check'])).toMatchObject({ verdict: 'green', code: 0 });
  });

  test('the commented question settings are valid once uncommented', async () => {
    const dir = folder();
    await jevreg(dir, ['init']);
    write(dir, { 'jevreg.yaml': read(dir, 'jevreg.yaml').replace(/^# (?=questions:| {2})/gm, '') });
    expect((await loadSuite(dir)).questions[0].rules).toMatchObject({ threshold: 0.35, costs: { 1: 5 } });
  });

  test("the commented settings name the user's own questions", async () => {
    const own = { 紧急: QUESTIONS.spam, 'a: b': { type: 'choice', criteria: { 7: null, 其他: null } } };
    const dir = folder({ 'own.json': own });
    await jevreg(dir, ['init', '--questions', 'own.json']);
    write(dir, { 'jevreg.yaml': read(dir, 'jevreg.yaml').replace(/^# (?=questions:| {2})/gm, '') });
    const { settings } = await loadSuite(dir);
    expect(settings.questions).toMatchObject({ 紧急: { threshold: 0.35 }, 'a: b': { costs: { 7: 3 } } });
  });

  test('prints the line that gives JSON settings completion, until they have it', async () => {
    const dir = folder({ 'jevreg.json': '{"model": "offline"}' });
    const [line] = /"\$schema".*/.exec((await jevreg(dir, ['init'])).stdout);
    write(dir, { 'jevreg.json': `{${line} "model": "offline"}` });
    expect(JSON.parse(read(dir, JSON.parse(read(dir, 'jevreg.json')).$schema)).properties).toHaveProperty('model');
    expect((await loadSuite(dir)).settings.model).toBe('offline');
    expect((await jevreg(dir, ['init'])).stdout).not.toContain('$schema');
  });

  test('keeps files of any format, and says so', async () => {
    const files = {
      'jevreg.json': '{"model": "offline"}',
      'questions.yaml': 'spam: {type: noul, instructions: Is it spam?}',
      'cases.jsonl': 'not even JSON',
    };
    const dir = folder({ ...files, '.gitattributes': '*.png binary' });
    const started = await jevregJson(dir, ['init']);
    expect(started).toMatchObject({ code: 0, written: ['.gitattributes', '.gitignore'], kept: Object.keys(files) });
    for (const [name, text] of Object.entries(files)) expect(read(dir, name)).toBe(text);
    expect(read(dir, '.gitattributes')).toMatch(/^\*\.png binary\n\/cases/);
    expect((await jevreg(dir, ['init'])).stdout).toMatch(/Kept +jevreg.json, questions.yaml, cases.jsonl/);
  });

  test('keeps a link whose target is missing', async () => {
    const dir = folder();
    symlinkSync('elsewhere.jsonl', join(dir, 'cases.jsonl'));
    expect((await jevregJson(dir, ['init'])).kept).toEqual(['cases.jsonl']);
    expect(readlinkSync(join(dir, 'cases.jsonl'))).toBe('elsewhere.jsonl');
  });

  test('writes starter questions only where the settings name none', async () => {
    const named = folder({ 'jevreg.yaml': 'questionsFile: triage.ts#triage', 'triage.ts': MODULE });
    expect((await jevregJson(named, ['init'])).written).toEqual(['cases.jsonl', '.gitattributes', '.gitignore']);
    const unnamed = folder({ 'jevreg.yaml': 'model: offline' });
    expect((await jevregJson(unnamed, ['init'])).written).toContain('questions.json');
  });

  test('refuses a file as the folder', async () => {
    const { code, stderr } = await jevreg(folder({ notes: 'mine' }), ['init', 'notes']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('not a folder')]);
  });
});

describe('init --questions', () => {
  test.each([
    ['src/triage.ts#triage', { 'src/triage.ts': MODULE }],
    ['问题: v2/all.json', { '问题: v2/all.json': QUESTIONS }],
  ])('points the suite at %s', async (path, files) => {
    const dir = folder(files);
    const started = await jevregJson(dir, ['init', 'evals/spam', '--questions', path]);
    expect(JSON.parse(started.sampleCase).labels).toEqual({ spam: 0 });
    expect(started.written).not.toContain('questions.json');
    expect(read(dir, 'evals/spam/jevreg.yaml')).toContain(`questionsFile: "../../${path}"`);
    expect(await questionIds(join(dir, 'evals/spam'))).toEqual(['spam']);
  });

  test.each([
    [['missing.ts'], 'no such file'],
    [['triage.ts#triag'], 'Did you mean "triage"'],
    [['bad.json'], 'unknown type'],
    [[''], 'names no file'],
    [['triage.ts#triage', '--example'], '--example or --questions'],
  ])('refuses %j and writes no suite', async (args, message) => {
    const dir = folder({ 'triage.ts': MODULE, 'bad.json': { spam: { type: 'nool' } } });
    const { code, stderr } = await jevreg(dir, ['init', '--questions', ...args]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(readdirSync(dir).filter((name) => name !== '.jevreg')).toEqual(['bad.json', 'triage.ts']);
  });

  test('is refused, not ignored, where there are settings', async () => {
    const dir = folder({ 'triage.ts': MODULE, 'jevreg.yaml': 'model: offline' });
    const { code, stderr } = await jevreg(dir, ['init', '--questions', 'triage.ts#triage']);
    expect([code, stderr]).toEqual([2, expect.stringContaining('Set questionsFile to "triage.ts#triage"')]);
    expect(read(dir, 'jevreg.yaml')).toBe('model: offline');
  });
});

describe('init --example', () => {
  test.each(['cases.jsonl', 'questions.ts', 'jevreg.json', 'baselines/old.jsonl'])(
    'is refused beside %s',
    async (name) => {
      const dir = folder({ [name]: 'mine' });
      const { code, stderr } = await jevreg(dir, ['init', '--example']);
      expect([code, stderr]).toEqual([2, expect.stringContaining('There is a suite here already')]);
      expect(readdirSync(dir)).toHaveLength(1);
    },
  );

  test("keeps a project's README and changelog, and is still green", async () => {
    const dir = folder({ 'README.md': 'mine', 'CHANGELOG.md': 'mine too' });
    expect((await jevreg(dir, ['init', '--example'])).stdout).toContain('adds its entries to that CHANGELOG.md');
    expect([read(dir, 'README.md'), read(dir, 'CHANGELOG.md')]).toEqual(['mine', 'mine too']);
    expect(await jevregJson(dir, ['check'])).toMatchObject({ verdict: 'green', code: 0 });
  });
});

describe.each([[[]], [['--example']]])('editor completion after init %j', (args) => {
  test("uses the project's install", async () => {
    const dir = folder();
    cpSync(join(ROOT, 'dist/schemas'), join(dir, 'node_modules/jevreg/dist/schemas'), { recursive: true });
    await jevreg(dir, ['init', 'evals/spam', ...args]);
    expect(schemaPath(join(dir, 'evals/spam'))).toBe('../../node_modules/jevreg/dist/schemas/settings.schema.json');
  });

  test('otherwise uses a copy, which init restores in a fresh clone', async () => {
    const dir = folder();
    await jevreg(dir, ['init', ...args]);
    expect(JSON.parse(read(dir, schemaPath(dir))).properties).toHaveProperty('questionsFile');
    rmSync(join(dir, '.jevreg'), { recursive: true });
    await jevreg(dir, ['init']);
    expect(existsSync(join(dir, schemaPath(dir)))).toBe(true);
  });
});

describe('init --run', () => {
  const app = {
    'app/triage.py': `${ASK_PY}\nQUESTIONS = ${JSON.stringify(QUESTIONS)}\ndef triage(text):\n    return act(ask(text))\n`,
  };

  test('writes settings that reach green by the steps that it prints', async () => {
    const dir = folder(app);
    const args = ['--run', 'app/triage.py#triage', '--questions', 'app/triage.py#QUESTIONS'];
    const { code, stdout } = await jevreg(dir, ['init', 'evals', ...args]);
    expect([code, stdout.replace(/\s+/g, ' ')]).toEqual([0, expect.stringContaining('decide and not act')]);
    const suite = join(dir, 'evals');
    const settings = read(suite, 'jevreg.yaml');
    expect(settings).toContain('run: "../app/triage.py#triage"\nquestionsFile: "../app/triage.py#QUESTIONS"');
    write(suite, {
      'cases.jsonl': /\{"id".*/.exec(stdout)[0].replace('what it should return', 'queue'),
      'jevreg.yaml': `${settings.replace('  action: {}\n  # ', '  ')}model: offline\n`,
    });
    expect((await jevreg(suite, ['accept'])).code).toBe(0);
    expect(await jevregJson(suite, ['check'])).toMatchObject({
      verdict: 'green',
      questions: { action: { accuracy: 1 } },
    });
  });

  test('a second init adds no questions to it', async () => {
    const dir = folder(app);
    await jevreg(dir, ['init', '--run', 'app/triage.py#triage']);
    expect((await jevregJson(dir, ['init'])).written).toEqual([]);
  });

  test.each([
    [['app/gone.py#triage'], 'no such file'],
    [['app/triage.py#triag'], 'Did you mean "triage"'],
    [['go run .'], 'FILE#FUNCTION'],
    [['app/triage.py#triage', '--example'], '--example or --run'],
  ])('refuses %j and writes no suite', async (args, message) => {
    const dir = folder(app);
    const { code, stderr } = await jevreg(dir, ['init', '--run', ...args]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(readdirSync(dir)).toEqual(['app']);
  });
});

describe('init --example python', () => {
  test('is green with no key, and red after the edit that its README suggests', async () => {
    const dir = folder();
    expect((await jevreg(dir, ['init', '--example', 'python'])).stdout).toContain('triage.py, and check again');
    expect(await jevregJson(dir, ['check', '--require-accepted'])).toMatchObject({
      verdict: 'green',
      code: 0,
      requests: 0,
    });
    expect((await jevregJson(dir, ['check', '--fresh'])).questions.action).toMatchObject({
      broken: [],
      fixed: [],
      wobbles: [],
    });
    write(dir, { 'triage.py': read(dir, 'triage.py').replace('PAGE_FROM = 0.6', 'PAGE_FROM = 0.99') });
    expect(await jevregJson(dir, ['check'])).toMatchObject({ verdict: 'red', requests: 0 });
  });

  test("is refused beside the user's own triage.py", async () => {
    const dir = folder({ 'triage.py': 'mine' });
    expect((await jevreg(dir, ['init', '--example', 'python'])).code).toBe(2);
    expect(readdirSync(dir)).toEqual(['triage.py']);
  });

  test('any other word after the flag is the folder, unless one is named already', async () => {
    const dir = folder();
    expect((await jevregJson(dir, ['init', '--example', 'tickets'])).written).toContain('questions.json');
    expect(readdirSync(dir)).toEqual(['tickets']);
    expect((await jevreg(dir, ['init', 'more', '--example', 'ruby'])).stderr).toContain('no example called "ruby"');
  });
});
