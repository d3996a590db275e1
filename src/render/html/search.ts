import { fold } from '../../text/strings.ts';

// How the report and the labelling page compare a search with a case's text.

/** Phones and word processors curl the quotes that a keyboard types straight. */
export function searchable(text: string): string {
  return fold(text.replace(/[‘’‛ʼ´`]/g, "'").replace(/[“”„]/g, '"'));
}

export function termsOf(search = ''): string[] {
  return searchable(search).split(/\s+/).filter(Boolean);
}
