import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Report } from '../../commands/report/types.ts';
import { Body } from './body.tsx';
import { caseDataOf } from './case-data.ts';
import { LANGUAGE_TAGS } from './language.ts';
import { packCases } from './packing.ts';
import { pageJson, visible } from './page-json.ts';
import { Drawing, phrase, Say } from './phrase.tsx';

const STYLES = ['report.css', 'report-verdict.css', 'report-questions.css', 'report-matrix.css', 'report-cases.css'];

const asset = (name: string): string => readFileSync(new URL(`pages/${name}`, import.meta.url), 'utf8');
const source = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

/** A full report as one file that needs no network. */
export function renderHtml(report: Report): string {
  const [style, script] = [STYLES.map(asset).join(''), asset('report.js')];
  const data = caseDataOf(report);
  const drawing = { language: report.language, numbers: new Map<string, number>() };
  const draw = (part: JSX.Element): string => visible(renderToString(<Drawing value={drawing}>{part}</Drawing>));
  const policy = [
    "default-src 'none'",
    `style-src ${source(style)}`,
    `script-src ${source(script)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const head = draw(
    <>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={policy.join('; ')} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <Say as="title" text={phrase('html.title', { verdict: report.verdict })} />
      {/* Or the browser asks the server that hosts the file for one. */}
      <link rel="icon" href="data:," />
    </>,
  );
  const body = draw(<Body report={report} data={data} />);
  const translations = Array.from(drawing.numbers.keys(), (json) => JSON.parse(json));
  return `<!doctype html>
<html lang="${LANGUAGE_TAGS[report.language]}">
<head>${head}<style>${style}</style><script>${script}</script></head>
<body>${body}
<script type="application/json" id="page-data">${pageJson({ translations, cases: packCases(data) })}</script>
</body>
</html>
`;
}
