import type { DetailKind, StandIn } from './stand-ins.ts';

/** One way in which a kind of detail is written. Every pattern takes time in proportion to the text. */
export interface DetailForm {
  kind: DetailKind;
  pattern: RegExp;
  /** The pattern reads the text as it was written, since in a password `%20` is no space. */
  isVerbatim?: boolean;
  /** `before` starts with the field's name if the text is short of context. */
  accepts(found: string, before: string, after: string): boolean;
  standIn: StandIn;
  isStandIn(found: string): boolean;
}

/** Where a text is within a JSON value. */
export interface TextPlace {
  /** The keys and positions that lead to it. */
  path: readonly (string | number)[];
  /** The key that was written last before it. */
  lastKey: string;
}

/** Everything that masking looks for. */
export interface MaskRules {
  /** Where two overlap, the earlier one wins. */
  forms: readonly DetailForm[];
  /** A quick test of a whole value as JSON, which most fail. */
  mayHold: RegExp;
  /** The same for one text, with its field's name. */
  hasAny: RegExp;
  /** How many characters before a detail may say what it is. */
  context: number;
  fieldName(place: TextPlace): string;
}

export interface Detail {
  form: DetailForm;
  start: number;
  /** With full-width characters narrowed. */
  found: string;
}

const AFTER = 24;
const DISGUISED =
  /[\uff01-\uff5e]|[\u00a0\u2009\u202f\u3000]|[\u2010-\u2015\u2212]|\\[nrt]|\\u[\da-f]{4}|%(?:2[02bc]|3[ad]|0a)/gi;

/** Narrows full-width characters, and blanks the escapes of JSON or a URL inside the text. Nothing moves. */
function undisguised(text: string): string {
  return text.replace(DISGUISED, (found) => {
    if (found >= '\uff01') return String.fromCharCode(found.charCodeAt(0) - 0xfee0);
    return found >= '\u2010' && found <= '\u2212' && found !== '\u202f' ? '-' : ' '.repeat(found.length);
  });
}

/** The personal details in a text, in order, without the stand-ins. */
export function detailsIn(original: string, place: TextPlace, rules: MaskRules): Detail[] {
  const text = undisguised(original);
  const { context, hasAny } = rules;
  const name = rules.fieldName(place).slice(-context);
  if (!hasAny.test(text) && !hasAny.test(name)) return [];
  const details: Detail[] = [];
  let taken: Uint8Array | undefined;
  for (const form of rules.forms) {
    const { pattern } = form;
    const source = form.isVerbatim ? original : text;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
      const { 0: found, index: start } = match;
      const end = start + found.length;
      const before = start < context ? `${name}:${text.slice(0, start)}` : text.slice(start - context, start);
      if (taken?.subarray(start, end).includes(1) || !form.accepts(found, before, text.slice(end, end + AFTER))) {
        pattern.lastIndex = start + 1;
        continue;
      }
      taken ??= new Uint8Array(text.length);
      taken.fill(1, start, end);
      if (!form.isStandIn(found)) details.push({ form, start, found });
    }
  }
  return details.sort((a, b) => a.start - b.start);
}
