import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accept, check, loadSuite } from '../dist/index.js';
import { folder } from './support/folder.ts';
import { wireAnswer } from './support/server.ts';

// Plays a team that accepts whatever the gate lets through, and keeps its own account of what each class has lost.

const CLASSES = ['a', 'b'];
const IDS = CLASSES.flatMap((name) => Array.from({ length: 8 }, (_, n) => `${name}${n}`));

/** The wording lists the cases that the model gets wrong. The first letter of a case's id is its true class. */
const ask = ({ model, state, questions: { route } }) => {
  const pick = route.instructions.split(' ').includes(state) ? 'other' : state[0];
  return { model, answers: { route: wireAnswer(route, { [pick]: 1 }) } };
};

function suiteOf({ dir, wrong, cases }, tolerance) {
  return loadSuite(dir, {
    questions: {
      route: {
        type: 'choice',
        instructions: `Miss ${[...wrong].sort().join(' ')}`,
        criteria: { a: null, b: null, other: null },
      },
    },
    settings: { model: 'jev-1.13.0', reuse: 'questions', tolerance },
    cases: IDS.filter((id) => cases[id] !== 'removed').map((id) => ({
      id,
      state: id,
      labels: { route: cases[id] === 'relabelled' ? 'other' : id[0] },
      skip: cases[id] === 'skipped' ? 'later' : undefined,
    })),
  });
}

const some = fc.subarray(IDS, { minLength: 1, maxLength: 3 });
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('break'), ids: some }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('fix'), ids: some }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('skipped', 'removed', 'relabelled'), ids: some }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('asked'), ids: fc.constant(IDS) }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom('branch', 'switch', 'merge'), ids: fc.constant([]) }) },
);
const plays = fc.array(fc.tuple(step, fc.constantFrom('drop', 'drop', 'force')), {
  minLength: 4,
  maxLength: 14,
  size: 'max',
});

const isAsked = ({ cases }, id) => cases[id] === 'asked';
const copyOf = (line) => ({ ...structuredClone(line), dir: line.dir });

function merged(ours, theirs, fork) {
  cpSync(join(theirs.dir, 'baselines'), join(ours.dir, 'baselines'), { recursive: true });
  const pick = (read) => (read(ours) === read(fork) ? read(theirs) : read(ours));
  return {
    dir: ours.dir,
    wrong: new Set(IDS.filter((id) => pick(({ wrong }) => wrong.has(id)))),
    cases: Object.fromEntries(IDS.map((id) => [id, pick(({ cases }) => cases[id])])),
    // A loss that either branch put on record is on record.
    owed: new Set([...ours.owed].filter((id) => theirs.owed.has(id))),
  };
}

function changed(line, { kind, ids }) {
  const next = copyOf(line);
  for (const id of ids) {
    if (kind === 'break') next.wrong.add(id);
    else if (kind === 'fix') next.wrong.delete(id);
    else next.cases[id] = kind;
  }
  return next;
}

/** Cases of a class that were right at its last loss on record and are wrong now, less those that went the other way. */
function netLoss(line, name) {
  const own = IDS.filter((id) => id[0] === name);
  const lost = own.filter((id) => isAsked(line, id) && line.owed.has(id) && line.wrong.has(id));
  return lost.length - own.filter((id) => !line.owed.has(id) && !line.wrong.has(id)).length;
}

test('no loss beyond tolerance ends green without being on record, and an accepted suite is green', async () => {
  const seen = { drift: 0, forgiven: 0, merges: 0 };
  const play = async (tolerance, steps) => {
    const cases = Object.fromEntries(IDS.map((id) => [id, 'asked']));
    let line = { dir: folder(), wrong: new Set(), cases, owed: new Set(IDS) };
    let [other, fork] = [];
    await accept(await suiteOf(line, tolerance), { ask });
    for (const [move, whenStopped] of steps) {
      if (move.kind === 'branch' && !other) {
        [fork, other] = [copyOf(line), { ...copyOf(line), dir: folder() }];
        cpSync(join(line.dir, 'baselines'), join(other.dir, 'baselines'), { recursive: true });
      }
      if (move.kind === 'switch' && other) [line, other] = [other, line];
      const isMerge = move.kind === 'merge' && other !== undefined;
      const next = isMerge ? merged(line, other, fork) : changed(line, move);
      if (isMerge) [other, seen.merges] = [undefined, seen.merges + 1];
      if (!IDS.some((id) => isAsked(next, id))) return;

      const suite = await suiteOf(next, tolerance);
      const { verdict, worse, totals } = await check(suite, { ask });
      seen.drift += worse.filter(({ kind }) => kind === 'drift').length;
      seen.forgiven += verdict === 'green' ? totals.forgiven : 0;
      const stopped = worse.filter(({ kind }) => kind === 'class' || kind === 'drift').map(({ label }) => label);
      for (const name of CLASSES)
        if (!stopped.includes(name)) expect(netLoss(next, name)).toBeLessThanOrEqual(tolerance);
      if (stopped.length > 0 && whenStopped === 'drop' && !isMerge) continue;

      expect((await accept(suite, { ask, force: true, reason: 'agreed' })).outcome).not.toBe('refused');
      expect((await check(suite, { ask })).verdict).toBe('green');
      for (const id of IDS.filter((each) => stopped.includes(each[0]))) {
        // A case that is not asked may have been wrong when it last was, so only one that is seen right is owed.
        if (isAsked(next, id) && !next.wrong.has(id)) next.owed.add(id);
        else next.owed.delete(id);
      }
      line = next;
    }
  };
  await fc.assert(fc.asyncProperty(fc.nat(2), plays, play), { seed: 7, numRuns: Number(process.env.RUNS ?? 100) });
  // Otherwise the plays would be too tame to show anything.
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(0);
});
