import { groupBy } from '../../text/lists.ts';
import { fit, widthOf } from '../layout.ts';

const MOST_COLUMNS = 30;
/** How many columns of a name's beginning to keep, tried in this order. The other columns show its end. */
const BEGINNINGS = [16, 6, 26];

function shortened(name: string, beginning: number): string {
  if (widthOf(name) <= MOST_COLUMNS) return name;
  const end = [...name].slice(beginning - MOST_COLUMNS);
  while (widthOf(end.join('')) > MOST_COLUMNS - beginning) end.shift();
  return fit(name, beginning) + end.join('');
}

/** Each name cut in the middle, but never so that it reads like another. */
export function shortNames(names: readonly string[]): Map<string, string> {
  const ways = BEGINNINGS.map((beginning) => groupBy(names, (name) => shortened(name, beginning)));
  const distinct = ways.flatMap((groups) =>
    [...groups].flatMap(([short, [name, ...alike]]): [string, string][] => (alike.length === 0 ? [[name, short]] : [])),
  );
  return new Map([...names.map((name): [string, string] => [name, name]), ...distinct.reverse()]);
}
