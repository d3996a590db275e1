import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { jevreg, start } from './support/cli.ts';
import { folder, read, write } from './support/folder.ts';
import { CASES, missing, wordedService } from './support/repository.ts';

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 20 });

function watch(dir, service, ...flags) {
  const { child, output, done } = start(dir, ['check', '--watch', ...flags], service);
  onTestFinished(() => child.kill() && done);
  const endings = () => output.stderr.match(/^.*(?=\. Watching for changes)/gm) ?? [];
  let seen = 0;
  /** The closing line of the next run. */
  const next = async () => (await until(() => endings()[seen])) && endings()[seen++];
  return { child, output, endings, next };
}

async function accepted(files = { 'questions.json': missing() }, service = undefined) {
  service ??= await wordedService();
  const dir = folder({ 'cases.jsonl': CASES, ...files });
  expect((await jevreg(dir, ['accept'], service)).code).toBe(0);
  return { dir, service };
}

function saveByRename(dir, name, content) {
  write(dir, { [`.${name}`]: content });
  renameSync(join(dir, `.${name}`), join(dir, name));
}

test.each(['jev-1.14.0', 'no-version'])('only the edited question is asked again, of %s', async (model) => {
  const service = Object.assign(await wordedService(), { model });
  const { dir } = await accepted(undefined, service);
  const { next } = watch(dir, service);
  expect(await next()).toMatch(/^GREEN/);
  service.requests.length = 0;
  saveByRename(dir, 'questions.json', missing('t0'));
  expect(await next()).toMatch(/^RED at .* after saving questions.json$/);
  expect(new Set(service.requests.flatMap(({ body }) => Object.keys(body.questions)))).toEqual(new Set(['route']));
});

test('a syntax error shows and the watch goes on, through renames, cases, settings and baselines', async () => {
  const { dir, service } = await accepted();
  const { next, output, endings } = watch(dir, service, '--markdown', 'r.md', '--junit', 'r.xml', '--html', 'r.html');
  await next();
  saveByRename(dir, 'questions.json', '{\n  "route": ]');
  expect(await next()).toMatch(/^Not judged/);
  expect(output.stderr).toContain('questions.json:2: ');
  expect(read(dir, 'r.md')).toContain('could not run');
  saveByRename(dir, 'questions.json', missing('t0'));
  expect(await next()).toMatch(/^RED/);
  write(dir, { 'jevreg.yaml': 'tolerance: 1' });
  expect(await next()).toMatch(/^REVIEW .* jevreg.yaml$/);
  await jevreg(dir, ['accept', '--reason', 'Fine'], service);
  expect(await next()).toMatch(/^GREEN .* baselines$/);
  expect(read(dir, 'r.md')).toContain('GREEN');
  write(dir, { 'cases.jsonl': CASES.slice(1) });
  expect(await next()).toMatch(/ after saving cases.jsonl$/);
  // Had the reports or the cache set off a run, it would be among these.
  expect(endings()).toHaveLength(6);
});

test('it follows what the questions import or read, wherever that is', async () => {
  const service = await wordedService();
  const questions = (from) => `import { readFileSync } from 'node:fs';
    import { ids } from '${from}';
    export const questions = ${JSON.stringify(missing())};
    questions.route.instructions = \`Miss \${ids} \${readFileSync(new URL('more.txt', import.meta.url))} only\`;`;
  const root = folder({
    'package.json': { type: 'module' },
    'evals/cases.jsonl': CASES,
    'evals/jevreg.ts': "export { questions } from '../src/triage.ts';",
    'src/triage.ts': questions('./plain.js'),
    'src/plain.js': "export { ids } from '../lib/deep.js';",
    'src/more.txt': 'none',
    'lib/deep.js': "export const ids = 'none';",
  });
  await jevreg(root, ['accept', 'evals'], service);
  const { next } = watch(root, service, 'evals');
  expect(await next()).toMatch(/^GREEN/);
  const saves = [
    ['lib/deep.js', "export const ids = 't0';", 'RED'],
    ['lib/deep.js', 'export const ids = ;', 'Not judged'],
    ['lib/deep.js', "export const ids = 'none';", 'GREEN'],
    ['src/more.txt', 't1', 'RED'],
    ['src/triage.ts', questions('./later/ids.ts'), 'Not judged'],
    ['src/later/ids.ts', "export const ids: string = 't2';", 'RED'],
  ];
  for (const [file, content, verdict] of saves) {
    write(root, { [file]: content });
    expect(await next()).toMatch(new RegExp(`^${verdict} at .*${file}`));
  }
});

test('it follows imported JSON and a questions file elsewhere, even one that is missing at first', async () => {
  const service = await wordedService();
  const root = folder({ 'evals/cases.jsonl': CASES, 'evals/jevreg.yaml': 'questionsFile: ../app/questions.json' });
  const { next } = watch(root, service, 'evals');
  expect(await next()).toMatch(/^Not judged/);
  const saves = [
    ['app/questions.json', missing(), 'NO-BASELINE'],
    ['app/questions.json', '{', 'Not judged'],
    ['evals/jevreg.yaml', 'questionsFile: ../app/triage.ts', 'Not judged'],
    ['app/triage.ts', 'export default {;', 'Not judged'],
    ['app/triage.ts', "export { default } from './questions';", 'Not judged'],
    ['app/questions.json', missing(), 'NO-BASELINE'],
  ];
  for (const [file, content, verdict] of saves) {
    write(root, { [file]: content });
    expect(await next()).toMatch(new RegExp(`^${verdict} at .*${file}`));
  }
});

test('a file that a module writes as it loads sets off no run', async () => {
  const questions = `import { appendFileSync } from 'node:fs';
    appendFileSync('loads.txt', '.');
    export default ${JSON.stringify(missing())};`;
  const { dir, service } = await accepted({ 'questions.ts': questions });
  const { next } = watch(dir, service);
  expect(await next()).toMatch(/^GREEN/);
  write(dir, { 'jevreg.yaml': 'tolerance: 0' });
  expect(await next()).toMatch(/ after saving jevreg.yaml$/);
  expect(read(dir, 'loads.txt')).toBe('...');
});

test('it speaks the language that the settings have at each run', async () => {
  const { dir, service } = await accepted();
  const { next, output } = watch(dir, service);
  await next();
  write(dir, { 'jevreg.yaml': 'language: zh' });
  await until(() => /GREEN（刚保存了 jevreg.yaml）/.test(output.stderr));
  write(dir, { 'cases.jsonl': '{' });
  await until(() => /cases.jsonl:1.*\p{Script=Han}.*未能评判/su.test(output.stderr));
});

test('it follows the --answers file, and waits for one that is not there', async () => {
  const answers = (noul) => [{ id: 'a', model: 'jev-1.14.0', answers: { spam: { type: 'noul', noul } } }];
  const cases = [{ id: 'a', state: 'Hello', labels: { spam: 0 } }];
  const dir = folder({ 'cases.jsonl': cases, 'questions.json': { spam: missing().spam }, 'out/a.jsonl': answers(0) });
  await jevreg(dir, ['accept', '--answers', 'out/a.jsonl']);
  const { next } = watch(dir, {}, '--answers', 'out/a.jsonl');
  expect(await next()).toMatch(/^GREEN/);
  rmSync(join(dir, 'out'), { recursive: true });
  expect(await next()).toMatch(/^Not judged/);
  write(dir, { 'out/a.jsonl': answers(1) });
  expect(await next()).toMatch(/^RED/);
});

test('an overtaken run is cancelled and prints nothing, and a stopped watch asks no more', async () => {
  const isHeld = ({ text }) => text.includes('held');
  const service = await wordedService(isHeld);
  const { dir } = await accepted(undefined, service);
  const { next, output, child } = watch(dir, service, '--json');
  await next();
  const before = { ...output };
  write(dir, { 'questions.json': missing('t0', 'held') });
  await until(() => service.waiting() > 0);
  write(dir, { 'questions.json': missing('t1') });
  expect(await next()).toMatch(/^RED/);
  expect(service.waiting()).toBe(0);
  expect(JSON.parse(output.stdout.slice(before.stdout.length)).questions.route.broken).toEqual(['t1']);
  expect(output.stderr.slice(before.stderr.length).trim().split('\n')).toHaveLength(1);

  write(dir, { 'questions.json': missing('held') });
  await until(() => service.waiting() > 0);
  child.kill('SIGKILL');
  await until(() => service.waiting() === 0);
});

test('--fresh is refused', async () => {
  expect((await jevreg(folder(), ['check', '--watch', '--fresh'])).code).toBe(2);
});
