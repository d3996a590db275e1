import { editName } from '../commands/report/phrases.ts';
import type { WordedEdit } from '../commands/report/types.ts';
import type { Words } from '../messages/say.ts';
import type { Message } from '../model/message.ts';
import { markdownText } from '../text/markdown.ts';
import { clip } from '../text/strings.ts';
import { elided, wordDiff } from '../text/word-diff.ts';

/** How much of everything a comment has room for. */
export interface CommentSize {
  /** Items of a list, and rows of a table of classes or questions. */
  items: number;
  /** Rows of a table of cases. */
  cases: number;
  /** Notices and skipped cases, which are the last to be cut. */
  notices: number;
  /** Characters of a sentence. A case's text gets less. */
  characters: number;
}

/** What a comment is written for. */
export interface CommentStyle extends CommentSize {
  words: Words;
}

/** A paragraph, list or table; nothing if it is empty. */
export type MarkdownBlock = string | false | null | undefined;

/** Cut to size and escaped. */
export function text(raw: string | Message, { characters, words }: CommentStyle): string {
  return markdownText(clip(typeof raw === 'string' ? raw : words.say(raw), characters).trim());
}

export function joined(blocks: readonly MarkdownBlock[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

export function section(heading: string, ...blocks: MarkdownBlock[]): MarkdownBlock {
  return blocks.some(Boolean) && joined([`### ${heading}`, ...blocks]);
}

/** The title is HTML and not Markdown, so it takes no text of the user's. */
export function folded(title: string, ...blocks: MarkdownBlock[]): MarkdownBlock {
  return blocks.some(Boolean) && joined([`<details><summary>${title}</summary>`, ...blocks, '</details>']);
}

export function list<T>(items: readonly T[], most: number, words: Words, show: (item: T) => string): MarkdownBlock {
  const lines = items.slice(0, most).map(show);
  if (items.length > most) lines.push(words('markdown.more', { n: items.length - most }));
  return lines.map((line) => `- ${line}`).join('\n');
}

/** `align` has an `l` or `r` per column. */
export function table<T>(
  { headings, align }: { headings: string[]; align: string },
  items: readonly T[],
  most: number,
  words: Words,
  cells: (item: T) => string[],
): MarkdownBlock {
  if (items.length === 0) return undefined;
  const rows = [headings, [...align].map((side) => (side === 'r' ? '--:' : '---')), ...items.slice(0, most).map(cells)];
  return joined([
    rows.map((row) => `| ${row.join(' | ')} |`).join('\n'),
    items.length > most && words('markdown.more', { n: items.length - most }),
  ]);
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
