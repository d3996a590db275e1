import type { StoredCase } from '../cases/case-file.ts';
import { maskText } from '../cases/mask.ts';
import type { Problem } from '../model/message.ts';
import type { Option } from '../model/question.ts';
import { withFields, withLabels } from '../suite/case-lines.ts';
import { quote } from '../text/strings.ts';
import type { Entry } from './entries.ts';
import { lasting } from './guards.ts';
import { STAMP } from './names.ts';
import { type CaseMaking, fieldOf } from './row-line.ts';
import { textOf } from './sheet.ts';
import { readStamp } from './stamp.ts';

export interface LabelChange {
  id: string;
  question: string;
  from: string | null;
  to: string | null;
}

export interface Update {
  item: StoredCase;
  changes: LabelChange[];
  /** Labels that stay although their cells are empty. */
  kept: LabelChange[];
  /** Labels that stay because they changed after the export, and their cells did not. */
  newer: LabelChange[];
  problems: Problem[];
}

const stampCell = ({ row }: Entry, { layout }: CaseMaking): string => textOf(row, layout.fields.get(STAMP)).trim();

const OVERRULE = `empty the row's ${STAMP} cell`;

/** The case with the entry's labels. An empty cell is far more often a slip than a decision, so it removes nothing. */
export function relabel(item: StoredCase, entry: Entry, making: CaseMaking, clearsEmpty: boolean): Update {
  const update: Update = { item, changes: [], kept: [], newer: [], problems: [] };
  const cell = stampCell(entry, making);
  for (const [at, question] of making.questions.entries()) {
    const [from, to] = [item.labels[at], entry.labels[at]];
    if (from === to || !making.layout.labels.has(question)) continue;
    const stamp = readStamp(cell, item.id);
    if (cell && !stamp) {
      const cause = `The ${STAMP} cell was edited, or is another case's, so it is not clear which label is newer.`;
      return { ...update, problems: [{ cause, fix: `If the row's labels are right, ${OVERRULE}.` }] };
    }
    const name = (option: Option | undefined): string | null => question.options[option ?? -1] ?? null;
    const change = { id: item.id, question: question.id, from: name(from), to: name(to) };
    if (stamp?.hadLabel(question, to)) update.newer.push(change);
    else if (to === undefined && !clearsEmpty) update.kept.push(change);
    else if (stamp?.hadLabel(question, from) === false) {
      const [there, here] = [change.from, change.to].map((label) => (label === null ? 'no label' : quote(label)));
      update.problems.push({
        cause: `Since the export, ${quote(question.id)} of ${quote(item.id)} was changed to ${here} here, and to ${there} in the suite.`,
        fix: `Make the two agree; or, to take this row's labels, ${OVERRULE}.`,
      });
    } else {
      update.changes.push(change);
      const { labels, text } = update.item;
      update.item = { ...item, labels: labels.with(at, to), text: withLabels(text, [[question, to]]) };
    }
  }
  return update;
}

/** Whether the row has a note of its own that the case lacks, and whether the case's own is newer than the export. */
export function noteChange(item: StoredCase, entry: Entry, making: CaseMaking): 'none' | 'sheet' | 'both' {
  const typed = textOf(entry.row, making.layout.fields.get('note'));
  const note = lasting(item.note ?? '');
  if (lasting(typed) === '' || lasting(typed) === note || lasting(maskText(typed)) === note) return 'none';
  const stamp = readStamp(stampCell(entry, making), item.id);
  if (stamp?.hadNote(typed)) return 'none';
  return stamp?.hadNote(item.note) === false ? 'both' : 'sheet';
}

/** For a case in the inbox, whose note is part of labelling it. */
export function withNote(item: StoredCase, { row }: Entry, { layout, masker }: CaseMaking): StoredCase {
  const note = masker.json(fieldOf(row, layout, 'note')!);
  return { ...item, note: `${JSON.parse(note)}`, text: withFields(item.text, { note }) };
}

/** For a row whose case the suite lacks: whether it was exported, and a problem if it was labelled afterwards. */
export function removal(entry: Entry, making: CaseMaking): boolean | Problem {
  const stamp = readStamp(stampCell(entry, making), entry.id);
  const isEdited = making.questions.some(
    (question, at) => entry.labels[at] !== undefined && !stamp?.hadLabel(question, entry.labels[at]),
  );
  if (!stamp || !isEdited) return stamp !== undefined;
  const cause = `Since the export, ${quote(entry.id)} was labelled here, and removed from the suite.`;
  return { cause, fix: `Delete the row; or, to bring the case back, ${OVERRULE}.` };
}
