import type { JSX } from 'preact';
import { accuracySentence } from '../../commands/report/phrases.ts';
import type { Report } from '../../commands/report/types.ts';
import type { Reason } from '../../model/reason.ts';
import { count } from '../../text/words.ts';
import { nextSteps } from '../next-steps.ts';
import { levelMeaning } from '../phrases.ts';
import { ListButton } from './list-button.tsx';
import { Badge, Capped } from './parts.tsx';

const MOST_REASONS = 6;

function ReasonItem({ report, reason }: { report: Report; reason: Reason }): JSX.Element {
  const meaning = levelMeaning(report, reason);
  const colon = meaning?.indexOf(':');
  const named = new Set(reason.cases);
  // A case that was removed from the set cannot be listed.
  const listed = report.cases.filter(({ id }) => named.has(id)).length;
  return (
    <li>
      {reason.text}{' '}
      {listed > 0 && (
        <ListButton filter={{ reason: report.reasons.indexOf(reason) }}>{count(listed, 'case')}</ListButton>
      )}
      {meaning && (
        <span class="meaning">
          <strong>{meaning.slice(0, colon)}</strong>
          {meaning.slice(colon)}
        </span>
      )}
    </li>
  );
}

function Notices({ report: { notices, skipped } }: { report: Report }): JSX.Element | null {
  if (notices.length + skipped.length === 0) return null;
  return (
    <ul class="notices" aria-label="Notices">
      {notices.map((notice) => (
        <li>{notice}</li>
      ))}
      {skipped.map(({ id, reason }) => (
        <li>
          Skipped <code>{id}</code>: {reason}
        </li>
      ))}
    </ul>
  );
}

function Next({ report }: { report: Report }): JSX.Element | null {
  const steps = nextSteps(report);
  if (steps.length === 0) return null;
  return (
    <div class="next">
      <h2>Next</h2>
      {steps.map(({ command, purpose }) => (
        <p>
          <code>{command}</code> <span class="note">{purpose}</span>
        </p>
      ))}
    </div>
  );
}

/** All that a reader of the first screen needs. */
export function VerdictCard({ report }: { report: Report }): JSX.Element {
  const accuracy = accuracySentence(report);
  // The summary already gives the cost, so its cases are worth a line only where nothing else names any.
  const named = report.reasons.filter(({ kind }) => kind !== 'cost');
  const reasons = named.length > 0 ? named : report.reasons;
  const draw = (some: readonly Reason[]): JSX.Element => (
    <ul class="reasons">
      {some.map((reason) => (
        <ReasonItem report={report} reason={reason} />
      ))}
    </ul>
  );
  return (
    <section id="verdict" class="card verdict" data-verdict={report.verdict}>
      <h1>
        <Badge verdict={report.verdict} /> <span>{report.summary}</span>
      </h1>
      {accuracy && (
        <p class="lead">
          {accuracy}
          {report.verdict === 'incomplete' && ' This and every figure below counts only the answers that exist.'}
        </p>
      )}
      {reasons.length > 0 && <Capped items={reasons} most={MOST_REASONS} draw={draw} />}
      {report.standing?.text && <p class="lead">{report.standing.text}</p>}
      <Notices report={report} />
      <Next report={report} />
    </section>
  );
}
