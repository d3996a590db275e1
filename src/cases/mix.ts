import type { Source } from '../model/case.ts';

/** The share of the set that each source should have. */
export const MIX: Record<Source, number> = { shadow: 0.6, disagreement: 0.25, hard: 0.1, constructed: 0.05 };

/** A class with fewer cases than this needs more. */
export const FEWEST = 5;
