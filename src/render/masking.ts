import { DETAIL_KINDS } from '../cases/details.ts';
import type { MaskCounts } from '../cases/mask.ts';
import type { Words } from '../messages/say.ts';

/** Null stands for masking that was turned off. */
export function maskingLine(masked: MaskCounts | null, words: Words): string {
  if (masked === null) return words('masking.off');
  const counts = DETAIL_KINDS.flatMap((kind) => (masked[kind] ? { kind, n: masked[kind] } : []));
  return counts.length === 0 ? words('masking.foundNothing') : words('masking.masked', { counts });
}
