import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jevregJson, ROOT } from './support/cli.ts';
import { folder } from './support/folder.ts';

// The fixture is what users have committed. If this fails, the code needs a migration; the fixture never changes.

test('a suite with baselines in format 1 opens whole, with no service', async () => {
  const dir = folder();
  cpSync(join(ROOT, 'test/fixtures/format-1'), dir, { recursive: true });
  const report = await jevregJson(dir, ['check', '--offline', '--require-accepted', '--verbose']);
  expect(report).toMatchObject({
    code: 0,
    accepted: '0002-90d109',
    model: 'jev-1.13.0',
    skipped: [{ id: 'd' }],
    questions: {
      urgent: { n: 2, accuracy: 1 },
      route: { confusion: { billing: { billing: 1 }, 技术: { other: 1 }, other: { other: 1 } } },
      anger: { n: 2, accuracy: 1 },
    },
  });
  expect(report.cases[0].questions.anger.after.settled.answers).toBe(4);
  expect((await jevregJson(dir, ['history', '--class', '技术'])).since).toMatchObject({
    release: '0002-90d109',
    best: '0001-4be2b4',
    reason: 'Shorter wording',
    forced: true,
    edits: [{ part: 'criteria.技术', before: '故障', after: '报错' }],
  });
});
