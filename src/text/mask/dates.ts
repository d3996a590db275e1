// Dates and times have as many digits as phone and card numbers, and rewriting one changes what a case tests.

const YEAR = String.raw`(?:19|20)\d\d`;
const MONTH = '(?:0[1-9]|1[0-2])';
const DAY = String.raw`(?:0[1-9]|[12]\d|3[01])`;
const DAY_OR_MONTH = String.raw`(?:[12]\d|3[01]|0?[1-9])`;
const CLOCK = String.raw`(?:[01]\d|2[0-4])[0-5]\d`;
const START = String.raw`(?<!\d|\d[./-])`;

const withYear = (mark: string): string =>
  `(?:${YEAR}${mark}${DAY_OR_MONTH}${mark}${DAY_OR_MONTH}|${DAY_OR_MONTH}${mark}${DAY_OR_MONTH}${mark}${YEAR})`;

/** Holds at the end of a number that has not run on into a date, or into the time after one. */
export const NO_DATE_BEHIND = String.raw`(?<!(?=${START}${withYear('[./-]')}(?!\d))[\d./-]{1,10}(?: \d{1,4})?)`;

const DATE = [
  withYear(String.raw`(?:[./-]|\. )`),
  // With spaces or a short year, it could also be part of a phone number.
  String.raw`(?<!\d )${withYear(' ')}`,
  ...[String.raw`\.`, '/', '-'].map(
    (mark) => String.raw`(?:\d\d|[1-9])${mark}${DAY_OR_MONTH}${mark}\d\d?(?!${mark}\d)`,
  ),
  String.raw`20[23]\d${MONTH}${DAY}(?:${CLOCK}(?:\d\d(?:\d{3})?)?)?`,
  String.raw`(?<=(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[ .,-]{1,2})(?:\d\d?(?: ?- ?\d\d?)?,? )?${YEAR}`,
  String.raw`${MONTH}[./]${YEAR}|${YEAR}[./-]${MONTH}(?![./-]\d)|${YEAR} ?[-/] ?20[0-3]\d`,
  String.raw`${DAY_OR_MONTH}\.? ?- ?${DAY_OR_MONTH}(?:\. ?${DAY_OR_MONTH}\. ?|/${DAY_OR_MONTH}/)(?:20)?\d\d(?![./-]\d)`,
  String.raw`${DAY_OR_MONTH}[./]${DAY_OR_MONTH}\.? ?- ?${DAY_OR_MONTH}[./]${DAY_OR_MONTH}(?:[./](?:20)?\d\d)?`,
  String.raw`\d\d?\.[0-5]\d ?- ?\d\d?\.[0-5]\d|[01]\d[03]0 ?- ?[0-2]\d[03]0(?!-\d)`,
  String.raw`\d\d?:[0-5]\d(?::[0-5]\d(?:[.,]\d{1,9})?)?`,
].join('|');
const TIME_AFTER = String.raw`(?:[ _-](?:${CLOCK}(?:[0-5]\d)?|[0-2]?\d\.[0-5]\d(?:\.[0-5]\d)?)(?![ ./-]?\d))?`;
const DATES = new RegExp(String.raw`${START}(?:${DATE})(?!\d)${TIME_AFTER}`, 'gi');

/** Unix time from 2001 to 2033, in seconds or finer, and other dates that are written as one run of digits. */
const RUN_OF_DIGITS = new RegExp(
  String.raw`^(?:1\d{9}(?:\d{3}){0,3}|(?:${YEAR}${MONTH}${DAY}|(?:${DAY}${MONTH}|${MONTH}${DAY})${YEAR})(?:[ -]?${CLOCK}(?:\d\d(?:\d{3})?)?)?)$`,
);

/** Such as `2026-11-02T09-30-00Z`, which is as long as a key. */
const LONG_DATE = new RegExp(String.raw`^${YEAR}[./-]?${MONTH}[./-]?${DAY}[\dTZ._+-]{0,24}$`);
export const isLongDate = (found: string): boolean => LONG_DATE.test(found);

const REACH = 24;

/** Whether a number starts inside something that can only be a date or a time. */
export function startsInDate(found: string, before: string, after: string): boolean {
  // A field's name, such as `phone 2`, and the colon after it are no hour.
  const lead = /^[^:]{0,40}:$/.test(before) ? '' : before.slice(-REACH);
  for (const { 0: date, index } of (lead + found + after).matchAll(DATES))
    if (index <= lead.length && lead.length < index + date.length) return true;
  return false;
}

/** Such a number is a detail only where the word straight before it says so. */
export const mayBeTimestamp = (found: string): boolean => RUN_OF_DIGITS.test(found);
