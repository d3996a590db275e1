import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CaseView, Snapshot } from '../protocol.ts';
import { saveNote, typeNote } from './commands.ts';
import { addressOf } from './place.ts';
import { ActiveQuestion, OtherQuestion } from './question.tsx';
import { page, shownRows, words } from './store.ts';
import { Value } from './value.tsx';

/** A state of a few words is set large, to be taken in at a glance. */
const BRIEF = 120;

function NoteBox({ id }: { id: string }): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  return (
    <label class="note roomy stack">
      <span class="name">{words('case.note')}</span>
      <textarea
        id="note"
        ref={box}
        rows={2}
        value={page.notes.get(id)}
        onInput={({ currentTarget }) => typeNote(currentTarget.value)}
        onBlur={() => document.hasFocus() && page.item?.id === id && saveNote()}
      />
      <span class="hint">{words('case.noteKeys')}</span>
    </label>
  );
}

export function CasePanes({ item, given }: { item: CaseView; given: Snapshot['given'] }): JSX.Element {
  const note = page.notes.get(item.id) ?? item.note;
  return (
    <div class="panes">
      <article class="case card stack">
        <h2 class="id roomy">
          <a href={addressOf({ tab: 'all', id: item.id, filters: {} })} title={words('case.address')}>
            <bdi>{item.id}</bdi>
          </a>
          {item.isInSet && ` · ${words('case.alreadyInSet')}`}
          {item.isInSet && item.tags.map((tag) => <bdi key={tag}> #{tag}</bdi>)}
        </h2>
        <section
          id="state"
          class={item.state.length < BRIEF ? 'state roomy brief' : 'state roomy'}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
          tabIndex={0}
          aria-label={words(`case.${given}`)}
        >
          <Value text={item.state} />
        </section>
        {page.isNoting && <NoteBox id={item.id} />}
        {!page.isNoting && note && (
          <p class="note roomy stack">
            <span class="name">{words('case.note')}</span>
            <bdi class="text">{note}</bdi>
          </p>
        )}
      </article>
      <section class="questions stack" aria-label={words('case.questions')}>
        {item.rows.length === 0 && <p class="card roomy">{words('case.noQuestions')}</p>}
        {shownRows().map((row) => {
          const Question = row.question.id === page.active ? ActiveQuestion : OtherQuestion;
          return <Question key={row.question.id} {...row} />;
        })}
      </section>
    </div>
  );
}
