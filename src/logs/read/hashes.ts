import { ID_HIGH, LIKENESS, type Row } from './row.ts';

/** An id is known by two hashes, since a million ids would collide in one. */
export const HIGH_SEED = 0x1b873593;
export const LOW_SEED = 0x27d4eb2f;

export function hashUnit(hash: number, unit: number): number {
  const mixed = Math.imul(hash ^ unit, 0x5bd1e995);
  return mixed ^ (mixed >>> 15);
}

/** 32 bits, and quick enough for every line of a log, which SHA-256 is not. */
export function hashText(text: string, seed = HIGH_SEED): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = hashUnit(hash, text.charCodeAt(at));
  return hash;
}

export const idHigh = (id: string): number => hashText(id, HIGH_SEED);
export const idLow = (id: string): number => hashText(id, LOW_SEED);

/** By content and not by position, so that the same traffic gives the same sample however it is split or packed. */
export function rankOf(row: Row, timeHash: number, seed: number): number {
  const content = hashUnit(hashUnit(hashUnit(LOW_SEED, row[ID_HIGH]!), row[LIKENESS]!), timeHash);
  return hashUnit(hashUnit(hashUnit(content, seed), 1), 2);
}
