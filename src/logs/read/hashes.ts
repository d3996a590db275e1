import { LIMITS } from '../../suite/limits.ts';
import type { CallSummary } from './call.ts';

// These have 32 bits and are quick enough for every line of a log, which SHA-256 is not.
// Changing any of them changes the calls that a seed draws.

const FIRST_SEED = 0x1b873593;
const SECOND_SEED = 0x27d4eb2f;

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x5bd1e995);
  return mixed ^ (mixed >>> 15);
}

export type IdHashes = Pick<CallSummary, 'idHash' | 'secondIdHash'>;

export function hashId(id: string): IdHashes {
  let idHash = FIRST_SEED;
  let secondIdHash = SECOND_SEED;
  for (let at = 0; at < id.length; at++) {
    const unit = id.charCodeAt(at);
    idHash = mix(idHash, unit);
    secondIdHash = mix(secondIdHash, unit);
  }
  return { idHash, secondIdHash };
}

/** As much of both hashes as one number holds. */
export function idKey({ idHash, secondIdHash }: IdHashes): number {
  return (secondIdHash >> 11) * 2 ** 32 + idHash;
}

export function hashContent(idHash: number, likeness: number, time: string): number {
  return mix(mix(mix(SECOND_SEED, idHash), likeness), hashId(time).idHash);
}

/** A call's place in a random order. It follows from the content, so how the log is split or packed does not matter. */
export function rankOf({ contentHash }: CallSummary, seed: number): number {
  return mix(mix(mix(contentHash, seed), 1), 2);
}

const add = (hash: number, value: number): number => (Math.imul(hash, 0x01000193) + value) | 0;

/** The first 256 characters in lower case, with 0 for digits and spaces. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, unit) => {
  const character = String.fromCharCode(unit);
  return /[\d\s]/.test(character) ? 0 : character.toLowerCase().charCodeAt(0);
});
const ADDRESS = /(?:(?<![\w.+-])[\w.+-]+)?@[\w.+-]*/g;

function addText(start: number, given: string): number {
  const text = given.includes('@') ? given.replace(ADDRESS, '') : given;
  let hash = start;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    const folded = unit < 256 ? FOLDED[unit] : unit;
    if (folded) hash = add(hash, folded);
  }
  return hash;
}

function addValue(start: number, value: unknown, depth: number): number | undefined {
  if (typeof value === 'string') return addText(start, value);
  if (typeof value === 'number') return add(start, 1);
  if (typeof value !== 'object' || value === null) return add(start, String(value).charCodeAt(0));
  if (depth >= LIMITS.depth) return undefined;
  const isList = Array.isArray(value);
  let hash: number | undefined = add(start, (isList ? '[' : '{').charCodeAt(0));
  for (const key of Object.keys(value)) {
    hash = addValue(add(isList ? hash : addText(hash, key), 2), Reflect.get(value, key), depth + 1);
    if (hash === undefined) break;
  }
  return hash;
}

/**
 * A quick first cut at `likeness`, from a parsed state. It catches most near-duplicates, and the calls that are drawn
 * get the exact test. Undefined for a state that is nested past the limit.
 */
export function roughLikeness(state: unknown): number | undefined {
  return addValue(0, state, 1);
}
