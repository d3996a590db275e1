import type { Catalogue } from './entry.ts';

export const LABEL = {} satisfies Catalogue;
