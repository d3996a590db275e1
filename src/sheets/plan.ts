import type { StoredCase, Swap } from '../cases/case-file.ts';
import { finishedLine, sortInbox } from '../cases/inbox.ts';
import type { MaskCounts } from '../cases/mask.ts';
import { Masker } from '../cases/new-case.ts';
import type { Problem } from '../model/message.ts';
import { readCases } from '../suite/cases.ts';
import { INBOX_FILE } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';
import type { Definition } from '../suite/suite.ts';
import { columnProblems, errorCells, whichState } from './column-checks.ts';
import { type Entry, readEntries } from './entries.ts';
import { hasLabelsObject, type Layout } from './layout.ts';
import { type Known, matchEntries } from './matching.ts';
import { isPrefixed, LABEL_PREFIX } from './names.ts';
import { type CaseMaking, newCase } from './row-line.ts';
import { type Column, problemAt, type Sheet } from './sheet.ts';
import { type LabelChange, noteChange, relabel, removal, withNote } from './updates.ts';

export interface ImportRules {
  /** Whether personal details in new cases are replaced by stand-ins. Default true. */
  mask?: boolean;
  /** Whether an empty cell removes the label that the case has. */
  clearEmpty?: boolean;
  /** Whether a case leaves the inbox with only some of its labels. */
  partial?: boolean;
}

/** What an import does. Lists hold case ids. */
export interface Outcome {
  added: string[];
  /** New rows with no label, which wait in the inbox. */
  addedToInbox: string[];
  /** From the inbox to the set. */
  moved: string[];
  /** In the inbox, with some labels but not all. */
  unfinished: string[];
  /** Known cases that the sheet changes, without moving them. */
  updated: string[];
  unchanged: number;
  repeats: number;
  changes: LabelChange[];
  /** Labels that stay although their cells are empty. */
  kept: LabelChange[];
  /** Labels that stay because they changed after the export, and their cells did not. */
  newer: LabelChange[];
  /** Exported cases that have left the suite since, and stay out. */
  removed: string[];
  /** Known cases whose state or note differs in the sheet. Neither is imported. */
  otherState: string[];
  otherNote: string[];
  masked: MaskCounts;
  /** Columns that were not read. */
  unusedColumns: string[];
}

/** In this order, every label is in at least one file at every moment, and the two files never disagree. */
export interface Plan {
  outcome: Outcome;
  inboxFirst: Swap[];
  set: Swap[];
  inboxLast: Swap[];
}

const isLabelled = ({ labels }: Pick<Entry, 'labels'>): boolean => labels.some((label) => label !== undefined);

/** The fields of a case file that jevreg does not know stay with their cases. */
function keptColumns(sheet: Sheet, { unused }: Layout): Column[] {
  if (!hasLabelsObject(sheet)) return [];
  return unused.filter(({ name }) => name !== 'logged' && !isPrefixed(name, LABEL_PREFIX));
}

/** Holds new lines to the rules of cases.jsonl, and reports by row. */
function lineProblems(sheet: Sheet, lines: readonly (readonly [Entry, string])[]): Problem[] {
  try {
    readCases(lines.map(([, line]) => line).join('\n'), { file: sheet.file, questions: undefined });
    return [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.problems.map((found) =>
      found.line ? problemAt(sheet, lines[found.line - 1]![0].row.number, found) : found,
    );
  }
}

/** Works out every change, or throws every problem, before anything is written. */
export function planImport(
  sheet: Sheet,
  layout: Layout,
  definition: Definition,
  known: Known,
  rules: ImportRules,
): Plan {
  const { questions } = definition;
  const problems = [...errorCells(sheet, layout), ...columnProblems(sheet, layout, definition)];
  const hasState = layout.state.length > 0;
  if (!hasState && !layout.fields.has('id')) problems.push(whichState(sheet, layout, questions));
  if (problems.length > 0) throw new InputError(problems);
  const { entries, repeats } = readEntries(sheet, layout, questions, problems);
  const matches = matchEntries(sheet, layout.state, entries, known, problems);
  // Ids and labels are enough for cases that the suite has.
  if (!hasState && !matches.some(({ item }) => item)) throw new InputError(whichState(sheet, layout, questions));

  const masker = new Masker(rules.mask !== false);
  const kept = keptColumns(sheet, layout);
  const outcome: Outcome = {
    ...{ added: [], addedToInbox: [], moved: [], unfinished: [], updated: [], unchanged: 0, repeats },
    ...{ changes: [], kept: [], newer: [], removed: [], otherState: [], otherNote: [], masked: masker.masked },
    unusedColumns: layout.unused.filter((column) => !kept.includes(column)).map(({ name }) => name),
  };
  const plan: Plan = { outcome, inboxFirst: [], set: [], inboxLast: [] };
  const making: CaseMaking = { layout, questions, kept, masker };
  const newLines: [Entry, string][] = [];

  const complain = ({ row }: Entry, problem: Problem): void =>
    void problems.push(problemAt(sheet, row.number, problem));
  // Otherwise an export is carrying its cases to another suite.
  const isOwnSheet = matches.filter(({ item }) => item).length * 2 >= matches.length;

  function add(entry: Entry): void {
    // Such as a row that was numbered ahead and never filled in.
    if (entry.state === undefined && !isLabelled(entry)) return;
    const removed = isOwnSheet && removal(entry, making);
    if (removed) return void (removed === true ? outcome.removed.push(entry.id) : complain(entry, removed));
    const line = newCase(entry, making);
    if (typeof line !== 'string') return void complain(entry, line);
    newLines.push([entry, line]);
    plan[isLabelled(entry) ? 'set' : 'inboxFirst'].push({ id: entry.id, from: undefined, to: line });
    outcome[isLabelled(entry) ? 'added' : 'addedToInbox'].push(entry.id);
  }

  function moveIfFinished(item: StoredCase): boolean {
    const { finished, waiting } = sortInbox(INBOX_FILE, [item], known.set, questions);
    const isPartial = waiting.length > 0 && isLabelled(item);
    if (isPartial && !rules.partial) outcome.unfinished.push(item.id);
    if (finished.length === 0 && !(isPartial && rules.partial)) return false;
    plan.set.push({ id: item.id, from: undefined, to: finishedLine(item) });
    plan.inboxLast.push({ id: item.id, from: item.text, to: undefined });
    outcome.moved.push(item.id);
    return true;
  }

  function update(entry: Entry, before: StoredCase): void {
    const { id } = before;
    const waiting = known.inbox.get(id);
    const isWaiting = waiting === before;
    const found = relabel(before, entry, making, rules.clearEmpty === true);
    let { item } = found;
    for (const problem of found.problems) complain(entry, problem);
    outcome.changes.push(...found.changes.filter(({ from }) => !isWaiting || from !== null));
    outcome.kept.push(...found.kept);
    outcome.newer.push(...found.newer);
    const note = noteChange(before, entry, making);
    if (note === 'sheet' && isWaiting) item = withNote(item, entry, making);
    else if (note !== 'none') outcome.otherNote.push(id);
    if (item !== before) plan[isWaiting ? 'inboxFirst' : 'set'].push({ id, from: before.text, to: item.text });
    if (isWaiting && moveIfFinished(item)) return;
    // Left behind by a command that was killed in mid-move.
    if (waiting && !isWaiting && sortInbox(INBOX_FILE, [waiting], known.set, questions).moved.length > 0) {
      plan.inboxLast.push({ id, from: waiting.text, to: undefined });
    }
    if (item === before) outcome.unchanged++;
    else outcome.updated.push(id);
  }

  for (const { entry, item, hasOtherState } of matches) {
    if (hasOtherState) outcome.otherState.push(entry.id);
    if (item) update(entry, item);
    else add(entry);
  }
  const all = problems.concat(lineProblems(sheet, newLines));
  if (all.length > 0) throw new InputError(all);
  return plan;
}
