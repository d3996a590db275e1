import { AssertionError } from 'node:assert';
import type { Report } from '../commands/report/types.ts';
import { createScreen } from './layout.ts';
import { checkLines } from './terminal/check.ts';

/** The report as the command prints it, without colour. */
export function formatReport(report: Report, { verbose = false, columns = 100 } = {}): string {
  return checkLines(report, createScreen(columns), verbose).join('\n');
}

/** Throws an `AssertionError` that holds the whole report unless the verdict is green. Any test runner shows it. */
export function assertGreen(report: Report): void {
  if (typeof report?.verdict !== 'string')
    throw new TypeError('assertGreen takes a report: write assertGreen(await check()).');
  if (report.verdict === 'green') return;
  throw new AssertionError({
    message: formatReport(report),
    actual: report.verdict,
    expected: 'green',
    stackStartFn: assertGreen,
  });
}
