import type { Report } from '../commands/report/types.ts';

/** Whether a flag stops the run although its verdict is green. Such a report must not look green. */
export function isGreenButStopped({ verdict, refusal }: Report): boolean {
  return verdict === 'green' && refusal !== undefined;
}
