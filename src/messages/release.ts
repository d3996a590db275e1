import type { Catalogue } from './entry.ts';

export const RELEASE = {} satisfies Catalogue;
