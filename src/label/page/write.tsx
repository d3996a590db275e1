import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Snapshot } from '../protocol.ts';
import { typedIn, write } from './commands.ts';
import { answering } from './intent.ts';
import { isSaving } from './outbox.ts';
import { page, update, words } from './store.ts';

export function WritePanes({ form, scarce, given }: Snapshot): JSX.Element {
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => card.current?.querySelector('textarea')?.focus(), []);
  return (
    <div class="panes">
      <section ref={card} class="write card roomy stack">
        <h2>{words('write.title')}</h2>
        <p class="hint">{words('write.lead')}</p>
        {form.map((field) => (
          <label key={field.name} class="stack">
            <bdi class="name">
              {field.name ?? words(`case.${given}`)}
              {field.skeleton !== null && ' · JSON'}
            </bdi>
            <textarea
              class={field.skeleton === null ? undefined : 'literal'}
              rows={form.length === 1 ? 8 : 3}
              dir="auto"
              readOnly={isSaving()}
              spellcheck={field.skeleton === null}
              value={typedIn(field)}
              onInput={({ currentTarget }) =>
                update({ typed: new Map(page.typed).set(field.name, currentTarget.value) })
              }
            />
          </label>
        ))}
        <button type="button" class="primary card row" onClick={answering(write)}>
          {words('write.submit')} <kbd>Ctrl+Enter</kbd>
        </button>
      </section>
      <aside class="write card roomy stack">
        <h2>{words('write.scarce')}</h2>
        <ul>
          {scarce.map(({ question, type, option, cases }) => (
            <li key={`${question} ${option}`}>
              <bdi class="id">{question}</bdi>
              <b dir="auto">{words('question.option', { type, label: option })}</b>
              <span class={cases === 0 ? 'chip differs' : 'chip'}>{cases}</span>
            </li>
          ))}
        </ul>
      </aside>
    </div>
  );
}
