import { closingQuote, type JsonText } from '../text/json-text.ts';
import { getOrCreate } from '../text/lists.ts';
import { DETAIL_KINDS, type Detail, type DetailKind, detailsIn } from './details.ts';

export type MaskCounts = Partial<Record<DetailKind, number>>;

/** Rewrites the strings, keys and long whole numbers of valid JSON. What `change` leaves alone keeps its exact text. */
function rewriteTexts(json: JsonText, change: (text: string, key: string) => string): JsonText {
  const token = /"|-?\d[\d.eE+-]*/g;
  const colon = /\s*:/y;
  let result = '';
  let kept = 0;
  let key = '';
  for (let match = token.exec(json); match; match = token.exec(json)) {
    const isString = match[0] === '"';
    if (isString) token.lastIndex = closingQuote(json, match.index) + 1;
    else if (!/^\d{7,19}(\.0)?$/.test(match[0])) continue;
    const written = json.slice(match.index, token.lastIndex);
    const text: string = isString ? JSON.parse(written) : written;
    colon.lastIndex = token.lastIndex;
    const isKey = colon.test(json);
    const changed = change(text, isKey ? '' : key);
    if (isKey) key = text;
    if (changed === text) continue;
    result += json.slice(kept, match.index) + (isString ? JSON.stringify(changed) : changed);
    kept = token.lastIndex;
  }
  return result + json.slice(kept);
}

/** A stand-in can uncover a detail that was run together with the one it replaced. */
const MOST_ROUNDS = 8;

/**
 * Replaces personal details with stand-ins of the same kind. Within a state, the same detail gets the same stand-in,
 * and different ones differ. Stand-ins are numbered, never derived from what they hide.
 */
export function maskState(state: JsonText): { state: JsonText; masked: MaskCounts } {
  const masked: MaskCounts = {};
  const serials = new Map<string, string>();
  let issued = 0;

  function nextSerial({ form, found }: Detail): string {
    for (;;) {
      const serial = String(++issued % 100).padStart(2, '0');
      // A state that was masked in part before may hold this stand-in already.
      if (issued > 99 || !state.includes(form.standIn(found, serial))) return serial;
    }
  }

  function standIn(detail: Detail): string {
    const { form, found } = detail;
    masked[form.kind] = (masked[form.kind] ?? 0) + 1;
    const same = found.toLowerCase().replace(/[ ()-]/g, '');
    return form.standIn(
      found,
      getOrCreate(serials, same, () => nextSerial(detail)),
    );
  }

  function replaceDetails(text: string, key: string): string {
    let result = '';
    let kept = 0;
    for (const detail of detailsIn(text, key)) {
      result += text.slice(kept, detail.start) + standIn(detail);
      kept = detail.start + detail.found.length;
    }
    return result + text.slice(kept);
  }

  let current = state;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const next = rewriteTexts(current, replaceDetails);
    if (next === current) break;
    current = next;
  }
  return { state: current, masked };
}

export function maskText(text: string): string {
  return JSON.parse(maskState(JSON.stringify(text)).state);
}

/** The kinds of personal detail that a state holds unmasked. */
export function findDetails(state: JsonText): DetailKind[] {
  const kinds = new Set<DetailKind>();
  rewriteTexts(state, (text, key) => {
    for (const { form } of detailsIn(text, key)) kinds.add(form.kind);
    return text;
  });
  return [...kinds];
}

export function addMasked(total: MaskCounts, more: MaskCounts): void {
  for (const kind of DETAIL_KINDS) if (more[kind]) total[kind] = (total[kind] ?? 0) + more[kind];
}
