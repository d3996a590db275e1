import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { QuestionRow } from '../protocol.ts';
import { activate, choose } from './commands.ts';
import { words } from './language.ts';
import { type KeyedOption, listedOptions, matching, needsSearch } from './options.ts';
import { Reveal } from './reveal.tsx';
import { page, update, whenIdle } from './store.ts';
import { Value } from './value.tsx';

function OptionText({ row, listed }: { row: QuestionRow; listed: KeyedOption }): JSX.Element {
  const { option, description, key } = listed;
  return (
    <>
      <kbd>{key}</kbd>
      <span class="wording">
        <bdi class="title">{words('question.option', { type: row.question.type, label: option })}</bdi>
        {description && (
          <span class="description">
            <Value text={description} />
          </span>
        )}
      </span>
      {row.label === option && <span class="chip chosen">{words('question.currentLabel')}</span>}
    </>
  );
}

function ShortList(row: QuestionRow): JSX.Element {
  return (
    <div class="options">
      {listedOptions(row.question).map((listed) => (
        <button key={listed.option} type="button" class="option" onClick={() => whenIdle(() => choose(listed.option))}>
          <OptionText row={row} listed={listed} />
        </button>
      ))}
    </div>
  );
}

function SearchedList(row: QuestionRow): JSX.Element {
  const { query, cursor } = page;
  const found = matching(row.question, query);
  const hint = words('question.search', { n: row.question.criteria.length });
  const marked = found[cursor];
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (cursor > 0) list.current?.children[cursor]?.scrollIntoView({ block: 'nearest' });
    else list.current?.scrollTo({ top: 0 });
  }, [cursor, query]);
  return (
    <>
      <input
        id="search"
        role="combobox"
        aria-expanded={found.length > 0}
        aria-controls="found"
        aria-activedescendant={marked && `option-${marked.key}`}
        aria-label={hint}
        placeholder={hint}
        autocomplete="off"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget: { value } }) => update({ query: value, cursor: value.trim() ? 0 : -1 })}
      />
      {found.length === 0 && <p class="hint">{words('question.noMatch')}</p>}
      <div id="found" ref={list} class="options long" role="listbox" aria-label={row.question.id}>
        {found.map((listed) => (
          <button
            key={listed.option}
            id={`option-${listed.key}`}
            type="button"
            role="option"
            class="option"
            tabIndex={-1}
            aria-selected={listed === marked}
            onClick={() => whenIdle(() => choose(listed.option))}
          >
            <OptionText row={row} listed={listed} />
          </button>
        ))}
      </div>
    </>
  );
}

export function ActiveQuestion(row: QuestionRow): JSX.Element {
  const { question } = row;
  const card = useRef<HTMLElement>(null);
  const hasKeys = page.note === undefined && !page.showsHelp;
  useLayoutEffect(() => {
    if (!hasKeys || !card.current) return;
    (card.current.querySelector('input') ?? card.current).focus({ preventScroll: true });
    card.current.scrollIntoView({ block: 'nearest' });
    // Of a question that is taller than the screen, the start matters most.
    card.current.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }, [hasKeys]);
  const List = needsSearch(question) ? SearchedList : ShortList;
  return (
    <section id="active" ref={card} class="card question" tabIndex={-1} aria-labelledby="asked">
      <div class="chips">
        <bdi class="id">{question.id}</bdi>
        <Reveal {...row} />
      </div>
      <h2 id="asked">{question.instructions ? <Value text={question.instructions} /> : question.id}</h2>
      <List {...row} />
      {row.isOpen && <p class="hint">{words(page.tab === 'review' ? 'question.suspect' : 'question.answerHidden')}</p>}
    </section>
  );
}

export function OtherQuestion(row: QuestionRow): JSX.Element {
  const { question } = row;
  return (
    <button type="button" class="card other chips" onClick={() => whenIdle(() => activate(question.id))}>
      <span class={row.isOpen ? 'mark' : 'mark done'} />
      <bdi class="id">{question.id}</bdi>
      <Reveal {...row} />
      {row.label === undefined && question.instructions?.[0] === '"' && (
        <span class="preview">{JSON.parse(question.instructions)}</span>
      )}
    </button>
  );
}
