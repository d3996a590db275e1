import type { Catalogue } from './entry.ts';

export const SETTINGS = {} satisfies Catalogue;
