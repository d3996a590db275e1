import type { Report } from '../../commands/report/types.ts';
import { isGreenButStopped } from '../stopped.ts';
import { Body } from './body.tsx';
import { caseDataOf } from './case-data.ts';
import { packCases } from './packing.ts';
import { renderPage } from './page.tsx';
import { phrase } from './phrase.tsx';

const STYLES = ['report', 'report-verdict', 'report-questions', 'report-matrix', 'report-cases', 'report-print'];

/** A full report as one file that needs no network. */
export function renderHtml(report: Report): string {
  const data = caseDataOf(report);
  const verdict = phrase('html.verdictName', { verdict: report.verdict, isStopped: isGreenButStopped(report) });
  return renderPage({
    language: report.language,
    title: phrase('html.title', { verdict }),
    body: <Body report={report} data={data} />,
    styles: STYLES.map((name) => `${name}.css`),
    script: 'report.js',
    data: { cases: packCases(data) },
  });
}
