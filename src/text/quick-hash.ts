// These have 32 bits and are quick enough for every line of a log, which SHA-256 is not.
// Changing any of them changes the calls that a seed draws.

const FIRST_SEED = 0x1b873593;
export const SECOND_SEED = 0x27d4eb2f;

/** V8 has many kinds of string, and looking this up on each for every character triples the time of a hash. */
export const { charCodeAt } = String.prototype;

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x5bd1e995);
  return mixed ^ (mixed >>> 15);
}

/** An id is known by two hashes, since a million ids would collide in one. */
export interface IdHashes {
  idHash: number;
  secondIdHash: number;
}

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
