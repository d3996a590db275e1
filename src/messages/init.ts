import type { Catalogue } from './entry.ts';

export const INIT = {} satisfies Catalogue;
