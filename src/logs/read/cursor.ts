import { LIMITS } from '../../suite/limits.ts';
import type { JsonText } from '../../text/json-text.ts';
import { HIGH_SEED, hashUnit } from './hashes.ts';

/** Thrown for text that is not valid JSON or not what was expected. It is no Error, since a stack trace is slow. */
export const UNUSUAL = Symbol('unusual');

const code = (character: string): number => character.charCodeAt(0);
export const QUOTE = code('"');
export const OPEN_OBJECT = code('{');
export const OPEN_LIST = code('[');
const [CLOSE_OBJECT, CLOSE_LIST] = [code('}'), code(']')];
const [BACKSLASH, COMMA, COLON, AT, DOT, MINUS, ZERO] = [92, 44, 58, 64, 46, 45, 48];

const table = (read: (character: string) => number): Int32Array =>
  Int32Array.from({ length: 256 }, (_, byte) => read(String.fromCharCode(byte)));

const IS_PLAIN = table((character) => Number(/[ !#-[\]-~]/.test(character)));
const IS_ADDRESS = table((character) => Number(/[\w.+-]/.test(character)));
const ESCAPED = table((character) => code('"\\/\b\f\n\r\t'['"\\/bfnrt'.indexOf(character)] ?? '\0'));
const HEX = table((character) => '0123456789abcdef'.indexOf(character.toLowerCase()));
const WORDS = ['true', 'false', 'null'].map((word) => Buffer.from(word));

// A likeness is a polynomial in the letters. Digits and spaces multiply it by 1 and add 0, which spares a branch.
const PRIME = 0x01000193;
const PRIME_INVERSE = 0x359c449b;
const ADDEND = table((character) => (/[\d\s]/.test(character) ? 0 : code(character.toLowerCase())));
const FACTOR = ADDEND.map((addend) => (addend === 0 ? 1 : PRIME));

const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

/** Reads JSON straight from valid UTF-8 that ends in a line break. It checks all that it passes, and builds nothing. */
export class Cursor {
  at = 0;
  readonly bytes: Buffer;
  /** The second half of a character that takes two UTF-16 units. */
  #pending = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** The next byte that is not a space. */
  peek(): number {
    for (;;) {
      const byte = this.bytes[this.at]!;
      if (byte > 32 || (byte !== 32 && byte !== 9 && byte !== 13)) return byte;
      this.at++;
    }
  }

  #pass(byte: number): void {
    if (this.peek() !== byte) throw UNUSUAL;
    this.at++;
  }

  /** Enters an object or a list, and says whether it has a first item. */
  enter(opening: number): boolean {
    this.#pass(opening);
    if (this.peek() !== (opening === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_LIST)) return true;
    this.at++;
    return false;
  }

  hasNext(opening: number): boolean {
    const byte = this.peek();
    this.at++;
    if (byte === COMMA) return true;
    if (byte === (opening === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_LIST)) return false;
    throw UNUSUAL;
  }

  /** The UTF-16 unit of an escape or of a character that is not plain ASCII. */
  #unit(): number {
    const { bytes } = this;
    const first = bytes[this.at++]!;
    if (first < 32) throw UNUSUAL;
    if (first >= 0x80) {
      let point = first & (first >= 0xf0 ? 7 : first >= 0xe0 ? 15 : 31);
      while ((bytes[this.at]! & 0xc0) === 0x80) point = (point << 6) | (bytes[this.at++]! & 63);
      if (point < 0x10000) return point;
      this.#pending = 0xdc00 | (point & 1023);
      return 0xd7c0 + (point >> 10);
    }
    if (first !== BACKSLASH) return first;
    const letter = bytes[this.at++]!;
    if (ESCAPED[letter] !== 0) return ESCAPED[letter]!;
    if (letter !== 117) throw UNUSUAL;
    let unit = 0;
    for (let digits = 0; digits < 4; digits++) {
      const digit = HEX[bytes[this.at++]!]!;
      if (digit < 0) throw UNUSUAL;
      unit = unit * 16 + digit;
    }
    return unit;
  }

  /** Passes a string, and gives what `hashText` gives for it. */
  hash(seed = HIGH_SEED): number {
    this.#pass(QUOTE);
    const { bytes } = this;
    let hash = seed | 0;
    for (let at = this.at; ; at = this.at) {
      let byte = bytes[at]!;
      for (; IS_PLAIN[byte] === 1; byte = bytes[++at]!) hash = hashUnit(hash, byte);
      this.at = byte === QUOTE ? at + 1 : at;
      if (byte === QUOTE) return hash;
      hash = hashUnit(hash, this.#unit());
      if (byte >= 0xf0) hash = hashUnit(hash, this.#pending);
    }
  }

  key(): number {
    const hash = this.hash();
    this.#pass(COLON);
    return hash;
  }

  #mixString(start: number): number {
    this.#pass(QUOTE);
    const { bytes } = this;
    let hash = start | 0;
    for (let at = this.at; ; at = this.at) {
      const from = at;
      let byte = bytes[at]!;
      for (; IS_PLAIN[byte] === 1 && byte !== AT; byte = bytes[++at]!)
        hash = (Math.imul(hash, FACTOR[byte]!) + ADDEND[byte]!) | 0;
      this.at = at;
      if (byte === QUOTE) {
        this.at++;
        return hash;
      }
      if (byte === AT) {
        // An e-mail address is masked, so it makes no difference: take back what is before the @, and pass the rest.
        while (at > from && IS_ADDRESS[bytes[--at]!] === 1) {
          if (ADDEND[bytes[at]!] !== 0) hash = Math.imul(hash - ADDEND[bytes[at]!]!, PRIME_INVERSE);
        }
        while (IS_ADDRESS[bytes[++this.at]!] === 1);
        continue;
      }
      const unit = this.#unit();
      hash = (unit < 256 ? Math.imul(hash, FACTOR[unit]!) + ADDEND[unit]! : Math.imul(hash, PRIME) + unit) | 0;
      if (byte >= 0xf0) hash = (Math.imul(hash, PRIME) + this.#pending) | 0;
    }
  }

  number(): number {
    const isNegative = this.peek() === MINUS;
    const { bytes, at: start } = this;
    const first = isNegative ? start + 1 : start;
    let at = first;
    let digits = 0;
    let scale = 1;
    while (isDigit(bytes[at]!)) digits = digits * 10 + bytes[at++]! - ZERO;
    if (at === first || (bytes[first] === ZERO && at > first + 1)) throw UNUSUAL;
    if (bytes[at] === DOT) {
      for (at++; isDigit(bytes[at]!); scale *= 10) digits = digits * 10 + bytes[at++]! - ZERO;
      if (scale === 1) throw UNUSUAL;
    }
    const hasExponent = (bytes[at]! | 32) === 101;
    if (hasExponent) {
      if (bytes[++at] === MINUS || bytes[at] === 43) at++;
      if (!isDigit(bytes[at]!)) throw UNUSUAL;
      while (isDigit(bytes[at]!)) at++;
    }
    this.at = at;
    // Up to 15 digits, one division gives exactly the number that JSON.parse gives.
    if (hasExponent || at - first > 15) return Number(bytes.toString('latin1', start, at));
    return (isNegative ? -digits : digits) / scale;
  }

  /** Passes any value, and mixes it into a rough likeness. `depth` is how many objects and lists are around it. */
  value(start = 0, depth = 1): number {
    const first = this.peek();
    if (first === QUOTE) return this.#mixString(start);
    let hash = (Math.imul(start, PRIME) + (first === MINUS || isDigit(first) ? 1 : first)) | 0;
    if (first === OPEN_OBJECT || first === OPEN_LIST) {
      if (depth >= LIMITS.depth) throw UNUSUAL;
      for (let has = this.enter(first); has; has = this.hasNext(first)) {
        if (first === OPEN_OBJECT) {
          hash = this.#mixString(hash);
          this.#pass(COLON);
        }
        hash = this.value((Math.imul(hash, PRIME) + 2) | 0, depth + 1);
      }
    } else if (first < 97) this.number();
    else {
      const word = WORDS[first === 116 ? 0 : first === 102 ? 1 : 2]!;
      for (let at = 0; at < word.length; at++) if (this.bytes[this.at++] !== word[at]) throw UNUSUAL;
    }
    return hash;
  }
}

/**
 * A quick first cut at `likeness`: it catches most near-duplicates, and those that are drawn get the exact test.
 * Undefined for a state that is nested past the limit.
 */
export function roughLikeness(state: JsonText): number | undefined {
  try {
    return new Cursor(Buffer.from(`${state}\n`)).value();
  } catch (thrown) {
    if (thrown !== UNUSUAL) throw thrown;
    return undefined;
  }
}
