import type { JSX } from 'preact';
import type { Report } from '../../commands/report/types.ts';
import { thousands } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import { usagePhrase } from '../phrases.ts';
import type { CaseData } from './case-data.ts';
import { CaseTable } from './case-table.tsx';
import { AcceptedSince, Changes } from './changes.tsx';
import { Overview } from './figures.tsx';
import { matchesOf } from './filter.ts';
import { type Placed, positionsOf } from './labels.ts';
import { Section } from './parts.tsx';
import { QuestionCard } from './question.tsx';
import { Trade } from './trade.tsx';
import { VerdictCard } from './verdict.tsx';

const MOST_OPEN_QUESTIONS = 4;
const MOST_UNSCRIPTED_CASES = 100;

/** Of many questions, only the first few that a reason names start open. */
function openOnes({ reasons }: Report, questions: Placed[]): Placed[] {
  if (questions.length <= MOST_OPEN_QUESTIONS) return questions;
  return questions.filter(({ id }) => reasons.some(({ question }) => question === id)).slice(0, MOST_OPEN_QUESTIONS);
}

function Cases({ data }: { data: CaseData }): JSX.Element {
  const matches = matchesOf(data, {});
  return (
    <Section id="cases" title="Cases" note="changes first, then mistakes">
      <div id="case-browser">
        <noscript>
          <p class="note">
            Scripts are off, so there is no search.
            {matches.length > MOST_UNSCRIPTED_CASES &&
              ` These are the first ${MOST_UNSCRIPTED_CASES} of ${thousands(matches.length)} cases.`}
          </p>
        </noscript>
        <CaseTable data={data} matches={matches.slice(0, MOST_UNSCRIPTED_CASES)} />
      </div>
    </Section>
  );
}

function Footer({ report }: { report: Report }): JSX.Element {
  const { model, requestedModel, endpoint, baseline, accepted, run } = report;
  const facts = [
    ['Cases', run.casesFile],
    ['Model', model === requestedModel ? model : `${model ?? 'no answer'} (asked for ${requestedModel})`],
    ['Answers', run.answers ?? endpoint],
    ['Usage', usagePhrase(report)],
    ['Baseline', baseline && [baseline.release, baseline.date.slice(0, 10), baseline.model].filter(Boolean).join(', ')],
    ['Its reason', baseline?.reason],
    ['Archived as', accepted],
  ].filter(([, text]) => text);
  return (
    <footer>
      <dl class="wording note">
        {facts.map(([name, text]) => (
          <>
            <dt>{name}</dt>
            <dd>{text}</dd>
          </>
        ))}
      </dl>
    </footer>
  );
}

export function Body({ report, data }: { report: Report; data: CaseData }): JSX.Element {
  const { caseCount, model, baseline, questionIds } = report;
  const questions = questionIds.map((id, position): Placed => ({ id, position, question: report.questions[id]! }));
  const open = openOnes(report, questions);
  const tags = positionsOf(data.tags);
  return (
    <>
      <header class="top">
        <div>
          <span class="brand">jevreg</span>
          <span class="note">
            {[count(caseCount, 'case'), model, baseline && `against ${baseline.release}`].filter(Boolean).join(' · ')}
          </span>
          <nav aria-label="Sections">
            <a href="#verdict">Verdict</a>
            <a href="#questions">Questions</a>
            <a href="#cases">Cases</a>
          </nav>
        </div>
      </header>
      <main>
        <VerdictCard report={report} />
        <AcceptedSince report={report} />
        <div class="pair">
          <Changes report={report} />
          <Trade report={report} />
        </div>
        <Overview report={report} questions={questions} />
        {questions.map((placed) => (
          <QuestionCard report={report} placed={placed} tags={tags} isOpen={open.includes(placed)} />
        ))}
        <Cases data={data} />
      </main>
      <Footer report={report} />
      <dialog aria-labelledby="drawer-title" />
    </>
  );
}
