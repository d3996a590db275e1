import type { Catalogue } from './entry.ts';

export const SERVICE = {} satisfies Catalogue;
