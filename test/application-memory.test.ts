import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  application,
  byLastWord,
  caseLines,
  lookUp,
  PYTHON_CLIENT,
  type Row,
  SDK_CLIENT,
} from './support/applications.ts';
import { read, write } from './support/folder.ts';
import { commit, git } from './support/repository.ts';
import { wireReply } from './support/server.ts';

const PAGER = `${SDK_CLIENT}
export async function decide(text) {
  const { urgent, money } = await ask(text, { urgent: noul('Is there a fire?'), money: noul('Is it about money?') });
  return { action: urgent.noul > 0.5 && money.noul > 0.5 ? 'page' : 'queue' };
}`;
const ROWS: Row[] = [
  ['fire and money', { action: 'page' }],
  ['fire=0.55 and money', { action: 'page' }],
  ['fire alone', { action: 'queue' }],
  ['more fire and money', { action: 'page' }],
];
const TAGGER = `${PYTHON_CLIENT}
def decide(text):
    answers = ask(text, {tag: {"type": "noul", "instructions": "About " + tag} for tag in ["a", "b", "c"]})
    tags = [tag for tag in answers if answers[tag]["noul"] > 0.5]
    return {"tags": tags, "size": 1}
`;

async function accepted(file: string, source: string, settings: object, cases: Row[]) {
  const app = await application({
    files: { [file]: source },
    settings: { run: `../${file}#decide`, ...settings },
    cases,
  });
  expect(await app.json('accept')).toMatchObject({ outcome: 'archived' });
  return { ...app, setCases: (rows: Row[]) => write(app.dir, { 'evals/cases.jsonl': caseLines(rows) }) };
}

const pager = (rows = ROWS) => accepted('app.js', PAGER, { outputs: { action: { values: ['page', 'queue'] } } }, rows);

const changing = (change: (yes: number, id: string) => number) => (request) =>
  wireReply(request, (question, id) => change(Number(byLastWord(request.body.state, question)), id));

describe('a new label hides no loss', () => {
  test('a case that moves to a new value is broken if it goes elsewhere', async () => {
    const app = await pager();
    app.edit('evals/jevreg.json', '"queue"', '"queue", "call"');
    app.setCases(ROWS.with(3, ['more fire and money', { action: 'call' }]));
    app.edit('app.js', 'action: ', "action: text.includes('more') ? 'queue' : ");
    expect(await app.json('check')).toMatchObject({ verdict: 'red', questions: { action: { broken: ['c3'] } } });
  });

  test('a wrong case that is relabelled as the new code decides pays for nothing', async () => {
    const source = PAGER.replace('action: ', "action: text === 'odd' ? 'drop' : ");
    const outputs = { action: { values: ['page', 'queue', 'drop'] } };
    const app = await accepted('app.js', source, { outputs }, [...ROWS, ['odd', { action: 'queue' }]]);
    app.edit('app.js', "'drop' : urgent.noul > 0.5", "'page' : urgent.noul > 0.6");
    app.setCases([...ROWS, ['odd', { action: 'page' }]]);
    expect(await app.json('check')).toMatchObject({ verdict: 'red', questions: { action: { fixed: [] } } });
  });

  test('a masked output that gets its label is no fix', async () => {
    const source = PAGER.replace('return {', "return { to: text === 'odd' ? 'oncall@corp.io' : 'desk',");
    const rows = (odd: object): Row[] => [
      ['fire', { to: 'desk' }],
      ['odd', { action: 'queue', ...odd }],
    ];
    const app = await accepted('app.js', source, { outputs: { to: {}, action: {} } }, rows({}));
    app.setCases(rows({ to: 'oncall@corp.io' }));
    expect(await app.json('check')).toMatchObject({ verdict: 'green', questions: { to: { fixed: [] } } });
    app.edit('app.js', "'desk'", "'nobody'");
    expect((await app.json('check')).verdict).toBe('red');
  });
});

describe('answers that have changed', () => {
  test('what --fresh finds beside a rewording is not forgotten', async () => {
    const app = await pager();
    app.edit('app.js', 'Is it about money?', 'Say: is it about money?');
    app.service.handler = changing((yes, id) => (id === 'urgent' ? 0.1 : yes));
    expect((await app.json('check', '--fresh')).verdict).toBe('red');
    expect((await app.json('check')).verdict).toBe('red');
  });

  test('--against judges the answers of the latest release, not those of the target', async () => {
    const app = await application({
      files: { 'app.js': PAGER },
      settings: { run: '../app.js#decide', outputs: { action: { values: ['page', 'queue'] } } },
      cases: ROWS,
    });
    const { release } = await app.json('accept');
    app.service.handler = changing(() => 0.1);
    await app.json('accept', '--fresh', '--force', '--reason', 'the service changed');
    expect(await app.json('check', '--against', release)).toMatchObject({
      verdict: 'red',
      standing: { allowed: true },
    });
  });

  test("--against a git ref shows a branch's accepted edit to the code", async () => {
    const app = await pager();
    git(app.dir, 'init', '-b', 'main');
    commit(app.dir);
    git(app.dir, 'checkout', '-b', 'change');
    app.edit('app.js', 'urgent.noul > 0.5', 'urgent.noul > 0.95');
    expect(await app.json('check', '--against', 'main', '--allow-accepted')).toMatchObject({ code: 1, verdict: 'red' });
    await app.json('accept', '--force', '--reason', 'fewer pages');
    expect((await app.json('check')).verdict).toBe('green');
    expect(await app.json('check', '--against', 'main')).toMatchObject({ code: 1, verdict: 'red' });
  });

  test('a confidence that falls far is firm, though no probability moved', async () => {
    const source = `${PYTHON_CLIENT}
def decide(text):
    team = ask(text, {"team": {"type": "choice", "criteria": {"a": "fire", "b": "money"}}})["team"]
    return {"action": team["choice"] if team["confidence"] > 0.6 else "person"}
`;
    const app = await accepted('app.py', source, { outputs: { action: {} } }, [['fire', { action: 'a' }]]);
    const team = { type: 'choice', choice: 'a', probabilities: { a: 1, b: 0 }, confidence: 0.3 };
    app.service.handler = (request) => ({ ...lookUp(request), answers: { team } });
    expect((await app.json('check', '--fresh')).verdict).toBe('red');
  });

  test('a case that was skipped while the code broke it is stopped when it comes back', async () => {
    const app = await pager();
    app.setCases(ROWS.with(1, ['fire=0.55 and money', { action: 'page' }, { skip: 'later' }]));
    app.edit('app.js', 'urgent.noul > 0.5', 'urgent.noul > 0.6');
    expect(await app.json('accept', '--reason', 'later')).toMatchObject({ report: { verdict: 'review' } });
    app.setCases(ROWS);
    expect(await app.json('check')).toMatchObject({ verdict: 'red', worse: [{ kind: 'drift', label: 'page' }] });
  });

  test('history takes a wobble for what the gate took it, and the code for firm', async () => {
    const app = await pager();
    app.service.handler = changing((yes) => (yes === 0.55 ? 0.48 : yes));
    expect(await app.json('accept', '--fresh')).toMatchObject({ outcome: 'archived', report: { verdict: 'green' } });
    expect((await app.json('history', '--class', 'page')).since).toBeNull();
    app.edit('app.js', 'action: ', "action: text.includes('more') ? 'queue' : ");
    const { release, report } = await app.json('accept', '--force', '--reason', 'wanted');
    expect(report.rollbackTo).toBeNull();
    expect((await app.json('history', '--class', 'page')).since).toMatchObject({ release, loss: 1, cases: ['c3'] });
  });
});

describe("a set's members", () => {
  const outputs = { tags: { set: true }, size: {} };
  const rows: Row[] = [
    ['a b=0.6', { tags: ['a', 'b'], size: 1 }],
    ['b=0.7', { tags: ['b'], size: 1 }],
    ['a', { tags: ['a'], size: 1 }],
  ];

  test('drift like any class, whichever sets they are in', async () => {
    const app = await accepted('app.py', TAGGER, { outputs, tolerance: 1 }, rows);
    app.edit('app.py', '> 0.5', '> 0.65');
    const { release, report } = await app.json('accept');
    expect(report.verdict).toBe('green');
    expect((await app.json('history', '--class', 'b')).since).toMatchObject({ release, cases: ['c0'] });
    expect((await app.json('history', '--class', 'a')).since).toBeNull();
    app.edit('app.py', '> 0.65', '> 0.75');
    expect((await app.json('check')).worse).toMatchObject([{ kind: 'drift', label: 'b' }]);
    await app.json('accept', '--force', '--reason', 'wanted');
    app.edit('app.py', '"size": 1', '"size": 1, "note": 2');
    app.setCases([...rows, ['c', { tags: ['c'] }]]);
    expect((await app.json('check')).verdict).toBe('green');
  });

  test.each([
    ['lost', '> 0.5', '> 0.65', 'b'],
    ['added', '"tags": tags', '"tags": tags + ["c"] * ("0.6" in text)', '(any)'],
  ])('that were %s while a case had no label are seen when it comes back', async (_, from, to, label) => {
    const app = await accepted('app.py', TAGGER, { outputs }, rows);
    app.setCases(rows.with(0, ['a b=0.6', { size: 1 }]));
    app.edit('app.py', from, to);
    expect(await app.json('accept', '--reason', 'unsure')).toMatchObject({ outcome: 'archived' });
    app.setCases(rows);
    expect(await app.json('check')).toMatchObject({ verdict: 'red', worse: [{ kind: 'drift', label }] });
  });
});

test('parallel calls to two models are no edit, in whichever order they leave', async () => {
  const source = `${SDK_CLIENT}
const MODELS = ['jev-1.14.0', 'jev-1.13.0'];
export async function decide(state) {
  const replies = [];
  for (const model of MODELS) replies.push(await client.systemOne({ model, state, questions: { [model]: noul(model + ' fire') } }));
  return { action: replies.every(({ answers }) => Object.values(answers)[0].noul > 0.5) ? 'page' : 'queue' };
}`;
  const app = await accepted('app.js', source, { outputs: { action: {} } }, ROWS.slice(0, 1));
  app.edit('app.js', 'of MODELS', 'of MODELS.toReversed()');
  expect(await app.json('check')).toMatchObject({ verdict: 'green', edits: [], requests: 0 });
});

test("options, ids and wordings made from the application's data reach neither git nor a report", async () => {
  const source = `${SDK_CLIENT}
const STAFF = { desk: 'other', 'dana.ortiz@corp.io': 'fire', 'li.wenjie@corp.io': 'money' };
export async function decide(text) {
  const { owner } = await ask(text, {
    owner: choice('Who takes it?', STAFF),
    'dana.ortiz@corp.io': noul('Should we write to dana.ortiz@corp.io about the fire?'),
  });
  return { seat: Object.keys(STAFF).indexOf(owner.choice) };
}`;
  const app = await accepted('app.js', source, { outputs: { seat: {} } }, [
    ['fire', { seat: 1, owner: 'desk' }],
    ['money', { seat: 2 }],
    ['other', { seat: 0, owner: 'desk' }],
  ]);
  app.forgetCache();
  const unchanged = await app.json('check');
  expect(unchanged).toMatchObject({ verdict: 'green', requests: 0, edits: [], questions: { owner: { wobbles: [] } } });
  expect((await app.json('accept')).outcome).toBe('unchanged');
  app.edit('app.js', "'fire', 'li.wenjie@corp.io': 'money'", "'money', 'li.wenjie@corp.io': 'fire'");
  app.edit('app.js', 'Should we write', 'Do we write');
  const shown = [await app.json('why'), await app.json('noise', '--runs', '2'), await app.json('history')];
  await app.json('check', '--html', 'report.html');
  const swapped = await app.json('accept', '--force', '--reason', 'new rota');
  expect(swapped.report.verdict).toBe('red');
  const files = readdirSync(join(app.dir, 'evals/baselines')).map((name) => `baselines/${name}`);
  const kept = [...files, 'CHANGELOG.md'].map((name) => read(app.dir, `evals/${name}`));
  expect(
    [...kept, read(app.dir, 'report.html'), JSON.stringify([unchanged, swapped, shown])]
      .join()
      .match(/.{0,80}(ortiz|wenjie)/g),
  ).toBeNull();
});

test('a detail that the code adds to a state leaves no mark in the baseline, and another one is asked anew', async () => {
  const source = `${SDK_CLIENT}
const PEOPLE = ['fire@corp.io', 'li.wenjie@corp.io'];
export async function decide(text) {
  const asking = (from) => ask({ text, from }, { urgent: noul('Is there a fire?') });
  const [first, second] = [await asking(PEOPLE[0]), await asking(PEOPLE[1])];
  return { action: first.urgent.noul > second.urgent.noul ? 'page' : 'queue' };
}`;
  const digests = async (code: string) => {
    const app = await accepted('app.js', code, { outputs: { action: {} } }, [['hello', { action: 'page' }]]);
    const [name] = readdirSync(join(app.dir, 'evals/baselines'));
    return { app, calls: /"calls":.*/.exec(read(app.dir, `evals/baselines/${name}`))?.[0] };
  };
  const [{ app, calls }, other] = await Promise.all([digests(source), digests(source.replace('li.wenjie', 'dana'))]);
  expect(calls).toContain('digest');
  expect(other.calls).toBe(calls);
  expect(await app.json('check')).toMatchObject({ verdict: 'green', requests: 0, edits: [] });
  app.forgetCache();
  expect(await app.json('check')).toMatchObject({ verdict: 'green', requests: 2, edits: [] });
  app.edit('app.js', 'fire@', 'dana@');
  expect((await app.json('check')).verdict).toBe('red');
});

test('a state with a timestamp is green, and a new model is stopped only where it does harm', async () => {
  const source = PAGER.replace('ask(text,', 'ask({ text, at: new Date().toISOString() },');
  const app = await accepted('app.js', source, { outputs: { action: { values: ['page', 'queue'] } } }, ROWS);
  expect((await app.json('check')).verdict).toBe('green');
  app.edit('evals/jevreg.json', 'jev-1.14.0', 'jev-1.15.0');
  app.service.handler = changing((yes) => (yes === 0.55 ? 0.48 : yes));
  expect((await app.json('check')).verdict).toBe('green');
  app.service.handler = changing((yes) => (yes === 0.55 ? 0.2 : yes));
  expect(await app.json('check')).toMatchObject({ verdict: 'red', questions: { action: { broken: ['c1'] } } });
});

test("a merge that loses one branch's fix in code is stopped, though that branch's answers differ too", async () => {
  const app = await accepted(
    'app.js',
    PAGER.replace('action: ', "action: text.includes('more') ? 'queue' : "),
    { outputs: { action: { values: ['page', 'queue'] } } },
    ROWS,
  );
  git(app.dir, 'init', '-b', 'main');
  commit(app.dir);
  git(app.dir, 'checkout', '-b', 'fix');
  app.edit('app.js', "'more'", "'never'");
  app.service.handler = changing((yes) => yes - 0.01);
  expect(await app.json('accept', '--fresh')).toMatchObject({ outcome: 'archived' });
  commit(app.dir);
  git(app.dir, 'checkout', 'main');
  app.edit('app.js', 'Is there a fire', 'Is there any fire');
  expect(await app.json('accept')).toMatchObject({ outcome: 'archived' });
  commit(app.dir);
  git(app.dir, 'merge', 'fix', '--strategy-option=ours', '--no-edit');
  expect(read(app.dir, 'app.js')).toContain("'more'");
  expect(await app.json('check')).toMatchObject({ verdict: 'red', questions: { action: { broken: ['c3'] } } });
});
