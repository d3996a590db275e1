import type { Report } from '../commands/report/types.ts';

/** Whether the branch may not merge although it is green against its target. Such a report must not look green. */
export function isGreenButStopped({ verdict, standing }: Report): boolean {
  return verdict === 'green' && standing?.allowed === false;
}
