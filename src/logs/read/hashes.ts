import { LIMITS } from '../../suite/limits.ts';
import { isObject } from '../../text/json-text.ts';
import type { CallSummary } from './call.ts';

// These have 32 bits and are quick enough for every line of a log, which SHA-256 is not.
// Changing any of them changes the calls that a seed draws.

const FIRST_SEED = 0x1b873593;
const SECOND_SEED = 0x27d4eb2f;

/** V8 has many kinds of string, and looking this up on each for every character triples the time of a hash. */
const { charCodeAt } = String.prototype;

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x5bd1e995);
  return mixed ^ (mixed >>> 15);
}

export type IdHashes = Pick<CallSummary, 'idHash' | 'secondIdHash'>;

export function hashId(id: string): IdHashes {
  let idHash = FIRST_SEED;
  let secondIdHash = SECOND_SEED;
  for (let at = 0, { length } = id; at < length; at++) {
    const unit = charCodeAt.call(id, at);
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

const PRIME = 0x01000193;
const add = (hash: number, value: number): number => (Math.imul(hash, PRIME) + value) | 0;

/** Each UTF-16 unit as it counts: the first 256 in lower case, with 0 for digits and spaces. */
const FOLDED = new Uint16Array(2 ** 16).map((_, unit) => {
  if (unit > 255) return unit;
  const character = String.fromCharCode(unit);
  return /[\d\s]/.test(character) ? 0 : character.toLowerCase().charCodeAt(0);
});
const ADDRESS = /(?:(?<![\w.+-])[\w.+-]+)?@[\w.+-]*/g;

function addText(start: number, given: string): number {
  const text = given.includes('@') ? given.replace(ADDRESS, '') : given;
  let hash = start | 0;
  for (let at = 0, { length } = text; at < length; at++) {
    const folded = FOLDED[charCodeAt.call(text, at)] ?? 0;
    // This is `add`, except that a 0 changes nothing. An `if` would be mispredicted at every space.
    hash = (Math.imul(hash, 1 + (PRIME - 1) * Number(folded !== 0)) + folded) | 0;
  }
  return hash;
}

function addValue(start: number, value: unknown, depth: number): number | undefined {
  if (typeof value === 'string') return addText(start, value);
  if (typeof value === 'number') return add(start, 1);
  if (!isObject(value) && !Array.isArray(value)) return add(start, String(value).charCodeAt(0));
  if (depth >= LIMITS.depth) return undefined;
  let hash: number | undefined = add(start, (isObject(value) ? '{' : '[').charCodeAt(0));
  if (isObject(value)) {
    for (const key in value) if (hash !== undefined) hash = addValue(add(addText(hash, key), 2), value[key], depth + 1);
  } else {
    for (const item of value) if (hash !== undefined) hash = addValue(add(hash, 2), item, depth + 1);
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
