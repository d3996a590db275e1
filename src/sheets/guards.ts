const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
const PLAIN_NUMBER = /^(0|[1-9]\d{0,10})$/;
const TRUTH_OR_ERROR = /^(true|false|#n\/a|#[a-z/0]+[!?])$/i;
const NUMBER_OR_DATE =
  /^(?=.*\p{Nd})([\p{Nd}\p{Sc}\s.,:/()%+\-e年月日时時分秒]|(?<=\d)[tz]|[ap]m|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)+$/iu;

/** Whether Excel would read this text from a CSV file as a number, a date or the like, and save it differently. */
export function isRespelled(text: string): boolean {
  return text.length < 400 && !PLAIN_NUMBER.test(text) && (NUMBER_OR_DATE.test(text) || TRUTH_OR_ERROR.test(text));
}

export function isAtRisk(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  return FORMULA.test(bare) || isRespelled(bare);
}

/** Puts an apostrophe before text that a spreadsheet would run or respell. `unguard` undoes exactly this. */
export function guard(text: string): string {
  return isAtRisk(text) ? `'${text}` : text;
}

export function unguard(cell: string): string {
  return cell[0] === "'" && isAtRisk(cell) ? cell.slice(1) : cell;
}

const CELL_LENGTH = 32_767;
const CUT_LENGTH = 32_000;
const CUT = ' [… cut by jevreg export: too long for one cell]';

/** Excel spills a longer cell of a CSV file over the next rows, and calls a workbook with one damaged. */
export function cutToCell(text: string): string {
  return text.length < CELL_LENGTH ? text : text.slice(0, CUT_LENGTH).replace(/[\ud800-\udbff]$/, '') + CUT;
}

export function wasCut(cell: string): boolean {
  return cell.endsWith(CUT);
}

/** A cell without what a spreadsheet may change: its spacing, and its end if it is very long. */
export function comparable(cell: string): string {
  return cell
    .replace(CUT, '')
    .slice(0, CUT_LENGTH)
    .replace(/[\s\p{C}\ufffd]+/gu, '');
}
