import { COMMON } from './common.ts';
import type { Catalogue } from './entry.ts';
import { FINDINGS } from './findings.ts';
import { GATE } from './gate.ts';
import { PHRASES } from './phrases.ts';
import { REPORT } from './report.ts';
import { SUMMARY } from './summary.ts';
import { TERMINAL } from './terminal.ts';

const FOR_CHECK: Catalogue = { ...COMMON, ...GATE, ...FINDINGS, ...REPORT, ...SUMMARY, ...PHRASES, ...TERMINAL };

/**
 * Stands in for catalogue.ts in the CommonJS build, since loading every topic would add a tenth to a cached check.
 * The first code from any other topic loads the whole catalogue, which is built as a file of its own.
 */
export const CATALOGUE = new Proxy(FOR_CHECK, {
  get: (loaded, code: string) => loaded[code] ?? require('./catalogue.cjs').CATALOGUE[code],
});
