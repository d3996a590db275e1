import { digestOf } from '../text/digest.ts';
import { compact, type JsonText } from '../text/json-text.ts';
import { unique } from '../text/lists.ts';
import { maskJson } from '../text/mask/mask.ts';
import { maskAsBefore } from './old-masking.ts';
import { hashState } from './state-hashes.ts';

// An escaped backslash is matched only so that the letter after it is not taken for an escape.
const folded = (masked: JsonText): string =>
  digestOf(
    masked
      .normalize('NFKC')
      .toLowerCase()
      .replace(/(\\\\)|\\[nrtf]|[\s\u200b]+|\d/g, '$1'),
  );

/** Equal for states that differ only in spacing, letter case, digits or the details that masking hides. */
export function likeness(state: JsonText): string {
  return folded(maskJson(compact(state)));
}

/** For a state that comes in: its likeness, and those that it has as a case or a discard that jevreg 0.1 masked. */
export function likenesses(state: JsonText): string[] {
  const old = maskAsBefore(compact(state));
  return unique([likeness(state), likeness(old), folded(old)]);
}

/** As `likeness`, but numbers that may decide the answer count. For a state with none of those, the two are equal. */
export function exactLikeness(state: JsonText): string {
  const numbers = /\d/.test(state) && hashState(JSON.parse(maskJson(state)))?.numbers;
  return numbers ? `${likeness(state)} ${numbers}` : likeness(state);
}
