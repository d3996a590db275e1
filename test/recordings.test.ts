import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { jevreg, jevregJson } from './support/cli.ts';
import { folder, read, readLines, write } from './support/folder.ts';
import { send, serve } from './support/server.ts';
import { describeShared, SHARED } from './support/shared.ts';

const recording = (set) => join(SHARED, 'recordings', set);

function closeTo(expected) {
  if (typeof expected === 'number') return expect.closeTo(expected, 5);
  if (Array.isArray(expected)) return expected.map(closeTo);
  return Object.fromEntries(Object.entries(expected).map(([key, value]) => [key, closeTo(value)]));
}

function expectFigures(report, expected) {
  expect(report.questions).toMatchObject(closeTo(expected));
  for (const [id, { confusion }] of Object.entries(expected)) expect(report.questions[id].confusion).toEqual(confusion);
}

/** Answers as the current run did; failing that, as whichever run had the question and the model asked for. */
async function replay(set, runs) {
  const ids = new Map(readLines(set, 'cases.jsonl').map(({ id, state }) => [JSON.stringify(state), id]));
  const recorded = Object.fromEntries(
    runs.map((run) => {
      const lines = readLines(set, `${run}/answers.jsonl`);
      const questions = JSON.parse(read(set, `${run}/questions.json`));
      return [run, { questions, model: lines[0].model, byId: new Map(lines.map((line) => [line.id, line])) }];
    }),
  );
  const tape = { run: runs[0] };
  const server = await serve(({ body }, response) => {
    const asked = Object.entries(body.questions);
    const source = [recorded[tape.run], ...Object.values(recorded)].find(
      ({ questions, model }) =>
        ['jev-latest', model].includes(body.model) &&
        asked.every(([id, question]) => JSON.stringify(questions[id]) === JSON.stringify(question)),
    );
    if (!source) return send(response, 400, { detail: { error_type: 'api_usage_error', message: 'Unknown model' } });
    const { model, answers } = source.byId.get(ids.get(JSON.stringify(body.state)));
    return { model, answers: Object.fromEntries(asked.map(([id]) => [id, answers[id]])) };
  });
  onTestFinished(server.close);
  return Object.assign(tape, { env: { TYPESAFE_BASE_URL: server.url } });
}

/** The reference sets near-ties aside by a rule of its own, so only the cases that moved by over 0.2 must agree. */
function expectGate(report, expected, set, runs) {
  expect(report.verdict).toBe(expected.verdict);
  const sides = runs.map(
    (run) => new Map(readLines(set, `${run}/answers.jsonl`).map(({ id, answers }) => [id, answers])),
  );
  for (const [question, lists] of Object.entries(expected.questions)) {
    const movedFar = (id) => {
      const [was, now] = sides
        .map((side) => side.get(id)[question])
        .map(({ noul, probabilities }) => probabilities ?? { noul });
      return Object.keys({ ...was, ...now }).some(
        (option) => Math.abs((was[option] ?? 0) - (now[option] ?? 0)) > 0.2 + 1e-9,
      );
    };
    for (const list of ['broken', 'fixed'])
      expect(report.questions[question][list].filter(movedFar).sort()).toEqual(lists[list].filter(movedFar).sort());
  }
  const music = report.losers.find(({ label }) => label === '音乐点播');
  if (runs[1] === 'jev-1.14') expect(music).toMatchObject({ broken: 3, fixed: 0 });
}

describeShared('real Jev answers', () => {
  describe.each(['support-triage', 'zh-voice-routing', 'helpsteer-reruns'])('%s', (name) => {
    const set = recording(name);
    const { runs, gates } = JSON.parse(readFileSync(join(set, 'expected.json'), 'utf8'));
    const filesOf = (run) => ({
      'cases.jsonl': read(set, 'cases.jsonl'),
      'questions.json': read(set, `${run}/questions.json`),
    });
    const answersOf = (run) => ['--answers', join(set, run, 'answers.jsonl')];

    test.each(Object.keys(runs))('the figures of %s, from a file and over HTTP', async (run) => {
      const report = await jevregJson(folder(filesOf(run)), ['check', ...answersOf(run)]);
      expect(report).toMatchObject({ verdict: 'no-baseline', code: 3, requests: 0 });
      expectFigures(report, runs[run]);
      const { env } = await replay(set, [run]);
      expectFigures(await jevregJson(folder(filesOf(run)), ['check'], { env }), runs[run]);
    });

    test.each(gates)('$baseline to $candidate is $verdict', async ({ baseline, candidate, settings, ...expected }) => {
      const dir = folder(filesOf(baseline));
      expect((await jevreg(dir, ['accept', ...answersOf(baseline)])).code).toBe(0);
      write(dir, { ...filesOf(candidate), 'jevreg.json': settings ?? {} });
      const report = await jevregJson(dir, ['check', ...answersOf(candidate)]);
      expect(report.code).toBe(expected.verdict === 'green' ? 0 : 1);
      expectGate(report, expected, set, [baseline, candidate]);
    });

    test.each(gates)(
      '$baseline to $candidate is $verdict over HTTP',
      async ({ baseline, candidate, settings, ...expected }) => {
        const tape = await replay(set, [baseline, candidate]);
        const dir = folder(filesOf(baseline));
        expect((await jevreg(dir, ['accept'], tape)).code).toBe(0);
        tape.run = candidate;
        write(dir, { ...filesOf(candidate), 'jevreg.json': settings ?? {} });
        const report = await jevregJson(dir, ['check'], tape);
        expectGate(report, expected, set, [baseline, candidate]);
        expectFigures(report, runs[candidate]);
      },
    );
  });

  test('the first screen tells that accuracy rose while critical tickets caught fell', async () => {
    const set = recording('support-triage');
    const dir = folder({
      'cases.jsonl': read(set, 'cases.jsonl'),
      'questions.json': read(set, 'v0.6.0/questions.json'),
    });
    await jevreg(dir, ['accept', '--answers', join(set, 'v0.6.0/answers.jsonl')]);
    write(dir, { 'questions.json': read(set, 'v0.7.0/questions.json') });
    const lines = (await jevreg(dir, ['check', '--answers', join(set, 'v0.7.0/answers.jsonl')])).stdout
      .trimEnd()
      .split('\n');
    const top = lines.slice(0, 8).join('\n');
    expect(top).toMatch(/^TRADEOFF/);
    expect(top).toMatch(/level 2 cases caught fell from 17 to 11 of 26.*\n.*level 2 is critical/);
    expect(top).toContain('Accuracy rose');
    expect(lines.length).toBeLessThanOrEqual(60);
  });
});
