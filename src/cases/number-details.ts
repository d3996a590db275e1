import type { DetailForm } from './details.ts';

const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** Writes `digits` over those of `text`, so that its spacing and brackets stay. */
function inPlace(text: string, digits: string): string {
  let at = 0;
  return text.replace(/\d/g, () => digits.charAt(at++));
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

function luhnDigit(body: string): number {
  let sum = 0;
  for (let at = 0; at < body.length; at++) {
    const digit = Number(body[body.length - 1 - at]);
    sum += at % 2 === 1 ? digit : digit * 2 - (digit > 4 ? 9 : 0);
  }
  return (10 - (sum % 10)) % 10;
}

/** The first digits and lengths that card networks issue, which leaves out dates and timestamps. */
const ISSUED = /^(?:4\d{12}|(?:[45]\d|2[2-7]|35)\d{14}|3[47]\d{13}|3[068]\d{12}|(?:6\d|95)\d{14,17}|4\d{18})$/;

function card(pattern: RegExp, isTrustedByName: boolean): DetailForm {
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
    standIn(found, serial) {
      const digits = digitsOf(found);
      const body = digits.slice(0, 2).padEnd(digits.length - 3, '0') + serial;
      return inPlace(found, body + luhnDigit(body));
    },
    serialOf: (found) => digitsOf(found).slice(-3, -1),
  };
}

/** The last character of a resident ID of mainland China (ISO 7064, MOD 11-2). */
function residentCheck(body: string): string {
  let sum = 0;
  for (const digit of body) sum = ((sum + Number(digit)) * 2) % 11;
  return '10X98765432'.charAt(sum);
}

const RESIDENT = /^[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])/;

const residentId: DetailForm = {
  kind: 'nationalId',
  pattern: alone(/\d{6}[ -]?\d{8}[ -]?\d{3}[\dx]|(?:\d{4} ){4}\d[\dx]/),
  accepts(found, before) {
    const id = found.replace(/[ -]/g, '').toUpperCase();
    return (RESIDENT.test(id) && id[17] === residentCheck(id.slice(0, 17)) && !isOrder(before)) || isNationalId(before);
  },
  standIn(found, serial) {
    // The ID may be a JSON number, so its stand-in must not end in X.
    const bodyWith = (digit: number): string => `11000020000101${digit}${serial}`;
    const body = bodyWith(residentCheck(bodyWith(0)) === 'X' ? 1 : 0);
    return inPlace(found.replace(/x$/i, '0'), body + residentCheck(body));
  },
  serialOf: (found) => found.replaceAll(' ', '').slice(-3, -1),
};

function otherId(pattern: RegExp, accepts: DetailForm['accepts']): DetailForm {
  return {
    kind: 'nationalId',
    pattern: alone(pattern),
    accepts,
    standIn: (found, serial) => inPlace(found, '9'.padEnd(digitsOf(found).length - 2, '0') + serial),
    serialOf: (found) => found.slice(-2),
  };
}

function phone(pattern: RegExp, accepts: DetailForm['accepts']): DetailForm {
  return {
    kind: 'phone',
    pattern: alone(pattern),
    // A round number is a sum, and changing it could change what the case means.
    accepts: (found, before) =>
      /^\d{7,15}(?<!0{6})$/.test(digitsOf(found)) &&
      !(digitsOf(found) === found && isQuantity(before)) &&
      accepts(found, before),
    standIn(found, serial) {
      const digits = digitsOf(found);
      const prefix = digits.slice(0, Math.min(digits.length - 7, Math.max(3, digits.length - 8)));
      return inPlace(found, `${prefix.padEnd(digits.length - 7, '0')}55500${serial}`);
    },
    serialOf: (found) => digitsOf(found).slice(-2),
  };
}

const unlessOrder: DetailForm['accepts'] = (_, before) => !isOrder(before);

const DATE_OR_TIMES =
  /^(?:\d{4}-\d\d-\d\d|20\d\d\.\d\d?\.\d\d?|\d\d?[.-]\d\d?[.-]20\d\d|\d\d?\.\d\d ?- ?\d\d?\.\d\d$|20[2-3]\d(?:0\d|1[0-2])[0-3]\d$)\b/;

/** Where two forms overlap, the earlier one wins. */
export const NUMBER_FORMS: DetailForm[] = [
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
