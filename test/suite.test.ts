import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { InputError, loadSuite } from '../dist/index.js';
import { jevreg, jevregJson, ROOT } from './support/cli.ts';
import { deskQuestions, openDesk } from './support/desk.ts';
import { folder, read, write } from './support/folder.ts';
import { withLibrary } from './support/library.ts';

const LINE =
  '{"id":"17","state":{"b":"发票","2":12345678901234567890},"labels":{"route":"billing","urgent":1,"anger":2}}';
const suiteOf = (files) => folder({ 'questions.json': deskQuestions(), 'cases.jsonl': `${LINE}\n`, ...files });
const problemsOf = (files) =>
  loadSuite(suiteOf(files)).then(
    () => 'no problem',
    (error) => (error instanceof InputError ? error.message : error),
  );
const meaning = async (files) => {
  const { cases, questions } = await loadSuite(suiteOf(files));
  return { questions, cases: cases.map(({ line: _, ...item }) => item) };
};

describe('files as people save them', () => {
  test.each([
    ['a BOM, CRLF and blank lines', `\ufeff\r\n${LINE}\r\n  \r\n`],
    ['UTF-16 with a BOM', Buffer.from(`\ufeff${LINE}\r\n`, 'utf16le')],
    ['a numeric id', LINE.replace('"17"', '17')],
    [
      'labels typed loosely',
      LINE.replace('"billing"', '"Billing "')
        .replace('"urgent":1', '"urgent":"是"')
        .replace('"anger":2', '"anger":"２"'),
    ],
    ['labels as text and booleans', LINE.replace('"urgent":1', '"urgent":true').replace('"anger":2', '"anger":"2.0"')],
    ["Python's spacing and escapes", LINE.replaceAll('":', '": ').replace('发票', '\\u53d1\\u7968')],
    ['fields of our own', LINE.replace('{"id"', '{"owner":{"state":1},"id"')],
  ])('cases with %s read as the clean file does', async (_, text) => {
    expect(await meaning({ 'cases.jsonl': text })).toEqual(await meaning({}));
  });

  test('a state keeps its key order and its digits', async () => {
    expect((await meaning({})).cases[0].state).toBe('{"b":"发票","2":12345678901234567890}');
  });

  const ORDERED = '{"type":"choice","instructions":"Which?","criteria":{"b":"two","10":null,"007":"bond"}}';
  test.each([
    ['questions.json', `\ufeff{\r\n // ours\r\n "q": ${ORDERED},\r\n}`],
    ['questions.yaml', 'q:\n  type: choice\n  instructions: Which?\n  criteria:\n    b: two\n    10:\n    007: bond\n'],
  ])('%s keeps the order and spelling of options', async (name, text) => {
    const { questions } = await loadSuite(folder({ [name]: text }));
    expect(questions).toMatchObject([{ text: ORDERED, options: ['b', '10', '007'] }]);
  });
});

describe('questions from production code', () => {
  const sdk = JSON.stringify(`${ROOT}node_modules/@typesafe-ai/sdk/dist/index.mjs`);
  const production = `import { choice, noul, score } from ${sdk};
console.log('connected');
setInterval(() => {}, 1000);
export const URGENT: number = 0.35;
export const triage = { route: choice('Which?', { billing: 'invoice', other: null }), urgent: noul('Urgent?'), anger: score('Angry?', ['a', 'b', 'c']), photo: { type: 'box' } };
`;
  test.each([
    [
      'questionsFile',
      {
        'evals/jevreg.yaml':
          'model: offline\nquestionsFile: ../src/triage.ts#triage\nquestions: { urgent: { threshold: 0.35 } }',
      },
    ],
    [
      'jevreg.ts',
      {
        'evals/jevreg.ts':
          "import { URGENT } from '../src/triage.js';\nexport { triage as questions } from '../src/triage.js';\nexport default { model: 'offline', questions: { urgent: { threshold: URGENT } } };",
      },
    ],
  ])('come in through %s, and its logging stays off stdout', async (_, files) => {
    const dir = folder({
      'src/triage.ts': production,
      'evals/cases.jsonl': LINE.replace('"anger":2', '"anger":2,"photo":[1]'),
      ...files,
    });
    const report = await jevregJson(dir, ['check', 'evals']);
    expect(report).toMatchObject({
      questionIds: ['route', 'urgent', 'anger'],
      questions: { urgent: { n: 1, rules: { threshold: 0.35 } } },
    });
    expect(report.notices.join()).toMatch(/not Jev.*box questions: photo/);
  });

  test.each([
    ['questions.js', "export default { q: { type: 'noul', instructions: 'Yes?' } };"],
    ['questions.js', "module.exports = { q: { type: 'noul', instructions: 'Yes?' } };"],
    ['questions.cjs', "exports.questions = { q: { type: 'noul', instructions: 'Yes?' } };"],
    ['questions.mts', "export const questions = { q: { type: 'noul', instructions: await 'Yes?' } } as const;"],
  ])('%s: %s', async (name, source) => {
    const dir = folder({ [name]: source, 'cases.jsonl': [{ id: 1, state: 'x', labels: { q: 1 } }] });
    expect((await jevregJson(dir, ['check', '--model', 'offline'])).questionIds).toEqual(['q']);
  });

  test.each([
    ["import './missing.ts';\nexport default {};", /questions\.ts.*failed to load.*missing/],
    ['export default {\n  q: ,\n};', /questions\.ts:2: The module failed to load/],
    ['export const question = {};', /no export named "questions".*Did you mean "question"/],
    ['process.exit(0);', /ended the process/],
  ])('a module that does not give questions is never green: %s', async (source, message) => {
    const { code, stderr } = await jevreg(folder({ 'questions.ts': source }), ['check']);
    expect(stderr).toMatch(message);
    expect(code).toBe(2);
  });
});

test('every problem is reported at once, with its file, line and fix, before any request', async () => {
  const desk = await openDesk();
  desk.save();
  write(desk.dir, {
    'jevreg.json': `{\n"baseUrl": "${desk.server.url}",\n"tolerence": 1\n}`,
    'cases.jsonl': [
      LINE,
      LINE,
      '{"id": 3, "state": "x"',
      LINE.replace('17', '4').replace('route', 'rout'),
      LINE.replace('17', '5').replace('billing', 'biling'),
    ].join('\n'),
  });
  const { code, stdout, stderr } = await jevreg(desk.dir, ['check', '--json']);
  expect([code, stdout, desk.server.requests]).toEqual([2, '', []]);
  expect(stderr.trim().split('\n')).toEqual([
    'jevreg.json:3: "tolerence" is not a setting. Did you mean "tolerance"?',
    expect.stringMatching(/^cases.jsonl:2: The id "17" is already used on line 1/),
    expect.stringMatching(/^cases.jsonl:3: This is not valid JSON/),
    'cases.jsonl:4: The label "rout" names no question. Did you mean "route"?',
    'cases.jsonl:5: "biling" is not a label of "route". Did you mean "billing"? If the option was renamed, use jevreg relabel --rename QUESTION:OLD=NEW.',
  ]);
});

test.each(
  [
    [LINE.replace('"anger":2', '"anger":3'), /look counted from 1/],
    [LINE.replace('"urgent":1', '"urgent":0.5'), /:1: "0.5" is not a label of "urgent"/],
    [LINE.replace('"billing"', '""'), /:1: "" is not a label/],
    [LINE.replace('"billing"', '"__proto__"'), /"__proto__" is not a label/],
    [LINE.replace('"route"', '"constructor"'), /"constructor" names no question/],
    [LINE.replace('"urgent":1', '"urgent":1,"urgent":0'), /"urgent" appears twice/],
    [LINE.replace('"labels"', '"label"'), /Did you mean "labels"/],
    [LINE.replace('{"id"', '{"Pinned":true,"id"'), /Did you mean "pinned"/],
    [LINE.replace('{"id"', '{"skip":true,"id"'), /"skip" needs a reason/],
    [LINE.replace('{"id"', '{"source":"shadows","id"'), /Did you mean "shadow"/],
    [
      LINE.replace('{"id"', '{"source":{"toString":1},"pinned":{"toString":1},"id"'),
      /is not a source[\s\S]*true or false/,
    ],
    ['{"id":1,"state":null,"labels":{}}', /refuses a state of null/],
    [`<<<<<<< HEAD\n${LINE}`, /:1: This is a merge-conflict marker/],
    [`[\n${LINE}\n]`, /:1: .*no list around them/],
    [Buffer.from([0x7b, 0xb7, 0xa2, 0x7d]), /not valid UTF-8/],
    [`{"id":1,"labels":{},"state":${'['.repeat(64)}${']'.repeat(64)}}`, /limit of 64 levels/],
    [`{"id":1,"labels":{},"state":"${'x'.repeat(32 * 1024 * 1024)}"}`, /limit of 32 MiB/],
    ['{}\n'.repeat(1_000_001), /limit of 1,000,000 cases/],
  ].map(([text, message]) => [message, text]),
)('cases are refused with %s', async (message, text) => {
  expect(await problemsOf({ 'cases.jsonl': text })).toMatch(message);
});

test.each(
  [
    ['apiKey: sk-secret', /jevreg.yaml:1: "apiKey" is not a setting. The key is never a setting/],
    ['concurrency: many', /concurrency is "many". It must be a whole number/],
    ['threshold: 0.4', /belongs under questions/],
    [
      'questions:\n  urgent:\n    threshold: 35',
      /:3: questions.urgent.threshold is 35. It must be a number from 0 to 1/,
    ],
    ['questions:\n  route:\n    threshold: 0.4', /:3: threshold does not apply/],
    ['questions:\n  route:\n    minConfidence: 0.4', /needs an escalationCost/],
    ['questions:\n  route:\n    costs:\n      billing:\n        sale: 2', /:5: "sale" is not a label.*"sales"/],
    ['questions:\n  rout: {}', /:2: "rout" names no question/],
    ['questions:\n\troute: {}', /:2: This is not valid YAML/],
    [
      `a: &a [${'x,'.repeat(20)}]\n${[...'bcdefgh'].map((name, at) => `${name}: &${name} [${`*${'abcdefg'[at]},`.repeat(20)}]`).join('\n')}`,
      /over the limit/,
    ],
  ].map(([text, message]) => [message, text]),
)('settings are refused with %s', async (message, text) => {
  expect(await problemsOf({ 'jevreg.yaml': text })).toMatch(message);
});

test.each(
  [
    [{ type: 'chioce' }, /Did you mean "choice"/],
    [{ type: 'noul' }, /asks nothing/],
    [{ type: 'noul', instruction: 'Yes?' }, /Did you mean "instructions"/],
    [{ type: 'noul', criteria: { yes: 'a' } }, /no criterion "yes"/],
    [{ type: 'choice', criteria: ['a', 'b'] }, /needs options/],
    [
      { type: 'choice', criteria: Object.fromEntries(Array.from({ length: 256 }, (_, at) => [`o${at}`, null])) },
      /at most 255/,
    ],
    [
      { type: 'choice', criteria: { '': null, ['__proto__']: null } },
      /"" cannot be used[\s\S]*"__proto__" cannot be used/,
    ],
    [{ type: 'score', criteria: Array(11).fill('a') }, /2 to 10 levels/],
    [{ type: 'score', criteria: ['a', null] }, /questions.json:6: Level 1 is null/],
  ].map(([question, message]) => [message, question]),
)('questions are refused with %s', async (message, q) => {
  expect(await problemsOf({ 'questions.json': { q }, 'cases.jsonl': '' })).toMatch(message);
});

test('two modules that load at once leave the console and the exit code alone', async () => {
  const slow = (ms) =>
    `await new Promise((done) => setTimeout(done, ${ms}));\nconsole.log('loaded');\nexport default {};`;
  // The first to start is the first to end, so neither can simply put back what it found.
  const dirs = [0, 200].map((ms) => suiteOf({ 'jevreg.ts': slow(ms) }));
  const script = `await Promise.all(${JSON.stringify(dirs)}.map((dir) => jevreg.loadSuite(dir)));
console.log('mine', process.listenerCount('exit') - listeners);`;
  expect(await withLibrary(`const listeners = process.listenerCount('exit');\n${script}`)).toEqual({
    code: 0,
    stdout: 'mine 0\n',
    stderr: 'loaded\nloaded\n',
  });
});

test('a baseline that is edited after a check has verified it is still refused', async () => {
  const dir = suiteOf({ 'jevreg.yaml': 'model: offline' });
  await jevreg(dir, ['accept']);
  write(dir, { 'cases.jsonl': `${LINE}\n${LINE.replace('17', '18')}` });
  await jevreg(dir, ['accept', '--force', '--reason', 'more cases']);
  expect((await jevreg(dir, ['check'])).code).toBe(0);
  const [oldest] = readdirSync(`${dir}/baselines`).map((name) => `baselines/${name}`);
  write(dir, { [oldest]: read(dir, oldest).replace('"17"', '"71"') });
  expect(await jevreg(dir, ['check'])).toMatchObject({ code: 2, stderr: expect.stringContaining('is damaged') });
});

describe('in Chinese', () => {
  const ENGLISH_SENTENCE = /[a-z]+ [a-z]+ [a-z]+/i;
  test.each([
    ['cases.jsonl', '{"id": 3, "state": "x"', '这不是合法的 JSON'],
    ['cases.jsonl', LINE.replace('billing', 'biling'), '"biling" 不是问题 "route" 的标签。是不是想写 "billing"？'],
    ['jevreg.yaml', 'questions:\n\troute: {}', 'jevreg.yaml:2: 这不是合法的 YAML：不能用 Tab 缩进。'],
    ['jevreg.json', '{"rate": 1 "price": 1}', '这不是合法的 JSON：缺少逗号。'],
    ['jevreg.yaml', 'concurrency: 0', 'concurrency 的值是 0。它必须是 1 到 1024 之间的整数。'],
    ['jevreg.yaml', '$schema: 1', '它必须是一个 URL。'],
    ['jevreg.yaml', 'language: fr', '它只能是 en 或 zh。'],
    ['jevreg.yaml', `questionsFile: ${'q'.repeat(300)}.json`, '文件名太长（ENAMETOOLONG）。'],
    ['jevreg.ts', 'export default {\n  q: ,\n};', 'jevreg.ts:2: 模块加载失败：代码有语法错误。'],
    ['jevreg.ts', "import './missing.ts';", '找不到它导入的 "./missing.ts"。'],
    ['jevreg.ts', 'export default { rate: 1n };', '导出的内容无法转成 JSON'],
    ['jevreg.ts', 'process.exit(0);', '模块在加载时结束了进程。'],
    ['questions.json', '{"route": {"type": "score", "criteria": ["a"]}}', '这里有 1 个。'],
  ])('%s: %j is refused with no English', async (name, text, said) => {
    const { code, stderr } = await jevreg(suiteOf({ [name]: text }), ['check'], { env: { LANG: 'zh_CN.UTF-8' } });
    expect([code, stderr]).toEqual([2, expect.stringContaining(said)]);
    expect(stderr).not.toMatch(ENGLISH_SENTENCE);
  });

  test.each([
    [{ 'jevreg.yaml': 'language: zh\ntolerence: 1' }, '没有 "tolerence" 这个配置项。'],
    [{ 'jevreg.yaml': 'language: zh\nquestionsFile: q.ts', 'q.ts': 'process.exit(0);' }, '模块在加载时结束了进程。'],
  ])('the setting counts even when the suite does not load: %j', async (files, said) => {
    expect((await jevreg(suiteOf(files), ['check'])).stderr).toContain(said);
  });
});

test('two questions files, and a suite with no case to judge, are bad input', async () => {
  expect(await problemsOf({ 'questions.yaml': '' })).toMatch(/more than one questions file/);
  expect(await jevreg(suiteOf({ 'cases.jsonl': '{"id":1,"state":"x","labels":{}}' }), ['check'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no labelled case'),
  });
});

test('names that objects inherit, and numbers, are just names', async () => {
  const names = ['constructor', '10', 'toString', '2'];
  const questions = `{"valueOf":{"type":"choice","criteria":{${names.map((name, at) => `"${name}":"${['apple', 'pear', 'plum', 'lime'][at]}"`)}}}}`;
  const cases = ['apple', 'pear', 'plum', 'apple'].map((state, at) => ({
    id: names[at],
    state,
    labels: { valueOf: names[at] },
    tags: ['__proto__'],
  }));
  const dir = folder({
    'questions.json': questions,
    'cases.jsonl': cases,
    'jevreg.json': { model: 'offline', questions: { valueOf: { costs: { 2: { constructor: 7 } } } } },
  });
  await jevreg(dir, ['accept']);
  const { verdict, questions: read } = await jevregJson(dir, ['check']);
  expect([verdict, read.valueOf.cost]).toEqual(['green', 7]);
  expect(JSON.stringify(read.valueOf.confusion)).toBe(
    '{"2":{"constructor":1},"10":{"10":1},"constructor":{"constructor":1},"toString":{"toString":1}}',
  );
  expect((await jevreg(dir, ['check', '--verbose'])).stdout).not.toMatch(/function|undefined|NaN/);
});

describe('slips in a file', () => {
  test.each([
    ['cases.jsonl', `\`\`\`json\n${LINE}\n\`\`\``, /^\S+:1: This is a Markdown code fence/],
    ['cases.jsonl', `# Refunds\n${LINE}`, /:1: A JSONL file cannot have comments/],
    ['cases.jsonl', LINE.replace('"anger":2', '"anger": NaN'), /:1: JSON has no NaN/],
    ['cases.jsonl', JSON.stringify([JSON.parse(LINE)], null, 2), /^\S+:1: .*with no list around them\.$/],
    ['jevreg.json', '```json\n{}\n```', /:1: This is a Markdown code fence/],
    ['jevreg.json', '{\r\n"tolerance": Infinity\r\n}', /:2: JSON has no NaN or Infinity/],
    ['jevreg.json', '\n', /The file is empty/],
    ['jevreg.yaml', 'model:\u00a0offline\ntolerance: 1', /:1: This line has a no-break or full-width space/],
    ['jevreg.yaml', 'model: offline\ntolerance：1\nrate: 5', /:2: This line has a full-width colon/],
  ])('%s: %j is refused with its cause', async (name, text, message) => {
    expect(await problemsOf({ [name]: text })).toMatch(message);
  });

  test('a lone CR ends a line of YAML, so a comment does not swallow the settings', async () => {
    const { settings } = await loadSuite(suiteOf({ 'jevreg.yaml': '# Ours\rmodel: offline\rtolerance: 2\r' }));
    expect(settings).toMatchObject({ model: 'offline', tolerance: 2 });
  });

  test.each([
    ['.env', '# Ours\rTYPESAFE_DEFAULT_MODEL=offline\rOTHER=1\r'],
    ['.env', 'TYPESAFE_DEFAULT_MODEL=OFFLINE'],
    ['jevreg.yaml', 'model: Offline'],
    ['jevreg.json', '{"model": "ｏｆｆｌｉｎｅ"}'],
  ])('%s: %j keeps the cases on this machine', async (name, text) => {
    const report = await jevregJson(suiteOf({ [name]: text }), ['check']);
    expect(report).toMatchObject({ model: 'offline', verdict: 'no-baseline' });
  });
});
