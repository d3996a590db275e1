import { classOf, isFirstRight, type Observation, wantedMembers } from '../model/observation.ts';
import { ABSENT, ANY_VALUE, membersOf, WRONG_VALUE } from '../model/output.ts';
import { inOptionOrder, type Question } from '../model/question.ts';
import { own } from '../text/json-text.ts';
import { getOrCreate, groupBy, sumOf, unique } from '../text/lists.ts';
import { ratio } from './statistics.ts';

/** Counts by true label, then predicted label. Cells that are 0 are left out. */
export type Confusion = Record<string, Record<string, number>>;

export interface ClassReading {
  n: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
}

/** A right decision counts on the diagonal, whichever of the right labels it is. */
function predictedOf(observation: Observation): string {
  const label = classOf(observation);
  return isFirstRight(observation) ? label : label === ANY_VALUE ? WRONG_VALUE : observation.first.decision;
}

const newRow = (): Map<string, number> => new Map();

function tabulate<T>(
  options: readonly string[],
  items: readonly T[],
  rowOf: (item: T) => string,
  columnOf: (item: T) => string,
): Confusion {
  const rows = new Map<string, Map<string, number>>();
  items.forEach((item) => {
    const row = getOrCreate(rows, rowOf(item), newRow);
    const column = columnOf(item);
    row.set(column, (row.get(column) ?? 0) + 1);
  });
  const order = new Map(options.map((option, position) => [option, position]));
  const inOrder = <Value>(entries: ReadonlyMap<string, Value>): [string, Value][] =>
    [...entries].filter(([option]) => order.has(option)).sort(([a], [b]) => inOptionOrder({ order })(a, b));
  return Object.fromEntries(inOrder(rows).map(([label, row]) => [label, Object.fromEntries(inOrder(row))]));
}

export function confusionOf(options: readonly string[], observations: readonly Observation[]): Confusion {
  return tabulate(options, observations, classOf, predictedOf);
}

/** A set's members, each as a class: found, missing (in the column ABSENT) or wrongly added (in the row ABSENT). */
export function memberFigures(
  { options }: Question,
  observations: readonly Observation[],
): { confusion: Confusion; classes: Record<string, ClassReading> } {
  const cells = observations.flatMap((observation) => {
    const [wanted, got] = [
      wantedMembers(observation, observation.first.decision),
      membersOf(observation.first.decision),
    ];
    const named = (members: string[], member: string): string => (members.includes(member) ? member : ABSENT);
    return unique([...wanted, ...got]).map((member) => ({ label: named(wanted, member), got: named(got, member) }));
  });
  const members = unique([...options, ...cells.flatMap(({ label, got }) => [label, got]).sort()]).filter(
    (member) => member !== ABSENT,
  );
  const confusion = tabulate(
    [...members, ABSENT],
    cells,
    ({ label }) => label,
    ({ got }) => got,
  );
  return { confusion, classes: classesOf(members, confusion) };
}

export function cellOf(confusion: Confusion, label: string, predicted: string): number {
  return own(own(confusion, label), predicted) ?? 0;
}

export function classesOf(options: readonly string[], confusion: Confusion): Record<string, ClassReading> {
  const columns = groupBy(Object.values(confusion).flatMap(Object.entries<number>), ([predicted]) => predicted);
  return Object.fromEntries(
    options.map((option) => {
      const n = sumOf(Object.values(own(confusion, option) ?? {}), (cases) => cases);
      const predicted = sumOf(columns.get(option) ?? [], ([, cases]) => cases);
      const right = cellOf(confusion, option, option);
      return [
        option,
        { n, precision: ratio(right, predicted), recall: ratio(right, n), f1: ratio(2 * right, n + predicted) },
      ];
    }),
  );
}

/** What each cell gained, or lost. Cells that are level are left out. */
export function confusionChange(before: Confusion, after: Confusion): Confusion {
  const keysOf = (a: object = {}, b: object = {}): string[] => unique([...Object.keys(a), ...Object.keys(b)]);
  const rows = keysOf(before, after).map((label) => {
    const cells = keysOf(own(before, label), own(after, label)).map(
      (predicted) => [predicted, cellOf(after, label, predicted) - cellOf(before, label, predicted)] as const,
    );
    return [label, cells.filter(([, change]) => change !== 0)] as const;
  });
  return Object.fromEntries(
    rows.filter(([, cells]) => cells.length > 0).map(([label, cells]) => [label, Object.fromEntries(cells)]),
  );
}
