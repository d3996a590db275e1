import { message, type Problem } from '../model/message.ts';
import { type JsonText, objectText } from '../text/json-text.ts';
import { findDetails } from '../text/mask/mask.ts';
import { fold } from '../text/strings.ts';
import { numberIn, yesOrNo } from './guesses.ts';
import type { Importing } from './importing.ts';
import type { SheetLayout } from './layout.ts';
import type { CaseField, CONFLICT, STAMP } from './names.ts';
import type { RowCase } from './row-cases.ts';
import { cellOf, isBlank, isJsonText, type Row, textOf } from './sheet.ts';

const SPELLINGS: Record<Exclude<CaseField, 'id' | typeof STAMP | typeof CONFLICT>, (text: string) => unknown> = {
  source: fold,
  tags: (text) => text.split(/[,;，；、]/).flatMap((tag) => tag.trim() || []),
  // What is neither yes nor no is left for the reader of cases to refuse.
  pinned: (text) => (yesOrNo(text) === undefined ? text : yesOrNo(text) || undefined),
  skip: (text) => (yesOrNo(text) === false ? undefined : text.trim()),
  weight: (text) => (numberIn(text) === 1 ? undefined : numberIn(text) || text),
  note: (text) => text.trim(),
};

export function fieldOf(row: Row, layout: SheetLayout, field: keyof typeof SPELLINGS): JsonText | undefined {
  const column = layout.fields.get(field);
  const [cell, text] = [cellOf(row, column), textOf(row, column)];
  if (isBlank(text)) return undefined;
  return column?.isJson && cell[0] !== '"' && isJsonText(cell) ? cell : JSON.stringify(SPELLINGS[field](text));
}

/** The line of a case that the suite does not have yet, or why there can be none. */
export function newLine(
  { row, id, state, labels, draft }: RowCase,
  { layout, newCases }: Importing,
): JsonText | Problem {
  const idColumn = layout.fields.get('id');
  if (/^\d(\.\d+)?E\+\d+$/.test(id) && !idColumn?.isJson)
    return { cause: message('import.idLostDigits', { id }), fix: message('import.formatIdsAsText') };
  if (typeof state === 'object') return state;
  if (!draft) return { cause: message('import.unknownId', { id }), fix: message('import.correctId') };
  // One order number in ten passes for a card number, and the column's name can say that it is an order number.
  const named = objectText([[idColumn?.name ?? '', JSON.stringify(id)]]);
  const kind = newCases.isMasking && findDetails(named).find((found) => found !== 'card');
  if (kind) {
    const cause = message('import.idIsDetail', { kind: message('masking.kinds', { kinds: [kind] }) });
    return { cause, fix: message('import.leaveIdsOut') };
  }
  const fields = new Map<string, JsonText | undefined>();
  for (const field of ['source', 'tags', 'pinned', 'skip', 'note', 'weight'] as const)
    fields.set(field, fieldOf(row, layout, field));
  for (const column of layout.ownFields)
    if (cellOf(row, column) && !fields.get(column.name)) fields.set(column.name, cellOf(row, column));
  return newCases.write({ ...draft, id }, labels, Object.fromEntries(fields)).line;
}
