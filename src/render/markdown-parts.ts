import { editName, editSummary } from '../commands/report/phrases.ts';
import type { Edit } from '../gate/edits.ts';
import { markdownText } from '../text/markdown.ts';
import { thousands } from '../text/numbers.ts';
import { clip } from '../text/strings.ts';
import { elided, wordDiff } from '../text/word-diff.ts';

/** How much of everything a comment has room for. */
export interface Room {
  /** Items of a list, and rows of a table of classes or questions. */
  items: number;
  /** Rows of a table of cases. */
  cases: number;
  /** Notices and skipped cases, which are the last to be cut. */
  notices: number;
  /** Characters of a sentence. A case's text gets less. */
  characters: number;
}

/** A paragraph, list or table; nothing if it is empty. */
export type Block = string | false | null | undefined;

export function text(raw: string, { characters }: Room): string {
  return markdownText(clip(raw, characters).trim());
}

export function joined(blocks: readonly Block[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

export function section(heading: string, ...blocks: Block[]): Block {
  return blocks.some(Boolean) && joined([`### ${heading}`, ...blocks]);
}

/** The title is HTML and not Markdown, so it takes no text of the user's. */
export function folded(title: string, ...blocks: Block[]): Block {
  return blocks.some(Boolean) && joined([`<details><summary>${title}</summary>`, ...blocks, '</details>']);
}

const rest = (hidden: number): string => `… and ${thousands(hidden)} more`;

export function list<T>(items: readonly T[], most: number, show: (item: T) => string): Block {
  const lines = [...items.slice(0, most).map(show), ...(items.length > most ? [rest(items.length - most)] : [])];
  return lines.map((line) => `- ${line}`).join('\n');
}

/** A heading that ends in a colon is of a column of numbers. */
export function table<T>(headings: string[], items: readonly T[], most: number, cells: (item: T) => string[]): Block {
  if (items.length === 0) return undefined;
  const rows = [
    headings.map((heading) => heading.replace(/:$/, '')),
    headings.map((heading) => (heading.endsWith(':') ? '--:' : '---')),
    ...items.slice(0, most).map(cells),
  ];
  return joined([
    rows.map((row) => `| ${row.join(' | ')} |`).join('\n'),
    items.length > most && rest(items.length - most),
  ]);
}

/** An edit with its word diff. */
export function editItem(edit: Edit, room: Room): string {
  if (edit.kind === 'changed' || edit.kind === 'unknown') return text(editSummary(edit), room);
  const segments = elided(wordDiff(edit.before, edit.after), 60);
  const diff = segments.slice(0, room.items * 2).map(({ kind, text: words }) => {
    const shown = markdownText(clip(words, room.characters));
    return kind === 'same' ? shown : kind === 'added' ? `<ins>${shown}</ins>` : `<del>${shown}</del>`;
  });
  const name = text(edit.kind === 'reworded' ? editName(edit) : editSummary(edit), room);
  return `<b>${name}</b>: ${diff.join('')}${segments.length > diff.length ? ' …' : ''}`;
}
