import { hash } from 'node:crypto';

/** 80 bits of SHA-256: short enough to read in a diff, long enough never to collide within a suite. */
export function digestOf(text: string): string {
  return hash('sha256', text).slice(0, 20);
}

/** For a case that comes with no id: the same state gets the same one, whichever command brings it in. */
export function idFromState(state: string): string {
  return `case-${digestOf(state).slice(0, 12)}`;
}
