import { editName } from '../commands/report/phrases.ts';
import type { WordedEdit } from '../commands/report/types.ts';
import type { Words } from '../messages/say.ts';
import type { Message } from '../model/message.ts';
import { markdownText } from '../text/markdown.ts';
import { clip } from '../text/strings.ts';
import { elided, wordDiff } from '../text/word-diff.ts';

/** A comment's language, and how much of everything it has room for. */
export interface CommentStyle {
  words: Words;
  /** Items of a list, and rows of a table of classes or questions. */
  items: number;
  /** Rows of a table of cases. */
  cases: number;
  /** Notices and skipped cases, which are the last to be cut. */
  notices: number;
  /** Characters of a sentence. A case's text gets less. */
  characters: number;
}

const TABLES = {
  lost: { columns: ['lost', 'rightBefore', 'rightNow', 'of', 'cost', 'size'], align: 'lrrrrl' },
  won: { columns: ['won', 'rightBefore', 'rightNow', 'of', 'cost', 'size'], align: 'lrrrrl' },
  cases: { columns: ['case', 'line', 'label', 'before', 'now', 'text'], align: 'lrllll' },
  figures: {
    columns: ['question', 'cases', 'accuracy', 'interval', 'was', 'ece', 'broken', 'fixed'],
    align: 'lrrrrrrr',
  },
} as const;
type TableName = keyof typeof TABLES;

/** A paragraph, list or table; nothing if it is empty. */
export type Block = string | false | null | undefined;

/** Cut to size and escaped. */
export function text(raw: string | Message, { characters, words }: CommentStyle): string {
  return markdownText(clip(typeof raw === 'string' ? raw : words.say(raw), characters).trim());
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

/** The line that says how many items past `most` were left out, if any were. */
export function leftOut({ length }: readonly unknown[], most: number, words: Words): string[] {
  return length > most ? [words('markdown.more', { n: length - most })] : [];
}

export function list<T>(items: readonly T[], most: number, words: Words, show: (item: T) => string): Block {
  return [...items.slice(0, most).map(show), ...leftOut(items, most, words)].map((line) => `- ${line}`).join('\n');
}

/** The cells come escaped. `align` has an `l` or `r` per column. */
export function markdownTable(head: readonly string[], rows: readonly string[][], align: string): Block {
  const sides = head.map((_, column) => (align[column] === 'r' ? '--:' : '---'));
  return rows.length > 0 && [head, sides, ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

export function table<T>(name: TableName, items: T[], most: number, words: Words, cells: (item: T) => string[]): Block {
  const { columns, align } = TABLES[name];
  const head = columns.map((column) => words(`markdown.column.${column}`));
  return joined([markdownTable(head, items.slice(0, most).map(cells), align), ...leftOut(items, most, words)]);
}

/** An edit with its word diff. */
export function editItem(edit: WordedEdit, style: CommentStyle): string {
  if (edit.kind === 'changed' || edit.kind === 'unknown') return text(edit, style);
  const segments = elided(wordDiff(edit.before, edit.after), 60);
  const diff = segments.slice(0, style.items * 2).map(({ kind, text: words }) => {
    const shown = markdownText(clip(words, style.characters));
    return kind === 'same' ? shown : kind === 'added' ? `<ins>${shown}</ins>` : `<del>${shown}</del>`;
  });
  const name = text(edit.kind === 'reworded' ? editName(edit) : edit, style);
  const cut = segments.length > diff.length ? ' …' : '';
  return style.words('phrase.titled', { title: `<b>${name}</b>`, text: diff.join('') + cut });
}
