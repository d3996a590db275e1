import type { JSX } from 'preact';
import type { Report } from '../../commands/report/types.ts';
import { dayOf } from '../../suite/release-entry.ts';
import { type ListedQuestion, listQuestions, usageMessage } from '../phrases.ts';
import type { CaseData } from './case-data.ts';
import { CaseTable } from './case-table.tsx';
import { AcceptedSince, Changes } from './changes.tsx';
import { Overview } from './figures.tsx';
import { matchesOf } from './filter.ts';
import { LanguageSwitch } from './page.tsx';
import { Section, Terms } from './parts.tsx';
import { PAGE_WORDS, type Phrase, phrase, say, useWords } from './phrase.tsx';
import { QuestionCard } from './question.tsx';
import { Trade } from './trade.tsx';
import { VerdictCard } from './verdict.tsx';

const MOST_OPEN_QUESTIONS = 4;
const MOST_UNSCRIPTED_CASES = 100;

/** Of many questions, only the first few that a reason names start open. */
function openOnes({ reasons }: Report, questions: ListedQuestion[]): ListedQuestion[] {
  if (questions.length <= MOST_OPEN_QUESTIONS) return questions;
  return questions.filter(({ id }) => reasons.some(({ question }) => question === id)).slice(0, MOST_OPEN_QUESTIONS);
}

function Header({ report: { caseCount, model, baseline } }: { report: Report }): JSX.Element {
  return (
    <header class="top">
      <div class="row">
        <span class="brand">jevreg</span>
        <span class="note">{say('html.runFacts', { n: caseCount, model, baseline: baseline?.release })}</span>
        <nav {...useWords(phrase('html.sections'), 'aria-label')}>
          <a href="#verdict">{say('html.verdict')}</a>
          <a href="#questions">{say('html.questions')}</a>
          <a href="#cases">{say('html.cases')}</a>
        </nav>
        <LanguageSwitch />
      </div>
    </header>
  );
}

/** The page's script replaces what is in here, so it is drawn in the report's language only. */
function Cases({ report, data }: { report: Report; data: CaseData }): JSX.Element {
  const words = PAGE_WORDS[report.language];
  const matches = matchesOf(data, {});
  return (
    <Section id="cases" title={say('html.cases')} note={say('html.casesOrder')}>
      <div id="case-browser">
        <noscript>
          <p class="note">{words('html.noScripts', { shown: MOST_UNSCRIPTED_CASES, total: matches.length })}</p>
        </noscript>
        <CaseTable data={data} words={words} matches={matches.slice(0, MOST_UNSCRIPTED_CASES)} />
      </div>
    </Section>
  );
}

function Footer({ report }: { report: Report }): JSX.Element {
  const { model: served, requestedModel: requested, endpoint, baseline, accepted, run } = report;
  const facts = baseline && [baseline.release, dayOf(baseline), ...(baseline.model ? [baseline.model] : [])];
  const terms: [Phrase, Phrase | null | undefined][] = [
    [phrase('html.cases'), run.casesFile],
    [phrase('html.model'), served === requested ? served : phrase('html.modelAskedFor', { served, requested })],
    [phrase('html.answers'), run.answers ?? endpoint],
    [phrase('html.usage'), usageMessage(report)],
    [phrase('html.baseline'), facts && phrase('phrase.series', { items: facts })],
    [phrase('html.baselineReason'), baseline?.reason],
    [phrase('html.archivedAs'), accepted],
  ];
  return (
    <footer>
      <Terms terms={terms.flatMap(([name, value]) => (value ? [[name, value]] : []))} isQuiet />
    </footer>
  );
}

export function Body({ report, data }: { report: Report; data: CaseData }): JSX.Element {
  const questions = listQuestions(report);
  const open = openOnes(report, questions);
  return (
    <>
      <Header report={report} />
      <main>
        <VerdictCard report={report} />
        <AcceptedSince report={report} />
        <div class="pair">
          <Changes report={report} />
          <Trade report={report} />
        </div>
        <Overview report={report} questions={questions} />
        {questions.map((question, position) => (
          <QuestionCard
            report={report}
            data={data}
            question={question}
            position={position}
            isOpen={open.includes(question)}
          />
        ))}
        <Cases report={report} data={data} />
      </main>
      <Footer report={report} />
      <dialog aria-labelledby="drawer-title" />
    </>
  );
}
