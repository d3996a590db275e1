import type { JSX } from 'preact';
import { editName, setMessages, settingMessages } from '../../commands/report/phrases.ts';
import type { Report, WordedEdit, WordedRelease } from '../../commands/report/types.ts';
import { linesAbout, releaseEntry, sayLine } from '../../suite/release-entry.ts';
import { wordDiff } from '../../text/word-diff.ts';
import { Fold } from './fold.tsx';
import { Badge, CappedList, Section, sentenceItem } from './parts.tsx';
import { type Phrase, Say, say } from './phrase.tsx';

const MOST_EDITS = 6;
const MOST_NAMED = 20;

function editItem(edit: WordedEdit): JSX.Element {
  const { kind, before, after } = edit;
  return (
    <li>
      <Say as="code" class="edit-name" text={kind === 'reworded' ? editName(edit) : edit} />
      {kind !== 'changed' && kind !== 'unknown' && (
        <p class="text diff">
          {wordDiff(before, after).map(({ kind, text }) =>
            kind === 'same' ? text : kind === 'added' ? <ins>{text}</ins> : <del>{text}</del>,
          )}
        </p>
      )}
    </li>
  );
}

function Sentences({ items }: { items: readonly Phrase[] }): JSX.Element | null {
  return items.length === 0 ? null : <ul class="sentences">{items.map(sentenceItem)}</ul>;
}

export function Changes({ report }: { report: Report }): JSX.Element | null {
  const { baseline, reasons } = report;
  const sentences = [...settingMessages(report), ...setMessages(report, MOST_NAMED)];
  if (!baseline || report.edits.length + sentences.length === 0) return null;
  // Edits to a class that got worse, or to all of its question, come first.
  const suspicion = ({ question, part }: WordedEdit): number => {
    const named = reasons.filter((reason) => question === null || reason.question === question);
    const isAimed = named.some(({ label }) => !part.startsWith('criteria.') || part === `criteria.${label}`);
    return Number(named.length > 0) + Number(isAimed);
  };
  const edits = report.edits.toSorted((a, b) => suspicion(b) - suspicion(a));
  return (
    <Section id="changes" title={say('html.whatChanged')} note={say('html.since', { release: baseline.release })}>
      <CappedList class="edits" items={edits} most={MOST_EDITS} item={editItem} />
      <Sentences items={sentences} />
    </Section>
  );
}

function acceptedItem(release: WordedRelease): JSX.Element {
  const entry = releaseEntry(release, release.recordMessages);
  const { verdict, forced, costChange } = entry.outcome;
  const trade = linesAbout(entry, 'lost', 'review', 'won').map(
    (line): Phrase =>
      (words) =>
        sayLine(line, words),
  );
  const changes = linesAbout(entry, 'changed', 'cases').map(({ detail }) => detail);
  return (
    <li>
      <p class="row">
        <code>{entry.release}</code> <Badge verdict={verdict} />{' '}
        {forced && <strong class="bad">{say('release.forced')}</strong>}{' '}
        <span class="note">{say('html.releaseFacts', { day: entry.day, costChange })}</span>
      </p>
      {linesAbout(entry, 'reason').map(({ detail }) => (
        <Say as="blockquote" text={detail} />
      ))}
      <Sentences items={trade} />
      {changes.length > 0 && (
        <Fold title={say('html.whatItChanged')}>
          <Sentences items={changes} />
        </Fold>
      )}
    </li>
  );
}

export function AcceptedSince({ report: { acceptedSince, baseline } }: { report: Report }): JSX.Element | null {
  if (acceptedSince.length === 0) return null;
  const note = baseline && say('html.since', { release: baseline.release });
  return (
    <Section id="accepted" title={say('html.acceptedReleases')} note={note}>
      <ul class="edits">{acceptedSince.map(acceptedItem)}</ul>
    </Section>
  );
}
