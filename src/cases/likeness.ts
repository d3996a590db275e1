import { digestOf } from '../text/digest.ts';
import { compact, type JsonText } from '../text/json-text.ts';
import { maskState } from './mask.ts';

/** Equal for states that differ only in spacing, letter case, digits or the details that masking hides. */
export function likeness(state: JsonText): string {
  const folded = maskState(compact(state)).state.normalize('NFKC').toLowerCase();
  // An escaped backslash is matched only so that the letter after it is not taken for an escape.
  return digestOf(folded.replace(/(\\\\)|\\[nrtf]|[\s\u200b]+|\d/g, '$1'));
}
