import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { jevregJson } from './support/cli.ts';
import { breakRefunds, deskCases, deskQuestions, releasedDesk } from './support/desk.ts';
import { read, readLines } from './support/folder.ts';

const extra = (topic, route) => ({ id: topic, state: { topic, mood: 'calm' }, labels: { route } });

async function mergedBranches(onLeft, onRight = (_desk) => {}) {
  const desk = await releasedDesk();
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd: desk.dir, stdio: 'pipe' },
    );
  const commit = () => [git('add', '-A'), git('commit', '-m', 'release')];
  git('init', '-b', 'trunk');
  commit();
  const releases = [];
  for (const [branch, added] of [
    ['left', extra('jobs', 'other')],
    ['right', extra('press', 'other')],
  ]) {
    git('checkout', '-b', branch, 'trunk');
    Object.assign(desk, { cases: [...deskCases(), added], questions: deskQuestions() });
    if (branch === 'left') onLeft(desk);
    else onRight(desk);
    releases.push((await desk.accept('--force', '--reason', `from ${branch}`)).release);
    commit();
  }
  git('merge', 'left', '-m', 'merge');
  return { dir: desk.dir, releases };
}

test('two branches that each add cases and accept merge with no conflict and no loss', async () => {
  const { dir, releases } = await mergedBranches(() => {});
  expect(
    readLines(dir, 'cases.jsonl')
      .map(({ id }) => id)
      .slice(-2)
      .sort(),
  ).toEqual(['jobs', 'press']);
  const entries = read(dir, 'CHANGELOG.md')
    .split(/^(?=## )/m)
    .slice(1);
  expect(entries).toHaveLength(3);
  for (const [at, release] of releases.entries()) {
    const entry = entries.find((text) => text.startsWith(`## ${release}`));
    expect(entry).toContain(['Reason: from left', 'Reason: from right'][at]);
    expect(entry.match(/Figures:/g)).toHaveLength(3);
  }
  const report = await jevregJson(dir, ['check']);
  expect(report).toMatchObject({ verdict: 'green', requests: 0, accepted: null });
  expect(report.baselines.map(({ release }) => release).sort()).toEqual(releases.toSorted());
  const { release } = await jevregJson(dir, ['accept']);
  expect(await jevregJson(dir, ['check'])).toMatchObject({ baselines: [{ release }], accepted: release });
});

test('after a merge the worst verdict stands, and history blames the branch that did it', async () => {
  const { dir, releases } = await mergedBranches(breakRefunds, ({ questions }) => {
    questions.anger.instructions = 'How cross?';
  });
  expect(await jevregJson(dir, ['check'])).toMatchObject({
    verdict: 'red',
    baselines: [
      { release: releases[1], verdict: 'red' },
      { release: releases[0], verdict: 'green' },
    ],
  });
  await jevregJson(dir, ['accept', '--force', '--reason', 'merged']);
  expect((await jevregJson(dir, ['history', '--class', 'billing'])).since).toMatchObject({
    release: releases[0],
    reason: 'from left',
  });
});
