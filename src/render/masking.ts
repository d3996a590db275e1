import { DETAIL_NAMES, type DetailKind } from '../cases/details.ts';
import type { MaskCounts } from '../cases/mask.ts';
import { count } from '../text/words.ts';

/** `2 e-mail addresses, 1 phone number`, or nothing. */
function describeMasked(masked: MaskCounts): string {
  const kinds = (Object.keys(DETAIL_NAMES) as DetailKind[]).filter((kind) => masked[kind]);
  return kinds.map((kind) => count(masked[kind]!, ...DETAIL_NAMES[kind])).join(', ');
}

/** Null stands for masking that was turned off. */
export function maskingLine(masked: MaskCounts | null): string {
  if (masked === null) return 'Nothing was masked, because of --no-mask. Read the cases before you commit them.';
  const what = describeMasked(masked);
  const limit = 'Masking cannot find names, street addresses, passwords or other free text: read before you commit.';
  return `${what === '' ? 'Found nothing to mask.' : `Masked ${what}.`} ${limit}`;
}
