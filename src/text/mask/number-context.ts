// What the words around a number, or the name of its field, say that it is.
import { NO_DATE_BEHIND } from './dates.ts';

/** A number that is no part of a longer number, a decimal, a code or a date. An extension may follow it. */
export function alone(pattern: RegExp): RegExp {
  const start = String.raw`(?=[\d(+])(?<!\d|\d\.|[a-z](?<!tel|phone|mobile|vx|wx|weixin|wechat|qq|card|visa|id|no))`;
  const end = String.raw`(?!\d|(?!(?:x|ext\.? ?)\d{1,5}\b)[a-z]|\.\d*[1-9])${NO_DATE_BEHIND}`;
  return new RegExp(`${start}(?:${pattern.source})${end}`, 'gi');
}

const FILLER = String.raw`(?:[\s_:=#."'()-]|号码?|號碼?|编号|番号|是|为|は|is|was|of|at|on|me|no|nr|num|numbers?|id){0,8}$`;

/** Whether one of these words comes straight before the number. */
export function named(words: string): (before: string) => boolean {
  const pattern = new RegExp(`(?:${words})${FILLER}`, 'i');
  return (before) => pattern.test(before);
}

/** The same, but not with "at" or "on" in between, which lead to a time just as well. */
export function calledOutright(words: string): (before: string) => boolean {
  const isNamed = named(words);
  return (before) => isNamed(before) && !/(?:\b|_)(?:at|on)\W*$/i.test(before) && !/[a-z](?:At|On)\W*$/.test(before);
}

const ORDER = String.raw`order|\bord|invoice|tracking|transaction|ticket[_ ]?id|timestamp|\bsku|[订訂运工][单單]|单号|流水|交易|注文`;
const PRODUCT =
  '(?<![a-z])(?:part|p/n|s/n|model|serial|product|item|article|ref|reference|isbn|ean|upc|gtin|imei|build|version|batch|lot|error|code|receipt|booking|confirmation|policy)|barcode|型号|货号|序列号|条码|批次|版本|错误码';
const QUANTITY = 'amount|price|revenue|total|balance|bytes|size|金额|[$€£¥￥]|(?<![a-z])(?:usd|eur|rmb|cny)';

const namesOrder = named(ORDER);
const namesProduct = named(PRODUCT);
/** As in "about my order. 415-867-5309". */
const hasEnded = (before: string): boolean => /(?<!\b(?:no|nr|num|ref|ord))(?:\.| -) +$/i.test(before);

export const isOrder = (before: string): boolean => namesOrder(before) && !hasEnded(before);
export const isCode = (before: string): boolean => (namesOrder(before) || namesProduct(before)) && !hasEnded(before);
export const isQuantity = named(QUANTITY);

const PRICE_OR_SERIAL = /\b(?:price|cost|value|bill|serial|imei|model)\b[^.,;!?\n]*$/i;
/** As in "the price of my phone in Jakarta is", where the phone is a thing and has no number. */
export const isAboutDevice = (before: string): boolean => PRICE_OR_SERIAL.test(before) && !/number/i.test(before);

/** Words that lead to an amount, whatever the sentence is about. */
export const leadsToAmount = (before: string): boolean =>
  /(?:\b(?:by|about|around|over|under|nearly|almost|roughly|worth|than|(?:up|down|rose|fell|(?:in|de)creased|dropped) (?:to|from)) |[涨降扣多少]了 ?)$/i.test(
    before,
  );

const CURRENCY =
  /^(?:,\d\d\b)? ?(?:[A-Z]{0,2}[$¥₩₽₹₫₺₴₪฿](?! ?\d)|(?:JPY|GBP|CHF|SEK|NOK|DKK|PLN|CZK|HUF|RUB|INR|KRW|IDR|VND|BRL|AUD|CAD|kr|zł|Kč|Ft)(?!\p{L}))/u;

export const hasCurrency = (after: string): boolean => CURRENCY.test(after);

export const hasUnit = (after: string): boolean =>
  /^(?:,\d\d\b)? ?(?:[€£%元円]|[人次台](?![工日])|(?:usd|eur|rmb|cny|euros?|dollars|bytes|ms|ns|tokens|rows|views|points|times|users|people|customers|subscribers|visits|downloads|installs|units)\b)/i.test(
    after,
  );

const OTHER_NOUN = new RegExp(
  String.raw`${ORDER}|${PRODUCT}|${QUANTITY}|account|bill|cost|paid|charge|ticket|case|time|date|duration|count|_at\b|(?<![a-z])(?:s?id|pin|ip)\b|账|费|花了|编号|[!?。\n]|[a-z]{4}\. `,
  'i',
);

/**
 * Whether one of these words comes shortly before the number, in the same sentence, with no other noun in between that
 * a number could belong to. An earlier number of a list may be in between. `links` may narrow what else is.
 */
export function introducedBy(words: RegExp, links = (_gap: string) => true): (before: string) => boolean {
  const pattern = new RegExp(`^[^]*(?:${words.source})([^]*)$`, 'i');
  return (before) => {
    const between = words.test(before) ? pattern.exec(before)?.[1] : undefined;
    const gap = between?.replace(/[+(]?\d[\d ().-]{5,20}\d ?(?:[,;/、或和]|or|and) ?/g, '').trimEnd();
    return gap !== undefined && gap.length <= 28 && !/\d\d/.test(gap) && !OTHER_NOUN.test(gap) && links(gap);
  };
}
