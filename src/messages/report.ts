import type { Catalogue } from './entry.ts';

export const REPORT = {} satisfies Catalogue;
