import type { JsonText } from '../text/json-text.ts';
import { RESIDENT } from '../text/mask/accounts.ts';
import type { DetailForm, MaskRules } from '../text/mask/details.ts';
import { Masker } from '../text/mask/mask.ts';
import {
  cardStandIn,
  digitsOf,
  idStandIn,
  luhnDigit,
  phoneStandIn,
  residentCheck,
  residentStandIn,
} from '../text/mask/stand-ins.ts';

// The rules of jevreg 0.1, which must never change. Nothing is written with them. They recognise a row or a call that
// 0.1 masked into a case, or into a digest in discarded.jsonl, when it comes in again.

type Accepts = (found: string, before: string) => boolean;

interface OldForm extends Omit<DetailForm, 'isStandIn'> {
  /** The serial that `found` has, if it is a stand-in. */
  serialOf(found: string): string;
}

/** A number that is no part of a longer number, a decimal or a code. */
function alone(pattern: RegExp): RegExp {
  const start = String.raw`(?=[\d(+])(?<!\d|\d\.|[a-z](?<!tel|phone|mobile|vx|wx|weixin|wechat|qq|card|visa|id|no))`;
  return new RegExp(String.raw`${start}(?:${pattern.source})(?![\da-z]|\.\d*[1-9])`, 'gi');
}

/** Whether the words just before a number, or its key, say what it is. */
function named(words: RegExp): (before: string) => boolean {
  const filler = String.raw`(?:[\s_:=#."'-]|号码?|號碼?|编号|番号|是|为|は|is|at|on|me|no|num|number|id){0,8}$`;
  const pattern = new RegExp(`(?:${words.source})${filler}`, 'i');
  return (before) => pattern.test(before);
}

const namesOrder = named(
  /order|\bord|invoice|tracking|transaction|ticket[_ ]?id|timestamp|\bsku|[订訂运工][单單]|单号|流水|交易|注文/,
);
/** Not where the sentence has ended, as in "about my order. 415-867-5309". */
const isOrder = (before: string): boolean => namesOrder(before) && !/(?:order|invoice)(?:\.| -) +$/i.test(before);
const isQuantity = named(/amount|price|revenue|total|bytes|size|金额|[$€£¥￥]/);
const isPhone = named(
  /phones?|mobile|\btel|\bcell|\bcall|whatsapp|\bfax|\bph|\bcontact|\b(?:text|reach|ring) (?:me|us)|\bmy number|电话|電話|手机|手機|座机|联系(?:方式|我)?|回电/,
);
const isCard = named(/(?<!gift.?|id.?|dis)card|行卡|信用卡|储蓄卡|借记卡|卡号/);
const isNationalId = named(/ssn|social.?security|national.?id|id.?card|身份[证證]|证件/);

/** The first digits and lengths that card networks issue, which leaves out dates and timestamps. */
const ISSUED = /^(?:4\d{12}|(?:[45]\d|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}|(?:6\d|95)\d{14,17}|4\d{18})$/;

function card(pattern: RegExp, isTrustedByName: boolean): OldForm {
  return {
    kind: 'card',
    pattern: alone(pattern),
    accepts(found, before) {
      const digits = digitsOf(found);
      if (ISSUED.test(digits) && digits.endsWith(String(luhnDigit(digits.slice(0, -1))))) {
        return digits !== found || !isOrder(before);
      }
      return isTrustedByName && isCard(before);
    },
    standIn: cardStandIn,
    serialOf: (found) => digitsOf(found).slice(-3, -1),
  };
}

const residentId: OldForm = {
  kind: 'nationalId',
  pattern: alone(/\d{6}[ -]?\d{8}[ -]?\d{3}[\dx]|(?:\d{4} ){4}\d[\dx]/),
  accepts(found, before) {
    const id = found.replace(/[ -]/g, '').toUpperCase();
    return (RESIDENT.test(id) && id[17] === residentCheck(id.slice(0, 17)) && !isOrder(before)) || isNationalId(before);
  },
  standIn: residentStandIn,
  serialOf: (found) => found.replaceAll(' ', '').slice(-3, -1),
};

function otherId(pattern: RegExp, accepts: Accepts): OldForm {
  return {
    kind: 'nationalId',
    pattern: alone(pattern),
    accepts,
    standIn: idStandIn,
    serialOf: (found) => found.slice(-2),
  };
}

function phone(pattern: RegExp, accepts: Accepts): OldForm {
  return {
    kind: 'phone',
    pattern: alone(pattern),
    // A round number is a sum, and changing it could change what the case means.
    accepts: (found, before) =>
      /^\d{7,15}(?<!0{6})$/.test(digitsOf(found)) &&
      !(digitsOf(found) === found && isQuantity(before)) &&
      accepts(found, before),
    standIn: phoneStandIn,
    serialOf: (found) => digitsOf(found).slice(-2),
  };
}

const unlessOrder: Accepts = (_, before) => !isOrder(before);

const DATE_OR_TIMES =
  /^(?:\d{4}-\d\d-\d\d|20\d\d\.\d\d?\.\d\d?|\d\d?[.-]\d\d?[.-]20\d\d|\d\d?\.\d\d ?- ?\d\d?\.\d\d$|20[2-3]\d(?:0\d|1[0-2])[0-3]\d$)\b/;

/** Where two forms overlap, the earlier one wins. */
const NUMBER_FORMS: OldForm[] = [
  residentId,
  card(/\d{4}(?:[ -]\d{4}){3}[ -]\d{3}|\d{4}(?:\.\d{4}){3}/, false),
  card(/\d{13,19}|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5}/, true),
  otherId(/(?<!\d-)\d{3}-\d\d-\d{4}(?!-\d)/, unlessOrder),
  otherId(/\d{15}|\d{3} ?\d\d ?\d{4}/, (_, before) => isNationalId(before)),
  // Mainland China's mobiles.
  phone(/(?:(?:\+|00)?86[ -]?)?1[3-9]\d(?:[ -]?\d{4}[ -]?\d{4}|\.\d{4}\.\d{4}|[ -]\d{3}[ -]\d{5})/, unlessOrder),
  // North America.
  phone(/(?<!\d-)(?:\+?1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[ .-])\d{3}[ .-]\d{4}(?!-\d)/, unlessOrder),
  // With a country code.
  phone(/\+[1-9](?:[ .()-]{0,2}\d){7,14}/, (found) => !/^\+\d+\.\d+$/.test(found)),
  // With a trunk 0, as in China, Japan and much of Europe.
  phone(
    /(?<!\d-)(?:\(0\d{1,4}\) ?|0\d{1,4}[ -])(?:\d{6,8}|\d{3,4}[ -]\d{4}|\d{3} \d{3}|\d\d(?: \d\d){3})(?!-\d)/,
    (found, before) => digitsOf(found).length >= 10 && !isOrder(before),
  ),
  phone(/\(?\d(?:[ .()-]{0,2}\d){6,14}/, (found, before) => isPhone(before) && !DATE_OR_TIMES.test(found)),
];

const email: OldForm = {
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

function apiKey(pattern: RegExp, accepts: Accepts): OldForm {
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

const FORMS: OldForm[] = [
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

const OLD_RULES: MaskRules = {
  forms: FORMS.map((form) => ({
    ...form,
    isStandIn: (found) => /^\d\d$/.test(form.serialOf(found)) && form.standIn(found, form.serialOf(found)) === found,
  })),
  mayHold: /[\d@\uff01-\uff5e]|\\u|[\w+/.\u2010-\u2212-]{16}/,
  hasAny: /[\d@]|[\w+/.-]{16}/,
  context: 32,
  fieldName: ({ lastKey }) => lastKey,
};

export const maskAsBefore = (state: JsonText): JsonText => new Masker(OLD_RULES).json(state);
