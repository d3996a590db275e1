import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { ROOT } from './cli.ts';

/** Recordings and sheets that belong to others, and so are read in place beside the checkout. */
export const SHARED = join(ROOT, '..', 'shared');

export function describeShared(name, tests) {
  if (!existsSync(SHARED)) console.warn(`Skipped "${name}": it needs the reference data in ../shared.`);
  describe.skipIf(!existsSync(SHARED))(name, existsSync(SHARED) ? tests : () => {});
}
