import type { Catalogue } from './entry.ts';

export const SHEETS = {} satisfies Catalogue;
