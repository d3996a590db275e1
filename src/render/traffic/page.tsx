import type { ComponentChildren } from 'preact';
import type { Language } from '../../model/message.ts';
import { LanguageSwitch, renderPage } from '../html/page.tsx';
import { CappedList, Sentences, sentenceItem } from '../html/parts.tsx';
import { type Phrase, Say } from '../html/phrase.tsx';
import { TRAFFIC_TONES, type TrafficVerdict } from './verdicts.ts';

interface TrafficPage {
  command: string;
  language: Language;
  verdict: TrafficVerdict;
  summary: Phrase;
  /** What was read, for the page's header. */
  facts: Phrase;
  /** What got worse. */
  reasons: readonly Phrase[];
  /** Other findings, for the first screen. */
  findings: readonly Phrase[];
  notices: readonly Phrase[];
  /** The cards under the verdict. */
  children: ComponentChildren;
}

const STYLES = ['report.css', 'report-verdict.css', 'report-questions.css', 'traffic.css', 'report-print.css'];
const MOST_ITEMS = 6;

/** The page of `replay` or `canary`. */
export function renderTrafficPage(page: TrafficPage): string {
  const { command, language, verdict, summary, facts, reasons, findings, notices } = page;
  const tone = TRAFFIC_TONES[verdict];
  const body = (
    <>
      <header class="top">
        <div class="row">
          <span class="brand">jevreg {command}</span>
          <Say as="span" class="note" text={facts} />
          <LanguageSwitch />
        </div>
      </header>
      <main>
        <section id="verdict" class="card verdict" data-verdict={tone}>
          <h1>
            <span class="badge">{verdict.toUpperCase()}</span> <Say text={summary} />
          </h1>
          <div class="grounds">
            <CappedList class="marked reasons" items={reasons} most={MOST_ITEMS} item={sentenceItem} />
            <CappedList class="sentences" items={findings} most={MOST_ITEMS} item={sentenceItem} />
            <Sentences class="marked notices" items={notices} />
          </div>
        </section>
        {page.children}
      </main>
    </>
  );
  return renderPage({
    language,
    title: `${verdict.toUpperCase()} · jevreg ${command}`,
    body,
    styles: STYLES,
    script: 'traffic.js',
  });
}
