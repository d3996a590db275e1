import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { QuestionRow } from '../protocol.ts';
import { activate, choose } from './commands.ts';
import { type KeyedOption, listedOptions, matching, needsSearch } from './options.ts';
import { Reveal } from './reveal.tsx';
import { page, update, whenIdle, words } from './store.ts';
import { Value } from './value.tsx';

type OptionProps = { row: QuestionRow; listed: KeyedOption } & JSX.IntrinsicElements['button'];

function OptionButton({ row, listed: { option, description, key }, ...attributes }: OptionProps): JSX.Element {
  return (
    <button type="button" class="option card row" onClick={() => whenIdle(() => choose(option))} {...attributes}>
      <kbd>{key}</kbd>
      <span class="wording row wrap">
        <b dir="auto">{words('question.option', { type: row.question.type, label: option })}</b>
        {description && (
          <span class="hint">
            <Value text={description} />
          </span>
        )}
      </span>
      {row.label === option && <span class="chip chosen">{words('question.currentLabel')}</span>}
    </button>
  );
}

function ShortList(row: QuestionRow): JSX.Element[] {
  return listedOptions(row.question).map((listed) => <OptionButton key={listed.option} row={row} listed={listed} />);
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
      <div id="found" ref={list} class="long stack" role="listbox" aria-label={row.question.id}>
        {found.map((listed) => (
          <OptionButton
            key={listed.option}
            row={row}
            listed={listed}
            id={`option-${listed.key}`}
            role="option"
            tabIndex={-1}
            aria-selected={listed === marked}
          />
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
    <section id="active" ref={card} class="question card roomy stack" tabIndex={-1} aria-labelledby="asked">
      <div class="row wrap">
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
    <button type="button" class="other card row wrap" onClick={() => whenIdle(() => activate(question.id))}>
      <span class={row.isOpen ? 'mark' : 'mark good'} />
      <bdi class="id">{question.id}</bdi>
      <Reveal {...row} />
      {row.label === undefined && question.instructions?.[0] === '"' && (
        <span class="hint clip">{JSON.parse(question.instructions)}</span>
      )}
    </button>
  );
}
