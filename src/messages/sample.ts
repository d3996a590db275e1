import type { Catalogue } from './entry.ts';

export const SAMPLE = {} satisfies Catalogue;
