import type { Catalogue } from './entry.ts';

export const GATE = {} satisfies Catalogue;
