import type { Source } from '../../model/case.ts';
import type { Option } from '../../model/question.ts';
import type { LoggedCall } from '../read/logs.ts';
import { classIn, type Row } from '../read/row.ts';
import type { Candidates } from './candidates.ts';

export const MIX: Record<Source, number> = { shadow: 0.6, disagreement: 0.25, hard: 0.1, constructed: 0.05 };

/** A class with fewer cases than this needs more. */
export const FEWEST = 5;

/** The places of each source. They add up to `size`. */
export function placesFor(size: number): Record<Source, number> {
  const [disagreement, hard, constructed] = [MIX.disagreement, MIX.hard, MIX.constructed].map((share) =>
    Math.round(size * share),
  ) as [number, number, number];
  return { shadow: size - disagreement - hard - constructed, disagreement, hard, constructed };
}

export type Reason = 'traffic' | 'rare' | 'disagreement' | 'error' | 'nearTie';

export interface Drawn {
  row: Row;
  call: LoggedCall;
  reason: Reason;
}

export interface Drawing {
  candidates: Candidates;
  size: number;
  /** Per question, per option: the cases that the set and the inbox have. Drawing adds to it. */
  cover: number[][];
  /** Gives a call unless it, or one like it, is in the set, the inbox or this draw. */
  claim(row: Row): LoggedCall | undefined;
}

/** One from each in turn, until all run out. */
function* inTurn<T>(lists: readonly Iterable<T>[]): Generator<T> {
  let going = lists.map((list) => list[Symbol.iterator]());
  while (going.length > 0) {
    const left: Iterator<T>[] = [];
    for (const iterator of going) {
      const { done, value } = iterator.next();
      if (done) continue;
      left.push(iterator);
      yield value;
    }
    going = left;
  }
}

export function draw({ candidates, size, cover, claim }: Drawing): Drawn[] {
  const places = placesFor(size);
  const wanted = size - places.constructed;
  const drawn: Drawn[] = [];
  const classesOf = (row: Row): [number, Option][] =>
    cover
      .map((_, position): [number, Option] => [position, classIn(row, position)])
      .filter(([, option]) => option >= 0);

  function* claimed(rows: readonly Row[], reason: Reason): Generator<Drawn> {
    for (const row of rows) {
      const call = claim(row);
      if (call) yield { row, call, reason };
    }
  }

  function take(most: number, from: Iterator<Drawn>): number {
    for (let taken = 0; taken < most; taken++) {
      const { done, value } = from.next();
      if (done) return taken;
      drawn.push(value);
      for (const [position, option] of classesOf(value.row)) cover[position]![option]!++;
    }
    return most;
  }

  /** The last call from traffic that no class needs. */
  const spare = (least: number): number =>
    drawn.findLastIndex(
      ({ row, reason }) =>
        reason === 'traffic' && classesOf(row).every(([position, option]) => cover[position]![option]! > least),
    );

  function addRareClasses(): void {
    const rare = candidates.classes.map((options) => options.map((rows) => claimed(rows, 'rare')));
    let added = 0;
    for (let least = 1; least <= FEWEST; least++) {
      // A class's first case may cost half of the uniform places, since the gate cannot see a class without one.
      let most = Math.ceil(places.shadow / (least === 1 ? 2 : 6));
      for (const [position, options] of rare.entries()) {
        for (const [option, calls] of options.entries()) {
          if (added >= most || cover[position]![option]! >= least) continue;
          const leaving = drawn.length < wanted ? undefined : spare(least);
          if (leaving === -1) most = added;
          if (leaving === -1 || take(1, calls) === 0) continue;
          added++;
          if (leaving === undefined) continue;
          for (const [at, each] of classesOf(drawn.splice(leaving, 1)[0]!.row)) cover[at]![each]!--;
        }
      }
    }
  }

  // Traffic goes first, so that it holds disagreements at their true rate. It leaves a small log enough for the rest.
  take(
    Math.min(places.shadow, Math.floor(candidates.traffic.length * MIX.shadow)),
    claimed(candidates.traffic, 'traffic'),
  );
  const kinds = candidates.disagreements.map((each) => inTurn(each.map((rows) => claimed(rows, 'disagreement'))));
  take(places.disagreement, inTurn(kinds));
  const errors = take(places.hard, claimed(candidates.errors, 'error'));
  take(places.hard - errors, inTurn(candidates.nearTies.map((rows) => claimed(rows, 'nearTie'))));
  take(wanted - drawn.length, claimed(candidates.traffic, 'traffic'));
  addRareClasses();
  return drawn;
}
