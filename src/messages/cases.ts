import type { Catalogue } from './entry.ts';

export const CASES = {} satisfies Catalogue;
