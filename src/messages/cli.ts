import type { Catalogue } from './entry.ts';

export const CLI = {} satisfies Catalogue;
