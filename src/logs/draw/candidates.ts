import type { StoredCase } from '../../cases/case-file.ts';
import type { Discarded } from '../../cases/discarded.ts';
import type { Question } from '../../model/question.ts';
import { roughLikeness } from '../read/cursor.ts';
import { idHigh, idLow } from '../read/hashes.ts';
import type { Logs } from '../read/logs.ts';
import * as R from '../read/row.ts';
import { Pool } from './pool.ts';
import { type Kind, Reconciliation } from './reconcile.ts';

/** What is not to be drawn again. */
export interface Known {
  /** The set and the inbox. */
  cases: readonly StoredCase[];
  discarded: readonly Discarded[];
}

/** Calls to draw from, each list in the seeded order. */
export interface Candidates {
  traffic: R.Row[];
  /** Per question, per kind of disagreement. */
  disagreements: R.Row[][][];
  errors: R.Row[];
  /** Per question. */
  nearTies: R.Row[][];
  /** Per question, per option. */
  classes: R.Row[][][];
}

export interface Survey {
  reconciliation: Reconciliation;
  candidates: Candidates;
  /** Ids with an `actual` or an `error` but no call. */
  unmatched: number;
  /** Calls that are, or are like, a known case. */
  known: number;
}

/** A pool holds more than can be wanted of it, since some of its calls are drawn for other reasons or prove alike. */
const SPARE = 40;
const LAST = 2 ** 32;

function knownTest({ cases, discarded }: Known): (row: R.Row) => boolean {
  const ids = new Map([...cases, ...discarded].map(({ id }) => [idHigh(id), idLow(id)]));
  if (ids.size === 0) return () => false;
  const likenesses = new Set(cases.map(({ state }) => roughLikeness(state)));
  return (row) => likenesses.has(row[R.LIKENESS]) || ids.get(row[R.ID_HIGH]!) === row[R.ID_LOW];
}

const kindKey = (actual: number, decision: number): number => actual * 256 + decision;

/** Per question, a pool for each kind that can get a place, which is not every kind where there are many options. */
function kindPools(kinds: readonly Kind[][], size: number): Map<number, Pool>[] {
  const share = Math.ceil(size / Math.max(1, kinds.filter(({ length }) => length >= size).length));
  // The commonest kinds take the places that the rare ones cannot fill.
  const pool = (at: number): Pool => new Pool(Math.ceil((2 * share) / (at + 1)) + 8);
  return kinds.map(
    (own) => new Map(own.slice(0, share).map((kind, at) => [kindKey(kind.actual, kind.decision), pool(at)])),
  );
}

/** Goes through the calls twice: to count them, and then to keep those that may be drawn. */
export function survey(logs: Logs, questions: readonly Question[], before: Known, size: number): Survey {
  const isKnown = knownTest(before);
  const reconciliation = new Reconciliation(questions);
  const failures = new Pool(size + SPARE);
  const unmatched = logs.eachCall((row) => {
    reconciliation.add(row);
    if (row[R.FLAGS]! & R.RETRYABLE) failures.offer(row, row[R.RANK]!);
  });

  const kinds = kindPools(
    questions.map((_, position) => reconciliation.disagreements(position, size)),
    size,
  );
  const traffic = new Pool(4 * size + SPARE);
  const errors = new Pool(2 * size + SPARE);
  const pools = questions.map(({ options }, position) => ({
    kinds: kinds[position]!,
    nearTies: new Pool(size + SPARE),
    classes: options.map(() => new Pool(8)),
  }));
  let known = 0;
  logs.eachCall((row) => {
    const flags = row[R.FLAGS]!;
    const rank = row[R.RANK]!;
    // Then the call was tried again with success.
    if (reconciliation.failedAttempts > 0 && flags & R.HAS_ANSWERS) failures.remove(row[R.LIKENESS]!);
    if (isKnown(row)) {
      if (!(flags & R.RETRYABLE)) known++;
      return;
    }
    if (flags & R.RETRYABLE) return traffic.offer(row, LAST + rank);
    traffic.offer(row, rank);
    if (flags & R.HAS_ERROR) errors.offer(row, rank);
    for (let position = 0; position < pools.length; position++) {
      const pool = pools[position]!;
      const actual = R.actualIn(row, position);
      const decision = R.decisionIn(row, position);
      if (actual >= 0 && decision >= 0 && actual !== decision)
        pool.kinds.get(kindKey(actual, decision))?.offer(row, rank);
      if (R.isNearTieIn(row, position)) pool.nearTies.offer(row, rank);
      // A class that `actual` names is surer than one that only Jev saw.
      if (actual >= 0) pool.classes[actual]!.offer(row, rank);
      else if (decision >= 0) pool.classes[decision]!.offer(row, LAST + rank);
    }
  });

  const candidates = {
    traffic: traffic.rows(),
    disagreements: pools.map((pool) => Array.from(pool.kinds.values(), (each) => each.rows())),
    errors: [...errors.rows(), ...failures.rows()],
    nearTies: pools.map((pool) => pool.nearTies.rows()),
    classes: pools.map((pool) => pool.classes.map((each) => each.rows())),
  };
  return { reconciliation, candidates, unmatched, known };
}
