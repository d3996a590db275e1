import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { renderToString } from 'preact-render-to-string';
import type { Report } from '../../commands/report/types.ts';
import { Body } from './body.tsx';
import { packCases } from './case-data.ts';
import { verdictWord } from './parts.tsx';

const STYLES = ['report.css', 'report-verdict.css', 'report-questions.css', 'report-matrix.css', 'report-cases.css'];

const asset = (name: string): string => readFileSync(new URL(`pages/${name}`, import.meta.url), 'utf8');
const source = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

/** Marks the control codes that a browser would hide, or obey by turning the text around. Line breaks stay. */
const visible = (text: string): string => text.replace(/(?![\t\n\r])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** With no `<`, nothing in it can end the element or open a comment. */
function dataText(data: unknown): string {
  const text = JSON.stringify(data, (_, value) => (typeof value === 'string' ? visible(value) : value));
  return text.replaceAll('<', '\\u003c');
}

/** A full report as one file that needs no network. */
export function renderHtml(report: Report): string {
  const [style, script] = [STYLES.map(asset).join(''), asset('report.js')];
  const data = packCases(report);
  const policy = [
    "default-src 'none'",
    `style-src ${source(style)}`,
    `script-src ${source(script)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const head = renderToString(
    <>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={policy.join('; ')} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{`${verdictWord(report.verdict)} · jevreg`}</title>
      {/* Or the browser asks the server that hosts the file for one. */}
      <link rel="icon" href="data:," />
    </>,
  );
  return `<!doctype html>
<html lang="en">
<head>${head}<style>${style}</style></head>
<body>${visible(renderToString(<Body report={report} data={data} />))}
<script type="application/json" id="case-data">${dataText(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}
