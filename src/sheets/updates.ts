import type { StoredCase } from '../cases/case-file.ts';
import { maskText } from '../cases/mask.ts';
import { message } from '../model/message.ts';
import { withFields, withLabels } from '../suite/case-lines.ts';
import { comparable } from './guards.ts';
import type { Importing } from './importing.ts';
import type { RowMatch } from './matching.ts';
import { STAMP } from './names.ts';
import type { RowCase } from './row-cases.ts';
import { fieldOf } from './row-line.ts';
import { type Row, textOf } from './sheet.ts';
import { readStamp } from './stamp.ts';

export interface LabelChange {
  id: string;
  question: string;
  from: string | null;
  to: string | null;
}

export interface Relabelled {
  item: StoredCase;
  changes: LabelChange[];
  /** Labels that stay although their cells are empty. */
  kept: LabelChange[];
  /** Labels that stay because they changed after the export, and their cells did not. */
  newer: LabelChange[];
}

const stampCell = (row: Row, { layout }: Importing): string => textOf(row, layout.fields.get(STAMP)).trim();

/** The case with the row's labels. An empty cell is far more often a slip than a decision, so it removes nothing. */
export function relabel({ rowCase, item, differs }: RowMatch, importing: Importing, clearsEmpty: boolean): Relabelled {
  const { questions, layout, complain } = importing;
  const { row } = rowCase;
  const result: Relabelled = { item, changes: [], kept: [], newer: [] };
  const cell = differs === 'id' ? '' : stampCell(row, importing);
  for (const question of questions) {
    const [from, to] = [item.labels.get(question.id), rowCase.labels.get(question.id)];
    if (from === to || !layout.labels.has(question)) continue;
    const stamp = readStamp(cell, item.id);
    if (cell && !stamp) {
      complain(row, { cause: message('import.stampEdited'), fix: message('import.emptyStamp') });
      break;
    }
    const change = { id: item.id, question: question.id, from: from ?? null, to: to ?? null };
    if (stamp?.hadLabel(question.id, to)) result.newer.push(change);
    else if (to === undefined && (!clearsEmpty || differs === 'id')) result.kept.push(change);
    else if (stamp?.hadLabel(question.id, from) === false) {
      complain(row, { cause: message('import.changedOnBothSides', change), fix: message('import.agreeOrEmptyStamp') });
    } else if (differs === 'id' && from !== undefined && to !== undefined) {
      // The row was not written about this case, so it may add labels but not replace them.
      const cause = message('newCase.hasOtherLabel', { id: item.id, question: question.id, was: from, now: to });
      complain(row, { cause, fix: message('import.agreeOrUseItsId') });
    } else {
      result.changes.push(change);
      const labels = new Map(result.item.labels);
      if (to === undefined) labels.delete(question.id);
      else labels.set(question.id, to);
      result.item = { ...item, labels, text: withLabels(result.item.text, [[question, to]]) };
    }
  }
  return result;
}

/** Where the note has changed since the export, if the row has a note that the case lacks. */
export function noteChange({ rowCase: { row }, item }: RowMatch, importing: Importing): 'none' | 'sheet' | 'both' {
  const typed = textOf(row, importing.layout.fields.get('note'));
  const note = comparable(item.note ?? '');
  if (comparable(typed) === '' || comparable(typed) === note || comparable(maskText(typed)) === note) return 'none';
  const stamp = readStamp(stampCell(row, importing), item.id);
  if (stamp?.hadNote(typed)) return 'none';
  return stamp?.hadNote(item.note) === false ? 'both' : 'sheet';
}

/** For a case in the inbox, whose note is part of labelling it. */
export function withNote(item: StoredCase, row: Row, { layout, newCases }: Importing): StoredCase {
  const note = newCases.maskJson(fieldOf(row, layout, 'note') ?? '""');
  return { ...item, note: `${JSON.parse(note)}`, text: withFields(item.text, { note }) };
}

/** Whether a row that matches no case was exported once. It complains if the row was labelled afterwards. */
export function wasRemoved({ row, id, labels }: RowCase, importing: Importing): boolean {
  const stamp = readStamp(stampCell(row, importing), id);
  if (stamp && [...labels].some(([question, label]) => !stamp.hadLabel(question, label))) {
    const cause = message('import.labelledAndRemoved', { id });
    importing.complain(row, { cause, fix: message('import.deleteOrEmptyStamp') });
  }
  return stamp !== undefined;
}
