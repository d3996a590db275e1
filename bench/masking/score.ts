import type { JsonText } from '../../src/text/json-text.ts';
import type { Example } from './generated.ts';
import { ORDINARY, PRIVATE } from './written.ts';

export function writtenExamples(): Example[] {
  const marked = PRIVATE.map((value) => JSON.stringify(value));
  return [
    ...marked.map((text) => ({
      group: 'details',
      value: JSON.parse(text.replace(/[«»]/g, '')),
      secret: /«(.*)»/.exec(text)?.[1],
    })),
    ...ORDINARY.map((value) => ({ group: 'ordinary', value, secret: undefined })),
  ];
}

/** A detail is missed if its last six characters survive, and an ordinary value is harmed by any change. */
export function isMistaken({ value, secret }: Example, mask: (json: JsonText) => JsonText): boolean {
  const given = JSON.stringify(value);
  const masked = mask(given);
  if (secret === undefined) return masked !== given;
  const end = secret.slice(-6).normalize('NFKC');
  const times = (text: string): number => text.normalize('NFKC').split(end).length;
  // A short name may be part of its own stand-in.
  return times(masked.replace(/person\d\d@/g, '@')) >= times(given);
}
