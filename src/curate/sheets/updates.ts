import { withFields, withLabels } from '../../suite/case-lines.ts';
import type { Option } from '../../suite/question.ts';
import type { StoredCase } from '../case-file.ts';
import { maskState } from '../mask.ts';
import type { Entry } from './entries.ts';
import { lasting } from './guards.ts';
import { type CaseMaking, fieldOf } from './row-line.ts';
import { textOf } from './sheet.ts';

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
}

/** The case with the entry's labels. An empty cell is far more often a slip than a decision, so it removes nothing. */
export function relabel(item: StoredCase, entry: Entry, making: CaseMaking, clearsEmpty: boolean): Update {
  const update: Update = { item, changes: [], kept: [] };
  for (const [at, question] of making.questions.entries()) {
    const [from, to] = [item.labels[at], entry.labels[at]];
    if (from === to || !making.layout.labels.has(question)) continue;
    const name = (option: Option | undefined): string | null =>
      option === undefined ? null : question.options[option]!;
    const isKept = to === undefined && !clearsEmpty;
    update[isKept ? 'kept' : 'changes'].push({ id: item.id, question: question.id, from: name(from), to: name(to) });
    if (isKept) continue;
    const { labels, text } = update.item;
    update.item = { ...item, labels: labels.with(at, to), text: withLabels(text, [[question, to]]) };
  }
  return update;
}

export function hasOtherNote({ note = '' }: StoredCase, { row }: Entry, { layout }: CaseMaking): boolean {
  const typed = textOf(row, layout.fields.get('note'));
  if (lasting(typed) === '' || lasting(typed) === lasting(note)) return false;
  return lasting(JSON.parse(maskState(JSON.stringify(typed)).state)) !== lasting(note);
}

/** For a case in the inbox, whose note is part of labelling it. */
export function withNote(item: StoredCase, { row }: Entry, { layout, masker }: CaseMaking): StoredCase {
  const note = masker.json(fieldOf(row, layout, 'note')!);
  return { ...item, note: `${JSON.parse(note)}`, text: withFields(item.text, { note }) };
}
