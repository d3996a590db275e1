import type { Catalogue } from './entry.ts';

export const SUITE = {} satisfies Catalogue;
