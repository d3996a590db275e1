import { NUMBER_FORMS } from './number-details.ts';

export const DETAIL_KINDS = ['email', 'phone', 'card', 'nationalId', 'apiKey'] as const;
export type DetailKind = (typeof DETAIL_KINDS)[number];

/** One way in which a kind of detail is written. Every pattern takes time in proportion to the text. */
export interface DetailForm {
  kind: DetailKind;
  pattern: RegExp;
  accepts(found: string, before: string): boolean;
  /** `serial` is two digits that tell the details of one state apart. */
  standIn(found: string, serial: string): string;
  /** The serial that `found` has, if it is a stand-in. */
  serialOf(found: string): string;
}

export interface Detail {
  form: DetailForm;
  start: number;
  /** With full-width characters narrowed. */
  found: string;
}

const email: DetailForm = {
  kind: 'email',
  pattern: /(?<![\w.+À-ɏ-])(?:[od]')?[\w.+À-ɏ-]+(?:@|%40)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}/gi,
  accepts: (found) => !/^git@|@\dx\.(?:png|jpe?g|gif|webp|svg)$/i.test(found),
  standIn: (_, serial) => `person${serial}@example.com`,
  serialOf: (found) => found.slice(6, 8),
};

const VENDOR =
  /sk-(?:proj-|ant-|or-)?|[spr]k_(?:live|test)_|(?:apikey|tsk?|vck|gsk|whsec|gh[pousr]|github_pat|npm|hf)_|glpat-|xox[abeprs]-|AKIA|ASIA|AKID|LTAI|AIza/;
const KEY_PREFIX = new RegExp(`^(?:${VENDOR.source})`);
const KEY_NAME =
  /(?:bearer|authorization\W{1,4}basic|(?:(?:api|access|secret|private|app)[ _-]?|(?<![\w-])(?<!(?:cache|idempotency|primary) ))key|secret|token|密钥|秘钥|令牌)(?:[\s:="'\\`(<“‘「【]|is|是|为){0,6}$/i;

function apiKey(pattern: RegExp, accepts: DetailForm['accepts']): DetailForm {
  return {
    kind: 'apiKey',
    pattern,
    accepts,
    standIn: (found, serial) => `${KEY_PREFIX.exec(found)?.[0] ?? ''}EXAMPLEKEY${serial}`,
    serialOf: (found) => found.slice(-2),
  };
}

/** Such as an error code or a path: `ERR_TOKEN_EXPIRED_401`, `hf_hub_timeout_30s`. */
function isWords(found: string): boolean {
  const parts = found.split(/[_/.-]/);
  const words = parts.filter((part) => /^(?:[A-Z]?[a-z]{3,14}|[A-Z]{3,14})\d?$/.test(part) && /[^a-f\d]/i.test(part));
  return parts.length > 2 && words.length > 1 && parts.every((part) => part.length < 5 || words.includes(part));
}

function looksRandom(found: string): boolean {
  const start = found.slice(0, 64);
  return (/\d/.test(found) || /[a-z][A-Z].*[a-z][A-Z]/.test(start)) && !isWords(start);
}

const FORMS: DetailForm[] = [
  apiKey(/(?<=PRIVATE KEY-----\s{1,4})[\w+/=][\w+/=\s]*[\w+/=]/g, () => true),
  email,
  apiKey(/(?<![\w-])eyJ[\w-]+\.eyJ[\w-]+\.[\w-]*/g, () => true),
  apiKey(/(?<![\w-])SG\.[\w-]{22}\.[\w-]{43}/g, () => true),
  apiKey(new RegExp(String.raw`(?<![\w-])(?:${VENDOR.source})[\w-]{16}[\w-]*`, 'g'), (found) =>
    found.startsWith('AKIA') ? true : looksRandom(found),
  ),
  apiKey(/(?<![\w+/.-])[\w+/.-]{15}[\w+/.-]*\w={0,2}/g, (found, before) => KEY_NAME.test(before) && looksRandom(found)),
  ...NUMBER_FORMS,
];

const CONTEXT = 32;
const HAS_ANY = /[\d@]|[\w+/.-]{16}/;
const DISGUISED =
  /[\uff01-\uff5e]|[\u00a0\u2009\u202f\u3000]|[\u2010-\u2015\u2212]|\\[nrt]|\\u[\da-f]{4}|%(?:2[02bc]|3[ad]|0a)/gi;

/** Narrows full-width characters, and blanks the escapes of JSON or a URL inside the text. Nothing moves. */
function undisguised(text: string): string {
  return text.replace(DISGUISED, (found) => {
    if (found >= '\uff01') return String.fromCharCode(found.charCodeAt(0) - 0xfee0);
    return found >= '\u2010' && found <= '\u2212' && found !== '\u202f' ? '-' : ' '.repeat(found.length);
  });
}

/** The personal details in a text, in order, without the stand-ins. `key` is that of the field which holds it. */
export function detailsIn(original: string, key: string): Detail[] {
  const text = undisguised(original);
  if (!HAS_ANY.test(text)) return [];
  const details: Detail[] = [];
  let taken: Uint8Array | undefined;
  for (const form of FORMS) {
    const { pattern } = form;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const { 0: found, index: start } = match;
      const end = start + found.length;
      const before =
        start < CONTEXT ? `${key.slice(-CONTEXT)}:${text.slice(0, start)}` : text.slice(start - CONTEXT, start);
      if (taken?.subarray(start, end).includes(1) || !form.accepts(found, before)) {
        pattern.lastIndex = start + 1;
        continue;
      }
      taken ??= new Uint8Array(text.length);
      taken.fill(1, start, end);
      const serial = form.serialOf(found);
      if (!/^\d\d$/.test(serial) || form.standIn(found, serial) !== found) details.push({ form, start, found });
    }
  }
  return details.sort((a, b) => a.start - b.start);
}
