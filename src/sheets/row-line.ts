import { joinNotes } from '../cases/notes.ts';
import { asTyped } from '../model/label.ts';
import { message, type Problem } from '../model/message.ts';
import { withWrittenLabels } from '../suite/case-lines.ts';
import { type JsonText, objectText } from '../text/json-text.ts';
import { unique } from '../text/lists.ts';
import { findDetails } from '../text/mask/mask.ts';
import { fold } from '../text/strings.ts';
import { numberIn, yesOrNo } from './guesses.ts';
import type { Importing } from './importing.ts';
import type { SheetLayout } from './layout.ts';
import { type CaseField, type CONFLICT, STAMP } from './names.ts';
import type { RowCase } from './row-cases.ts';
import { type Column, cellOf, isBlank, isJsonText, type Row, textOf } from './sheet.ts';

export const splitTags = (text: string): string[] => text.split(/[,;，；、]/).flatMap((tag) => tag.trim() || []);

const SPELLINGS: Record<Exclude<CaseField, 'id' | typeof STAMP | typeof CONFLICT>, (text: string) => unknown> = {
  source: fold,
  tags: splitTags,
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

export function tagsOf(row: Row, layout: SheetLayout): string[] {
  return [JSON.parse(fieldOf(row, layout, 'tags') ?? '[]')].flat().map(asTyped);
}

/** The first row about a case, with what a later one adds to it: notes and tags add up, and empty cells are filled. */
export function withLaterRow(first: Row, later: Row, layout: SheetLayout): Row {
  const cells = [...first.cells];
  const fill = (column: Column | undefined, cell = cellOf(later, column)): void => {
    if (column && !isBlank(textOf(later, column))) cells[column.at] = cell;
  };
  for (const field of ['source', 'pinned', 'skip', 'weight'] as const)
    if ((fieldOf(first, layout, field) ?? 'false') === 'false') fill(layout.fields.get(field));
  for (const column of [...layout.ownFields, ...layout.leftOut.values()])
    if (isBlank(textOf(first, column))) fill(column);
  const [noteColumn, tagsColumn] = [layout.fields.get('note'), layout.fields.get('tags')];
  const note = joinNotes(textOf(first, noteColumn).trim(), textOf(later, noteColumn).trim());
  fill(noteColumn, noteColumn?.isJson ? JSON.stringify(note) : note);
  const tags = unique([first, later].flatMap((row) => tagsOf(row, layout)));
  fill(tagsColumn, tagsColumn?.isJson ? JSON.stringify(tags) : tags.join());
  return { ...first, cells };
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
  const problem = newCases.labelProblem(labels, draft.given);
  if (problem) return problem;
  const fields = new Map<string, JsonText | undefined>();
  for (const field of ['source', 'tags', 'pinned', 'skip', 'note', 'weight'] as const)
    fields.set(field, fieldOf(row, layout, field));
  for (const column of layout.ownFields)
    if (cellOf(row, column) && !fields.get(column.name)) fields.set(column.name, cellOf(row, column));
  const { line } = newCases.write({ ...draft, id }, labels, Object.fromEntries(fields));
  const leftOut = [...layout.leftOut].flatMap(([question, column]) => {
    const cell = cellOf(row, column);
    return cell ? [[question, newCases.maskJson(cell, { id, field: column.name, draft })] as const] : [];
  });
  // Only in an export does null say that a person left the question unlabelled on purpose.
  const blanks = [...(layout.fields.has(STAMP) ? layout.labels : [])]
    .filter(([question, column]) => column.isJson && cellOf(row, column) === 'null' && !labels.has(question.id))
    .map(([question]) => [question.id, 'null'] as const);
  return leftOut.length + blanks.length > 0 ? withWrittenLabels(line, [...blanks, ...leftOut]) : line;
}
