import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { JSX } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { LANGUAGES, type Language } from '../../model/message.ts';
import { LANGUAGE_TAGS } from './language.ts';
import { pageJson, visible } from './page-json.ts';
import { Drawing, PAGE_WORDS, type Phrase, phrase, Say, useWords } from './phrase.tsx';

export interface PageParts {
  language: Language;
  title: Phrase;
  body: JSX.Element;
  /** Files in dist/pages. */
  styles: readonly string[];
  script: string;
  /** For the script, beside the translations. */
  data?: object;
}

const asset = (name: string): string => readFileSync(new URL(`pages/${name}`, import.meta.url), 'utf8');
const source = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

export function LanguageSwitch(): JSX.Element {
  return (
    <div class="switch scripted" role="radiogroup" {...useWords(phrase('html.language'), 'aria-label')}>
      {LANGUAGES.map((language) => (
        <label lang={LANGUAGE_TAGS[language]}>
          <input type="radio" name="language" value={language} />
          {PAGE_WORDS[language]('html.languageName')}
        </label>
      ))}
    </div>
  );
}

/** One file that needs no network, and holds its words in every language. */
export function renderPage(parts: PageParts): string {
  const [style, script] = [parts.styles.map(asset).join(''), asset(parts.script)];
  const drawing = { language: parts.language, numbers: new Map<string, number>() };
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
      <Say as="title" text={parts.title} />
      {/* Or the browser asks the server that hosts the file for one. */}
      <link rel="icon" href="data:," />
    </>,
  );
  const body = draw(parts.body);
  const translations = Array.from(drawing.numbers.keys(), (json) => JSON.parse(json));
  return `<!doctype html>
<html lang="${LANGUAGE_TAGS[parts.language]}">
<head>${head}<style>${style}</style><script>${script}</script></head>
<body>${body}
<script type="application/json" id="page-data">${pageJson({ translations, ...parts.data })}</script>
</body>
</html>
`;
}
