import type { Catalogue } from './entry.ts';

export const TERMINAL = {} satisfies Catalogue;
