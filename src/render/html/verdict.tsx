import type { JSX } from 'preact';
import { accuracyMessage } from '../../commands/report/phrases.ts';
import type { Report, WordedReason } from '../../commands/report/types.ts';
import { nextSteps } from '../next-steps.ts';
import { describeLevel, listedReasons } from '../phrases.ts';
import { Badge, CappedList, ListButton, sentenceItem } from './parts.tsx';
import { Around, phrase, Say, say, useWords } from './phrase.tsx';

const MOST_REASONS = 6;

function ReasonItem({ report, reason }: { report: Report; reason: WordedReason }): JSX.Element {
  const level = describeLevel(report, reason);
  const named = new Set(reason.cases);
  // A case that was removed from the set cannot be listed.
  const n = report.cases.filter(({ id }) => named.has(id)).length;
  return (
    <li>
      <Say text={reason} />{' '}
      {n > 0 && (
        <ListButton filter={{ reason: report.reasons.indexOf(reason) }}>{say('html.caseCount', { n })}</ListButton>
      )}
      {level && (
        <p class="meaning note">
          <strong>{say('phrase.levelMeaning', { ...level, description: '' })}</strong>
          {level.description}
        </p>
      )}
    </li>
  );
}

function NoticeList({ report: { noticeMessages, skipped } }: { report: Report }): JSX.Element {
  return (
    <ul class="marked notices" {...useWords(phrase('html.notices'), 'aria-label')}>
      {noticeMessages.map(sentenceItem)}
      {skipped.map(({ id, reason }) => (
        <li>
          <Around sentence={(slot) => phrase('html.skippedCase', { slot, reason })}>
            <code>{id}</code>
          </Around>
        </li>
      ))}
    </ul>
  );
}

function Next({ report }: { report: Report }): JSX.Element | null {
  const steps = nextSteps(report);
  if (steps.length === 0) return null;
  return (
    <div class="row next">
      <h2>{say('next.heading')}</h2>
      {steps.map(({ command, purpose }) => (
        <p>
          <code>{command}</code> <Say as="span" text={purpose} class="note" />
        </p>
      ))}
    </div>
  );
}

/** All that a reader of the first screen needs. */
export function VerdictCard({ report }: { report: Report }): JSX.Element {
  const { verdict, standing } = report;
  const accuracy = accuracyMessage(report);
  // The cases behind the cost are worth a line only where nothing else names any.
  const listed = listedReasons(report);
  return (
    <section id="verdict" class="card verdict" data-verdict={verdict}>
      <h1 class="row">
        <Badge verdict={verdict} /> <Say text={report.summaryMessage} />
      </h1>
      {accuracy && (
        <p class="lead was">
          {verdict === 'incomplete' ? say('html.partialAccuracy', { accuracy }) : <Say text={accuracy} />}
        </p>
      )}
      <CappedList
        class="marked reasons"
        items={listed.length > 0 ? listed : report.reasons}
        most={MOST_REASONS}
        item={(reason) => <ReasonItem report={report} reason={reason} />}
      />
      {standing?.message && <Say as="p" class="lead was" text={standing.message} />}
      {report.noticeMessages.length + report.skipped.length > 0 && <NoticeList report={report} />}
      <Next report={report} />
    </section>
  );
}
