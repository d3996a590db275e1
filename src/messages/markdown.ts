import type { Catalogue } from './entry.ts';

export const MARKDOWN = {} satisfies Catalogue;
