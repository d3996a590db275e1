import type { StoredCase } from '../cases/case-file.ts';
import { maskState } from '../cases/mask.ts';
import type { Problem } from '../model/message.ts';
import type { JsonText } from '../text/json-text.ts';
import { groupBy } from '../text/lists.ts';
import { quote } from '../text/strings.ts';
import { count } from '../text/words.ts';
import type { Entry } from './entries.ts';
import { isAtRisk, lasting } from './guards.ts';
import type { StatePart } from './layout.ts';
import { problemAt, type Sheet } from './sheet.ts';
import { outlineOfRow, outlineOfState } from './states.ts';

export interface Known {
  set: ReadonlyMap<string, StoredCase>;
  inbox: ReadonlyMap<string, StoredCase>;
}

export interface Match {
  entry: Entry;
  /** Undefined for a new case. */
  item: StoredCase | undefined;
  hasOtherState: boolean;
}

/** Groups on first use, since most imports need no index. */
function lazyIndex(items: readonly StoredCase[], keyOf: (item: StoredCase) => string): (key: string) => StoredCase[] {
  let index: Map<string, StoredCase[]> | undefined;
  return (key) => {
    index ??= groupBy(items, keyOf);
    return index.get(key) ?? [];
  };
}

const canBeRespelled = (id: string): boolean => isAtRisk(id) || /[\p{C}\ufffd]/u.test(id);

function couldBecome(id: string, respelled: string): boolean {
  const [before, after] = [Number(id), Number(respelled)];
  if (Number.isNaN(before + after)) return canBeRespelled(respelled) || lasting(id) === lasting(respelled);
  // Excel writes a long number to a CSV file with six digits, or as few as three.
  return before === after || (/E\+/.test(respelled) && Math.abs(before - after) < 0.01 * after);
}

const withPlainLineEnds = (state: JsonText): JsonText => state.replace(/(\\r)+\\n|\\r/g, '\\n');

/** Finds the case that each entry is about. Adds to `problems` where labels could land on the wrong one. */
export function matchEntries(
  sheet: Sheet,
  parts: readonly StatePart[],
  entries: readonly Entry[],
  { set, inbox }: Known,
  problems: Problem[],
): Match[] {
  const all = [...set.values(), ...[...inbox.values()].filter(({ id }) => !set.has(id))];
  const named = new Set(entries.map(({ id }) => id));
  const unnamed = all.filter(({ id }) => !named.has(id));
  const outline = ({ state }: StoredCase): string => outlineOfState(state, parts);
  const withState = lazyIndex(all, ({ state }) => withPlainLineEnds(state));
  const withOutline = lazyIndex(all, outline);
  const respelledWithOutline = lazyIndex(
    unnamed.filter(({ id }) => canBeRespelled(id)),
    outline,
  );
  const taken = new Map<StoredCase, Entry>();
  const complain = ({ row }: Entry, cause: string, fix: string): void =>
    void problems.push(problemAt(sheet, row.number, { cause, fix }));

  function hasStateOf({ row, state }: Entry, item: StoredCase): boolean {
    if (state === undefined || state === item.state || outlineOfRow(row, parts) === outline(item)) return true;
    return typeof state === 'string' && maskState(state).state === item.state;
  }

  /** For a row that has no id, or one that a spreadsheet has turned into another number or a date. */
  function byState(entry: Entry): StoredCase | undefined {
    const { id, isDerived, row, state } = entry;
    if (state === undefined) return undefined;
    const found = isDerived
      ? withState(withPlainLineEnds(state as string))
      : respelledWithOutline(outlineOfRow(row, parts)).filter((item) => couldBecome(item.id, id));
    if (found.length > 1) {
      const cause = `The id is missing or changed, and both ${quote(found[0]!.id)} and ${quote(found[1]!.id)} have this state.`;
      complain(entry, cause, 'Give the id that is meant.');
    }
    return found[0];
  }

  const matches = entries.map((entry): Match => {
    const byId = [set.get(entry.id), inbox.get(entry.id)].filter((item) => item !== undefined);
    // A derived id vouches for the state, even one that has been masked or corrected since.
    const same = byId.length === 0 ? byState(entry) : byId.find((item) => entry.isDerived || hasStateOf(entry, item));
    const item = same ?? byId[0];
    const rival = item && taken.get(item);
    if (rival)
      complain(entry, `This is the same case as ${sheet.unit.toLowerCase()} ${rival.row.number}.`, 'Keep one.');
    if (item) taken.set(item, entry);
    return { entry, item, hasOtherState: item !== same };
  });

  const strangers = matches.filter(({ hasOtherState }) => hasOtherState);
  if (strangers.length * 2 > taken.size) {
    complain(
      strangers[0]!.entry,
      `The suite has another state under the id ${quote(strangers[0]!.entry.id)}, as it does for ${strangers.length} of the ${count(taken.size, 'id')} that it shares with this file.`,
      'If these are new cases, give them new ids, or --ignore the id column. If not, --ignore the state columns.',
    );
    return matches;
  }
  for (const { entry } of strangers) {
    const [owner] = withOutline(outlineOfRow(entry.row, parts));
    if (!owner) continue;
    const cause = `The id is ${quote(entry.id)}, but the state is that of ${quote(owner.id)}.`;
    complain(entry, cause, 'Were some columns sorted or moved without the others? Put the right id back.');
  }
  return matches;
}
