import type { Catalogue } from './entry.ts';

export const LINT = {} satisfies Catalogue;
