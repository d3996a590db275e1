import { hashId, type IdHashes, mix, SECOND_SEED } from '../../text/quick-hash.ts';
import type { CallSummary } from './call.ts';

// Changing any of these changes the calls that a seed draws.

/** As much of both hashes as one number holds. */
export function idKey({ idHash, secondIdHash }: IdHashes): number {
  return (secondIdHash >> 11) * 2 ** 32 + idHash;
}

export function hashContent(idHash: number, text: number, time: string): number {
  return mix(mix(mix(SECOND_SEED, idHash), text), hashId(time).idHash);
}

/** The content hash of a call that is the `n`th repeat of one with this hash. */
export function hashRepeat(contentHash: number, n: number): number {
  return mix(mix(contentHash, n), 3);
}

/** A call's place in a random order. It follows from the content, so how the log is split or packed does not matter. */
export function rankOf({ contentHash }: CallSummary, seed: number): number {
  return mix(mix(mix(contentHash, seed), 1), 2);
}
