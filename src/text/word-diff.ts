import { diffWordsWithSpace } from 'diff';

export interface Segment {
  kind: 'same' | 'removed' | 'added';
  text: string;
}

/** Past this many changed words a diff is a rewrite, and slow to find. */
const MOST_EDITS = 600;

/** What changed, by word; by character in Chinese. A run of changed words is one removal and one addition. */
export function wordDiff(before: string | null, after: string | null): Segment[] {
  const parts = diffWordsWithSpace(before ?? '', after ?? '', { maxEditLength: MOST_EDITS }) ?? [
    { value: before ?? '', removed: true, added: false },
    { value: after ?? '', removed: false, added: true },
  ];
  const segments: Segment[] = [];
  let [removed, added] = ['', ''];
  const flush = (): void => {
    // A space that ends both sides is no part of the change.
    const gap = removed.endsWith(' ') && added.endsWith(' ') ? ' ' : '';
    if (removed.length > gap.length) segments.push({ kind: 'removed', text: gap ? removed.slice(0, -1) : removed });
    if (added.length > gap.length) segments.push({ kind: 'added', text: gap ? added.slice(0, -1) : added });
    if (gap) segments.push({ kind: 'same', text: gap });
    [removed, added] = ['', ''];
  };
  for (const [at, part] of parts.entries()) {
    const isGap = !part.added && !part.removed && part.value.trim() === '' && at > 0 && at < parts.length - 1;
    if (part.removed || isGap) removed += part.value;
    if (part.added || isGap) added += part.value;
    if (part.added || part.removed || isGap) continue;
    flush();
    segments.push({ kind: 'same', text: part.value });
  }
  flush();
  return segments;
}

/** Cuts long unchanged stretches down to about `context` characters beside each change. */
export function elided(segments: readonly Segment[], context: number): Segment[] {
  return segments.map((segment, at) => {
    const { kind, text } = segment;
    const [hasBefore, hasAfter] = [at > 0, at < segments.length - 1];
    if (kind !== 'same' || text.length <= context * (Number(hasBefore) + Number(hasAfter)) + 10) return segment;
    const characters = [...text];
    const head = hasBefore ? characters.slice(0, context).join('') : '';
    const tail = hasAfter ? characters.slice(-context).join('') : '';
    // A word that was cut in two is dropped.
    return { kind, text: `${head.replace(/ [\w']*$/, ' ')}…${tail.replace(/^[\w']* /, ' ')}` };
  });
}
