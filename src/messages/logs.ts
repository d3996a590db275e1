import type { Catalogue } from './entry.ts';

export const LOGS = {} satisfies Catalogue;
