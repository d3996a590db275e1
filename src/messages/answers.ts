import type { Catalogue } from './entry.ts';

export const ANSWERS = {} satisfies Catalogue;
