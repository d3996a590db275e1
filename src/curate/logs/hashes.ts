import { LIMITS } from '../../suite/limits.ts';

const PRIME = 0x01000193;

export function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** 32 bits, and quick enough for every line of a log, which SHA-256 is not. */
export function hashText(text: string, seed: number): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x5bd1e995);
    hash ^= hash >>> 15;
  }
  return scramble(hash);
}

/** An id is known by two hashes, since a million ids would collide in one. */
export const idHigh = (id: string): number => hashText(id, 0x1b873593);
export const idLow = (id: string): number => hashText(id, 0x27d4eb2f);

const AT = 64;
const EMAIL = /[\w.+-]{1,64}@[\w.-]+/g;

function mixText(text: string, start: number): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > AT) hash = Math.imul(hash ^ (code < 128 ? code | 32 : code), PRIME);
    else if (code === AT) return mixText(text.replace(EMAIL, '').replaceAll('@', ''), start);
    else if (code > 32 && (code < 48 || code > 57)) hash = Math.imul(hash ^ code, PRIME);
  }
  return hash;
}

function mix(value: unknown, start: number, depth: number): number | undefined {
  if (typeof value === 'string') return mixText(value, start);
  if (typeof value === 'number') return Math.imul(start ^ 1, PRIME);
  if (typeof value !== 'object' || value === null) return mixText(String(value), start);
  // The case's own line is one more level.
  if (depth + 1 >= LIMITS.depth) return undefined;
  let hash: number | undefined = start;
  for (const key in value) {
    hash = mix((value as Record<string, unknown>)[key], Math.imul(mixText(key, hash) ^ 2, PRIME), depth + 1);
    if (hash === undefined) break;
  }
  return hash;
}

/**
 * A quick first cut at `likeness`, for a parsed state: it catches most near-duplicates, and those that are drawn get
 * the exact test. Undefined for a state that is nested past the limit.
 */
export function roughLikeness(state: unknown): number | undefined {
  return mix(state, 0x2545f491, 0);
}
