import { expect, test } from 'vitest';
import { seededRandom } from '../src/metrics/random.ts';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read } from './support/folder.ts';
import { wireAnswer } from './support/server.ts';

const QUESTIONS = {
  urgent: { type: 'noul', instructions: 'Is it urgent?' },
  route: { type: 'choice', criteria: { a: null, b: null } },
};
const ANSWERS = ['--answers', 'answers.jsonl'];

/** A calibrated model: each label is drawn with the probability that the answer states. */
function suite(files = {}, { size = 1500, seed = 1, change = (item) => item } = {}) {
  const random = seededRandom(seed);
  const rows = Array.from({ length: size }, (_, id) => {
    const [yes, a] = [random(), 0.5 + random() / 2].map((p) => Math.round(p * 100) / 100);
    const labels = { urgent: Number(random() < yes), route: random() < a ? 'a' : 'b' };
    const answers = { urgent: wireAnswer(QUESTIONS.urgent, yes), route: wireAnswer(QUESTIONS.route, { a, b: 1 - a }) };
    return [change({ id, state: `case ${id}`, labels, source: 'shadow' }), { id, model: 'jev-1.13.0', answers }];
  });
  return folder({
    'questions.json': QUESTIONS,
    'cases.jsonl': rows.map(([item]) => item),
    'answers.jsonl': rows.map(([, line]) => line),
    ...files,
  });
}
const COSTLY = { 'jevreg.json': { questions: { urgent: { costs: { 1: 4 } }, route: { escalationCost: 0.25 } } } };

test('it finds the thresholds that theory gives, and quotes a cross-validated saving', async () => {
  const { questions } = await jevregJson(suite(COSTLY), ['tune', ...ANSWERS]);
  // Yes pays from 1 / (1 + 4); a person pays where the top probability is under 0.75, which is a confidence of 0.5.
  expect(Math.abs(questions.urgent.recommended - 0.2)).toBeLessThan(0.08);
  expect(Math.abs(questions.route.recommended - 0.5)).toBeLessThan(0.15);
  expect(questions.route.best.escalated).toBeCloseTo(questions.route.recommended, 1);
  for (const { saving, current, best, curve, fittedOn } of Object.values(questions)) {
    expect(saving).toBeGreaterThan(0);
    expect(saving).toBeLessThanOrEqual(current.cost - best.cost + 1e-9);
    expect(Math.min(...curve.map(({ cost }) => cost))).toBeCloseTo(best.cost, 9);
    expect(fittedOn).toBe('shadow');
  }
});

test('a case counts for its weight', async () => {
  const heavyYes = (item) => ({ ...item, weight: item.labels.urgent ? 4 : 1 });
  const { urgent } = (await jevregJson(suite({}, { change: heavyYes }), ['tune', ...ANSWERS])).questions;
  // Weighing each yes four times is the same as a cost of 4 for missing one.
  expect(Math.abs(urgent.recommended - 0.2)).toBeLessThan(0.08);
  expect(urgent.saving).toBeGreaterThan(0);
});

test('it recommends no change where the fitted saving is luck', async () => {
  const runs = await Promise.all(
    [1, 2, 3, 4].map((seed) => jevregJson(suite({}, { size: 100, seed }), ['tune', ...ANSWERS])),
  );
  expect(runs.map(({ questions }) => questions.urgent.recommended)).toEqual([null, null, null, null]);
  expect(runs.some(({ questions: { urgent } }) => urgent.best.cost < urgent.current.cost)).toBe(true);
  expect(runs[0].untuned).toMatchObject([{ question: 'route', cause: expect.stringContaining('escalationCost') }]);
});

test('it fits on shadow cases alone where there are enough', async () => {
  const allYesAfter = (shadow) => (item) =>
    item.id < shadow ? item : { ...item, source: 'disagreement', labels: { urgent: 1 } };
  const tuned = async (shadow) =>
    (await jevregJson(suite({}, { size: 900, change: allYesAfter(shadow) }), ['tune', ...ANSWERS])).questions.urgent;
  expect(await tuned(300)).toMatchObject({ fittedOn: 'shadow', n: 300, recommended: null });
  expect(await tuned(20)).toMatchObject({ fittedOn: 'all', n: 900, recommended: expect.any(Number) });
});

test.each([
  [
    'jevreg.yaml',
    '# ours\r\nquestions:\r\n  urgent:   # why\r\n    threshold:   0.5   # was\r\n    costs: {1: 4}\r\n',
    (value) =>
      `# ours\r\nquestions:\r\n  urgent:   # why\r\n    threshold:   ${value}   # was\r\n    costs: {1: 4}\r\n`,
  ],
  [
    'jevreg.yaml',
    '# ours\nquestions:\n  urgent:\n    costs: { 1: 4 } # dear\n',
    (value) => `# ours\nquestions:\n  urgent:\n    costs: { 1: 4 } # dear\n    threshold: ${value}\n`,
  ],
  [
    'jevreg.json',
    '{\n  // ours\n  "questions": { "urgent": { "threshold": 0.5, "costs": { "1": 4 } } }\n}\n',
    (value) => `{\n  // ours\n  "questions": { "urgent": { "threshold": ${value}, "costs": { "1": 4 } } }\n}\n`,
  ],
])('--write changes %s and keeps its comments', async (name, before, after) => {
  const dir = suite({ [name]: before });
  const { questions, written } = await jevregJson(dir, ['tune', '--write', ...ANSWERS]);
  expect([written, read(dir, name)]).toEqual([name, after(questions.urgent.recommended)]);
  expect((await jevregJson(dir, ['tune', ...ANSWERS])).questions.urgent.recommended).toBeNull();
});

test.each([[{}], [{ 'jevreg.yaml': '# only a comment\n' }], [{ 'jevreg.yaml': 'questions:\n  # route: later\n' }]])(
  '--write starts the settings where there are none: %j',
  async (files) => {
    const dir = suite(files);
    const { questions } = await jevregJson(dir, ['tune', '--write', '--escalation-cost', '0.25', ...ANSWERS]);
    expect((await jevregJson(dir, ['check', ...ANSWERS])).questions.route.rules).toMatchObject({
      minConfidence: questions.route.recommended,
      escalationCost: 0.25,
    });
    expect(read(dir, 'jevreg.yaml')).toContain(/#.*/.exec(files['jevreg.yaml'] ?? '')?.[0] ?? 'route');
  },
);

test('--write leaves settings in code alone, and says what to set', async () => {
  const source = 'export default { questions: { urgent: { costs: { 1: 4 } } } };\n';
  const dir = suite({ 'jevreg.ts': source });
  expect(await jevreg(dir, ['tune', '--write', ...ANSWERS])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Set urgent's threshold to 0\.\d+ there/),
  });
  expect(read(dir, 'jevreg.ts')).toBe(source);
  const { stdout } = await jevreg(dir, ['tune', ...ANSWERS]);
  expect(stdout).toContain('after setting it in jevreg.ts');
  expect(stdout).not.toContain('--write');
});

test.for(['007', '1.10', 'True'])('--write keeps a YAML key %s as it was typed', async (name) => {
  const questions = { ...QUESTIONS, [name]: QUESTIONS.urgent };
  const yaml = `questions:\n  ${name}:\n    threshold: 0.7\n  urgent:\n    costs: { 1: 4 }\n`;
  const dir = suite({ 'questions.json': questions, 'jevreg.yaml': yaml });
  await jevreg(dir, ['tune', '--write', ...ANSWERS]);
  expect(read(dir, 'jevreg.yaml').replace(/ {4}threshold: 0\.\d+\n$/, '')).toBe(yaml);
});

test.for(['007', '1.10', 'true'])('--write finds the settings of a question named %s', async (name) => {
  const made = suite({ 'jevreg.yaml': `questions:\n  ${name}:\n    costs: { 1: 4 }\n` });
  const files = ['questions.json', 'cases.jsonl', 'answers.jsonl', 'jevreg.yaml'];
  const dir = folder(
    Object.fromEntries(files.map((file) => [file, read(made, file).replaceAll('"urgent"', `"${name}"`)])),
  );
  await jevreg(dir, ['tune', '--write', ...ANSWERS]);
  expect(read(dir, 'jevreg.yaml').replace(/ {4}threshold: 0\.\d+\n$/, '')).toBe(read(made, 'jevreg.yaml'));
});

test.for([
  'questions:\n  <<: { urgent: { costs: { 1: 4 } } }\n',
  '<<: { questions: { urgent: { costs: { 1: 4 } } } }\n',
])('--write does not hide settings that come through a merge key: %j', async (yaml) => {
  const dir = suite({ 'jevreg.yaml': yaml });
  expect((await jevreg(dir, ['tune', '--write', ...ANSWERS])).stderr).toContain('by hand');
  expect(read(dir, 'jevreg.yaml')).toBe(yaml);
});
