import { DETAIL_NAMES } from '../cases/details.ts';
import { findDetails } from '../cases/mask.ts';
import { labelsText, type Masker } from '../cases/new-case.ts';
import type { Problem } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { type CaseFields, caseLine } from '../suite/case-lines.ts';
import { type JsonText, objectText } from '../text/json-text.ts';
import { fold, quote } from '../text/strings.ts';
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
  // One order number in ten passes for a card's, and the column's name can say that a number is an order's.
  const named = objectText([[layout.fields.get('id')?.name ?? '', JSON.stringify(id)]]);
  const detail = masker.isOn && findDetails(named).find((kind) => kind !== 'card');
  if (detail) {
    return {
      cause: `The id looks like a personal detail (${DETAIL_NAMES[detail][0]}).`,
      fix: 'Leave the id column out with --ignore; if it holds order numbers, call it `ticket id`; or add --no-mask.',
    };
  }
  const masked = (field: 'tags' | 'skip' | 'note'): JsonText | undefined => {
    const text = fieldOf(row, layout, field);
    return text && masker.json(text);
  };
  const fields: CaseFields = {
    id: JSON.stringify(id),
    state: masker.json(state),
    labels: labelsText(questions, labels),
    source: fieldOf(row, layout, 'source'),
    tags: masked('tags'),
    pinned: fieldOf(row, layout, 'pinned'),
    skip: masked('skip'),
    note: masked('note'),
  };
  const own = kept.filter(
    (column) => cellOf(row, column) && !(Object.hasOwn(fields, column.name) && fields[column.name]),
  );
  return caseLine({
    ...fields,
    ...Object.fromEntries(own.map((column) => [column.name, masker.json(cellOf(row, column))])),
  });
}
