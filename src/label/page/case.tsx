import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CaseView } from '../protocol.ts';
import { saveNote } from './commands.ts';
import { ActiveQuestion, OtherQuestion } from './question.tsx';
import { page, update, whenIdle, words } from './store.ts';
import { Value } from './value.tsx';

/** A state of a few words is set large, to be taken in at a glance. */
const BRIEF = 120;

function NoteBox(): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.focus(), []);
  return (
    <label class="note roomy stack">
      <span class="name">{words('case.note')}</span>
      <textarea
        id="note"
        ref={box}
        rows={2}
        value={page.note}
        onInput={({ currentTarget }) => update({ note: currentTarget.value })}
        onBlur={() => document.hasFocus() && whenIdle(saveNote)}
      />
      <span class="hint">{words('case.noteKeys')}</span>
    </label>
  );
}

export function CasePanes({ item }: { item: CaseView }): JSX.Element {
  return (
    <div class="panes">
      <article class="case card stack">
        <h2 class="id roomy">
          <bdi>{item.id}</bdi>
          {item.isInSet && ` · ${words('case.alreadyInSet')}`}
        </h2>
        <section
          id="state"
          class={item.state.length < BRIEF ? 'state roomy brief' : 'state roomy'}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it
          tabIndex={0}
          aria-label={words('case.state')}
        >
          <Value text={item.state} />
        </section>
        {page.note !== undefined && <NoteBox />}
        {page.note === undefined && item.note && (
          <p class="note roomy stack">
            <span class="name">{words('case.note')}</span>
            <bdi class="text">{item.note}</bdi>
          </p>
        )}
      </article>
      <section class="questions stack" aria-label={words('case.questions')}>
        {item.rows.map((row) => {
          const Question = row.question.id === page.active ? ActiveQuestion : OtherQuestion;
          return <Question key={row.question.id} {...row} />;
        })}
      </section>
    </div>
  );
}
