import type { Catalogue } from './entry.ts';

export const ANALYSIS = {} satisfies Catalogue;
