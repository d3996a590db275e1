import type { Catalogue } from './entry.ts';

export const HELP = {} satisfies Catalogue;
