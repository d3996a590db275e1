import { format, isPercentFormat, isValidFormat, tokenize } from 'numfmt';

// A workbook stores 9:30 as 0.3958 and 15% as 0.15. Dates are left to the reader, since how they show depends on the locale.

/** The formats that a workbook names only by number. Those from 32 up are East Asian. */
const BUILT_IN = new Map([
  ['9', '0%'],
  ['10', '0.00%'],
  ['18', 'h:mm AM/PM'],
  ['19', 'h:mm:ss AM/PM'],
  ['20', 'h:mm'],
  ['21', 'h:mm:ss'],
  ['32', 'h"时"mm"分"'],
  ['33', 'h"时"mm"分"ss"秒"'],
  ['45', 'mm:ss'],
  ['46', '[h]:mm:ss'],
  ['47', 'mm:ss.0'],
]);

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", lt: '<', gt: '>', amp: '&' };

function attribute(tag: string, name: string): string | undefined {
  const [, , value] = new RegExp(`\\s${name}=(["'])(.*?)\\1`).exec(tag) ?? [];
  return value?.replace(/&(quot|apos|lt|gt|amp);/g, (entity, key: string) => ENTITIES[key] ?? entity);
}

function isTimeOrPercent(code: string): boolean {
  if (!isValidFormat(code)) return false;
  const units = tokenize(code).flatMap(({ type, raw }) => (type === 'DATETIME' || type === 'DURATION' ? raw : []));
  return isPercentFormat(code) || (/[hs[]/i.test(units.join('')) && !/[dy]/i.test(units.join('')));
}

/** By the number of the cell style. */
export function timeAndPercentFormats(styles: string): Map<string, string> {
  const codes = new Map<string | undefined, string | undefined>(BUILT_IN);
  const listed = (list: string, item: string): string[] => {
    const [, inside = ''] = new RegExp(`<(?:\\w+:)?${list}\\b(.*?)</(?:\\w+:)?${list}>`, 's').exec(styles) ?? [];
    return inside.match(new RegExp(`<(?:\\w+:)?${item}\\b[^<]*`, 'g')) ?? [];
  };
  for (const tag of listed('numFmts', 'numFmt')) codes.set(attribute(tag, 'numFmtId'), attribute(tag, 'formatCode'));
  const formats = new Map<string, string>();
  for (const [style, tag] of listed('cellXfs', 'xf').entries()) {
    const code = codes.get(attribute(tag, 'numFmtId'));
    if (code && isTimeOrPercent(code)) formats.set(String(style), code);
  }
  return formats;
}

const CELL_WITH_VALUE =
  /<((?:\w+:)?c)(\s[^<>]*)(?<!\/)>((?:\s*<(?:\w+:)?f\b[^<]*(?:<\/(?:\w+:)?f>)?)?\s*<(?:\w+:)?v>)([^<]+)/g;

/** A worksheet's XML, with the numbers that have one of these formats as text. */
export function withFormats(xml: string, formats: ReadonlyMap<string, string>): string {
  if (formats.size === 0) return xml;
  return xml.replace(CELL_WITH_VALUE, (cell, tag: string, attributes: string, opening: string, stored: string) => {
    const code = formats.get(attribute(attributes, 's') ?? '0');
    if (!code || (attribute(attributes, 't') ?? 'n') !== 'n' || !Number.isFinite(Number(stored))) return cell;
    // The library does not know the Chinese for AM/PM.
    const half = Number(stored) % 1 < 0.5 ? '"上午"' : '"下午"';
    const known = code.includes('上午/下午') ? `${code.replace('上午/下午', half).replace(/;@$/, '')}AM/PM` : code;
    const written = format(known, Number(stored), { nbsp: false, throws: false }).trim();
    const shown = known === code ? written : written.slice(0, -2);
    const text = shown.replace(/&/g, '&amp;').replace(/</g, '&lt;');
    return `<${tag}${attributes.replace(/\st=["']n["']/, '')} t="str">${opening}${text}`;
  });
}
