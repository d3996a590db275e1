import type { JSX } from 'preact';
import { editName, editSummary, setSentences, settingSentences } from '../../commands/report/phrases.ts';
import type { Report } from '../../commands/report/types.ts';
import type { Edit } from '../../gate/edits.ts';
import type { Release } from '../../model/release.ts';
import { signed } from '../../text/numbers.ts';
import { wordDiff } from '../../text/word-diff.ts';
import { Badge, Capped, Fold, Section } from './parts.tsx';

const MOST_EDITS = 6;
const MOST_NAMED = 20;

function EditItem({ edit }: { edit: Edit }): JSX.Element {
  if (edit.kind === 'changed' || edit.kind === 'unknown') return <li class="edit-name">{editSummary(edit)}</li>;
  return (
    <li>
      <span class="edit-name">{edit.kind === 'reworded' ? editName(edit) : editSummary(edit)}</span>
      <p class="diff">
        {wordDiff(edit.before, edit.after).map(({ kind, text }) =>
          kind === 'same' ? text : kind === 'added' ? <ins>{text}</ins> : <del>{text}</del>,
        )}
      </p>
    </li>
  );
}

function Sentences({ items }: { items: readonly string[] }): JSX.Element | null {
  return items.length === 0 ? null : (
    <ul class="sentences">
      {items.map((text) => (
        <li>{text}</li>
      ))}
    </ul>
  );
}

export function Changes({ report }: { report: Report }): JSX.Element | null {
  const { baseline, reasons } = report;
  const sentences = [...settingSentences(report), ...setSentences(report, MOST_NAMED)];
  if (!baseline || report.edits.length + sentences.length === 0) return null;
  // Edits to a class that got worse, or to all of its question, come first.
  const suspicion = ({ question, part }: Edit): number => {
    const named = reasons.filter((reason) => question === null || reason.question === question);
    const isAimed = named.some(({ label }) => !part.startsWith('criteria.') || part === `criteria.${label}`);
    return Number(named.length > 0) + Number(isAimed);
  };
  const edits = report.edits.toSorted((a, b) => suspicion(b) - suspicion(a));
  const draw = (some: readonly Edit[]): JSX.Element => (
    <ul class="edits">
      {some.map((edit) => (
        <EditItem edit={edit} />
      ))}
    </ul>
  );
  return (
    <Section id="changes" title="What changed" note={`since ${baseline.release}`}>
      {edits.length > 0 && <Capped items={edits} most={MOST_EDITS} draw={draw} />}
      <Sentences items={sentences} />
    </Section>
  );
}

function AcceptedRelease({ release }: { release: Release }): JSX.Element {
  const { date, verdict, forced, reason, costChange, record } = release;
  const prefixed = (word: string, items: string[]): string[] => items.map((text) => `${word}: ${text}`);
  return (
    <li>
      <p class="release">
        <code>{release.release}</code> <Badge verdict={verdict} /> {forced && <strong class="bad">forced</strong>}{' '}
        <span class="note">
          {date.slice(0, 10)} · net cost {signed(costChange)}
        </span>
      </p>
      {reason !== null && <blockquote>{reason}</blockquote>}
      <Sentences
        items={[
          ...prefixed('Lost', record.lost),
          ...prefixed('Vouched for', record.review),
          ...prefixed('Won', record.won),
        ]}
      />
      {record.changed.length + record.cases.length > 0 && (
        <Fold title="What it changed">
          <Sentences items={[...record.changed, ...record.cases]} />
        </Fold>
      )}
    </li>
  );
}

export function AcceptedSince({ report: { acceptedSince, baseline } }: { report: Report }): JSX.Element | null {
  if (acceptedSince.length === 0) return null;
  return (
    <Section id="accepted" title="Accepted releases" note={baseline && `since ${baseline.release}`}>
      <ul class="edits">
        {acceptedSince.map((release) => (
          <AcceptedRelease release={release} />
        ))}
      </ul>
    </Section>
  );
}
