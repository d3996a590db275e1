import { type CaseFields, caseLine } from '../../suite/case-lines.ts';
import type { Problem } from '../../suite/problems.ts';
import type { Question } from '../../suite/question.ts';
import type { JsonText } from '../../text/json-text.ts';
import { fold } from '../../text/suggest.ts';
import { quote } from '../../text/words.ts';
import { labelsText, type Masker } from '../new-case.ts';
import type { Entry } from './entries.ts';
import { yesOrNo } from './guesses.ts';
import type { Layout } from './layout.ts';
import type { Field, STAMP } from './names.ts';
import { type Column, cellOf, isBlank, isJsonText, type Row, textOf } from './sheet.ts';

const SPELLINGS: Record<Exclude<Field, 'id' | typeof STAMP>, (text: string) => unknown> = {
  source: fold,
  tags: (text) => text.split(/[,;，；、]/).flatMap((tag) => tag.trim() || []),
  // What is neither yes nor no is left for the reader of cases to refuse.
  pinned: (text) => (yesOrNo(text) === undefined ? text : yesOrNo(text) || undefined),
  skip: (text) => (yesOrNo(text) === false ? undefined : text.trim()),
  note: (text) => text.trim(),
};

export function fieldOf(row: Row, layout: Layout, field: keyof typeof SPELLINGS): JsonText | undefined {
  const column = layout.fields.get(field);
  const [cell, text] = [cellOf(row, column), textOf(row, column)];
  if (isBlank(text)) return undefined;
  return column!.isJson && cell[0] !== '"' && isJsonText(cell) ? cell : JSON.stringify(SPELLINGS[field](text));
}

export interface CaseMaking {
  layout: Layout;
  questions: readonly Question[];
  /** Columns that become the case's own fields. */
  kept: readonly Column[];
  masker: Masker;
}

/** The line of a case that the suite does not have yet, or why there can be none. */
export function newCase({ row, id, state, labels }: Entry, making: CaseMaking): JsonText | Problem {
  const { layout, questions, kept, masker } = making;
  if (/^\d(\.\d+)?E\+\d+$/.test(id) && !layout.fields.get('id')?.isJson) {
    const cause = `The id ${quote(id)} is a long number whose last digits the spreadsheet has dropped.`;
    return { cause, fix: 'Format the column as text and put the ids back, or --ignore it.' };
  }
  if (state === undefined) {
    return {
      cause: `No case has the id ${quote(id)}, and there is no state.`,
      fix: 'Correct the id, or add the text.',
    };
  }
  if (typeof state !== 'string') return state;
  // An id that only looks like a phone or card number is more often an order's, and must stay as it is.
  if (id.includes('@') && masker.id(id, state) !== id) {
    return {
      cause: 'The id holds an e-mail address.',
      fix: 'Leave the id column out with --ignore, or add --no-mask.',
    };
  }
  const note = fieldOf(row, layout, 'note');
  const fields: CaseFields = {
    id: JSON.stringify(id),
    state: masker.json(state),
    labels: labelsText(questions, labels),
    source: fieldOf(row, layout, 'source'),
    tags: fieldOf(row, layout, 'tags'),
    pinned: fieldOf(row, layout, 'pinned'),
    skip: fieldOf(row, layout, 'skip'),
    note: note && masker.json(note),
  };
  const own = kept.filter(
    (column) => cellOf(row, column) && !(Object.hasOwn(fields, column.name) && fields[column.name]),
  );
  return caseLine({
    ...fields,
    ...Object.fromEntries(own.map((column) => [column.name, masker.json(cellOf(row, column))])),
  });
}
