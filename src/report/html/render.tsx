import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { renderToString } from 'preact-render-to-string';
import type { Report } from '../../loop/report/types.ts';
import { AcceptedSince, Changes } from './changes.tsx';
import { verdictWord } from './parts.tsx';
import { Trade } from './trade.tsx';
import { VerdictCard } from './verdict.tsx';

/** The report as one file that needs no network. */
export function renderHtml(report: Report): string {
  const style = readFileSync(new URL('pages/report.css', import.meta.url), 'utf8');
  const policy = `default-src 'none'; style-src 'sha256-${hash('sha256', style, 'base64')}'`;
  return `<!doctype html>${renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${verdictWord(report.verdict)} · jevreg`}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <main>
          <VerdictCard report={report} />
          <AcceptedSince report={report} />
          <Changes report={report} />
          <Trade report={report} />
        </main>
      </body>
    </html>,
  )}\n`;
}
