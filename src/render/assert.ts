import { AssertionError } from 'node:assert';
import type { Report } from '../commands/report/types.ts';
import { wordsIn } from '../messages/say.ts';
import type { Language } from '../model/message.ts';
import { createScreen } from './layout.ts';
import { checkLines } from './terminal/check.ts';

export interface FormatOptions {
  verbose?: boolean;
  columns?: number;
  /** Default: the report's `language`. */
  lang?: Language;
}

/** The report as the command prints it, without colour. */
export function formatReport(report: Report, { verbose, columns, lang = report.language }: FormatOptions = {}): string {
  return checkLines(report, createScreen(columns, false, wordsIn(lang)), verbose).join('\n');
}

/** Throws an `AssertionError` that holds the whole report unless the verdict is green. Any test runner shows it. */
export function assertGreen(report: Report): void {
  if (typeof report?.verdict !== 'string') throw new TypeError(wordsIn('en')('terminal.notAReport'));
  if (report.verdict === 'green') return;
  throw new AssertionError({
    message: formatReport(report),
    actual: report.verdict,
    expected: 'green',
    stackStartFn: assertGreen,
  });
}
