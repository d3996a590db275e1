import type { Catalogue } from './entry.ts';

export const FINDINGS = {} satisfies Catalogue;
