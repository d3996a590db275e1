import { join, resolve } from 'node:path';
import { CaseFile } from '../cases/case-file.ts';
import { message } from '../model/message.ts';
import { layoutOf, type SheetLayout } from '../sheets/layout.ts';
import { headerWords, STATE_PREFIX } from '../sheets/names.ts';
import { type ImportOutcome, type ImportRules, planImport } from '../sheets/plan.ts';
import { readSheet, type SheetReading } from '../sheets/read.ts';
import { CASES_FILE, INBOX_FILE } from '../suite/files.ts';
import { LIMITS } from '../suite/limits.ts';
import { withSuiteLock } from '../suite/lock.ts';
import { InputError } from '../suite/problems.ts';
import { mergeByUnion } from '../suite/rewrite.ts';
import { type Definition, openDefinition } from '../suite/suite.ts';

export interface ImportOptions extends SheetReading, ImportRules {
  /** Each is `TARGET=COLUMN`. */
  map?: readonly string[];
  /** Columns to leave out. */
  ignore?: readonly string[];
  /** Report what would change, and write nothing. */
  dryRun?: boolean;
}

export interface Imported extends ImportOutcome {
  file: string;
  dryRun: boolean;
  /** Which column became what. */
  columns: { target: string; column: string }[];
  /** Questions that have no column. */
  withoutColumn: string[];
  otherWorksheets: string[];
  /** The size of the set afterwards. */
  cases: number;
}

function mapping(typed: string): [target: string, column: string] {
  const [, target, column] = /^([^=]+)=(.+)$/s.exec(typed) ?? [];
  if (target && column) return [target.trim(), column.trim()];
  throw new InputError({ cause: message('columns.badMap', { typed }), fix: message('columns.mapExample') });
}

function columnsOf({ state, labels, fields }: SheetLayout): Imported['columns'] {
  return [
    ...state.map(({ field, column }) => [field === undefined ? 'state' : STATE_PREFIX + field, column] as const),
    ...Array.from(labels, ([question, column]) => [question.id, column] as const),
    ...fields,
  ]
    .sort(([, a], [, b]) => a.at - b.at)
    .map(([target, { name }]) => ({ target, column: name }));
}

/** Adds the file's new cases to the suite, and updates the labels of those that it has. */
export async function importCases(
  suite: Definition | string,
  path: string,
  options: ImportOptions = {},
): Promise<Imported> {
  const definition = await openDefinition(suite);
  const file = resolve(path);
  const { dir, questions } = definition;
  const { dryRun = false, ignore = [] } = options;
  const map = (options.map ?? []).map(mapping);
  const names = [...questions.map(({ id }) => id), ...map.map(([, column]) => column), ...ignore];
  const sheet = await readSheet(file, headerWords(names), options);
  if (sheet.rows.length === 0)
    throw new InputError({ file, cause: message('import.noCases'), fix: message('import.giveRows') });
  const layout = layoutOf(sheet, questions, { map, ignore });
  const set = new CaseFile(join(dir, CASES_FILE), definition);
  const inbox = new CaseFile(join(dir, INBOX_FILE), definition);

  function run(): Imported {
    const known = { set: set.read(), inbox: inbox.read() };
    const plan = planImport({ sheet, layout, ...known }, definition, options);
    const cases = known.set.size + plan.outcome.added.length + plan.outcome.moved.length;
    if (cases > LIMITS.cases) {
      const cause = message('import.tooManyCases', { most: LIMITS.cases });
      throw new InputError({ file, cause, fix: message('import.importSample') });
    }
    if (!dryRun) {
      if (plan.set.length + plan.inboxFirst.length > 0) mergeByUnion(dir);
      inbox.swap(plan.inboxFirst);
      set.swap(plan.set);
      inbox.swap(plan.inboxLast);
    }
    return {
      file,
      dryRun,
      columns: columnsOf(layout),
      withoutColumn: questions.filter((question) => !layout.labels.has(question)).map(({ id }) => id),
      otherWorksheets: sheet.otherWorksheets ?? [],
      ...plan.outcome,
      cases,
    };
  }

  return dryRun ? run() : withSuiteLock(dir, run);
}
