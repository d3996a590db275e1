import { describeMasked, type MaskCounts } from '../curate/mask.ts';

/** Null stands for masking that was turned off. */
export function maskingLine(masked: MaskCounts | null): string {
  if (masked === null) return 'Nothing was masked, because of --no-mask. Read the cases before you commit them.';
  const what = describeMasked(masked);
  const limit = 'Masking cannot find names, street addresses, passwords or other free text: read before you commit.';
  return `${what === '' ? 'Found nothing to mask.' : `Masked ${what}.`} ${limit}`;
}
