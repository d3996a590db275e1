import type { CaseReplacement } from '../cases/new-case.ts';
import type { Words } from '../messages/say.ts';
import { message } from '../model/message.ts';
import type { MaskCounts } from '../text/mask/mask.ts';
import { DETAIL_KINDS } from '../text/mask/stand-ins.ts';
import { plain } from '../text/strings.ts';
import { type Screen, wrap } from './layout.ts';

/** Null stands for masking that was turned off. */
export function maskingLine(masked: MaskCounts | null, words: Words): string {
  if (masked === null) return words('masking.off');
  const counts = DETAIL_KINDS.flatMap((kind) => (masked[kind] ? { kind, n: masked[kind] } : []));
  return counts.length === 0 ? words('masking.foundNothing') : words('masking.masked', { counts });
}

const MOST_SHOWN = 10;

/** Where each stand-in is, ready for the terminal. */
export function replacementLines(replacements: readonly CaseReplacement[], screen: Screen): string[] {
  const { words } = screen;
  const lines = replacements.slice(0, MOST_SHOWN).map(({ id, field, kind, standIn }) => {
    const place = [id ?? [], field || []].flat().join(' ');
    return words('masking.replaced', { place, kind: message('masking.kinds', { kinds: [kind] }), standIn });
  });
  if (replacements.length > MOST_SHOWN)
    lines.push(words('masking.moreInJson', { n: replacements.length - MOST_SHOWN }));
  return lines.flatMap((line) => wrap(plain(line), screen, '    ', '  '));
}
