import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Option } from '../../model/question.ts';
import type { Row, ShownQuestion } from '../protocol.ts';
import { activate, choose } from './commands.ts';
import { keyOf, matching, nameOf, needsSearch } from './options.ts';
import { Reveal } from './reveal.tsx';
import { page, update, whenIdle } from './store.ts';
import { say } from './strings.ts';
import { Value } from './value.tsx';

interface Props {
  row: Row;
  question: ShownQuestion;
}

function OptionText({ row, question, option }: Props & { option: Option }): JSX.Element {
  const description = question.descriptions[option];
  return (
    <>
      <kbd>{keyOf(question, option)}</kbd>
      <span class="wording">
        <bdi class="title">{nameOf(question, option)}</bdi>
        {description && (
          <span class="description">
            <Value text={description} />
          </span>
        )}
      </span>
      {row.label === option && <span class="chip chosen">{say.current}</span>}
    </>
  );
}

function ShortList(props: Props): JSX.Element {
  return (
    <div class="options">
      {matching(props.question, '').map((option) => (
        <button key={option} type="button" class="option" onClick={() => whenIdle(() => choose(option))}>
          <OptionText {...props} option={option} />
        </button>
      ))}
    </div>
  );
}

function SearchedList(props: Props): JSX.Element {
  const { query, cursor } = page;
  const found = matching(props.question, query);
  const hint = say.search(props.question.options.length);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (cursor > 0) list.current!.children[cursor]?.scrollIntoView({ block: 'nearest' });
    else list.current!.scrollTop = 0;
  }, [cursor, query]);
  return (
    <>
      <input
        id="search"
        role="combobox"
        aria-expanded={found.length > 0}
        aria-controls="found"
        aria-activedescendant={found[cursor] === undefined ? undefined : `option-${found[cursor]}`}
        aria-label={hint}
        placeholder={hint}
        autocomplete="off"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget: { value } }) => update({ query: value, cursor: value.trim() ? 0 : -1 })}
      />
      {found.length === 0 && <p class="hint">{say.noMatch}</p>}
      <div id="found" ref={list} class="options long" role="listbox" aria-label={props.question.id}>
        {found.map((option, at) => (
          <button
            key={option}
            id={`option-${option}`}
            type="button"
            role="option"
            class="option"
            tabIndex={-1}
            aria-selected={at === cursor}
            onClick={() => whenIdle(() => choose(option))}
          >
            <OptionText {...props} option={option} />
          </button>
        ))}
      </div>
    </>
  );
}

export function ActiveQuestion({ row, question }: Props): JSX.Element {
  const card = useRef<HTMLElement>(null);
  const hasKeys = page.note === undefined && !page.showsHelp;
  useLayoutEffect(() => {
    if (!hasKeys) return;
    (card.current!.querySelector('input') ?? card.current!).focus({ preventScroll: true });
    card.current!.scrollIntoView({ block: 'nearest' });
    // Of a question that is taller than the screen, the start matters most.
    card.current!.firstElementChild!.scrollIntoView({ block: 'nearest' });
  }, [hasKeys]);
  const List = needsSearch(question) ? SearchedList : ShortList;
  return (
    <section id="active" ref={card} class="card question" tabIndex={-1} aria-labelledby="asked">
      <div class="chips">
        <bdi class="id">{question.id}</bdi>
        <Reveal row={row} question={question} />
      </div>
      <h2 id="asked">{question.instructions ? <Value text={question.instructions} /> : question.id}</h2>
      <List row={row} question={question} />
      {row.isOpen && <p class="hint">{page.tab === 'review' ? say.suspect : say.hidden}</p>}
    </section>
  );
}

export function OtherQuestion({ row, question, at }: Props & { at: number }): JSX.Element {
  return (
    <button type="button" class="card other chips" onClick={() => whenIdle(() => activate(at))}>
      <span class={row.isOpen ? 'mark' : 'mark done'} />
      <bdi class="id">{question.id}</bdi>
      <Reveal row={row} question={question} />
      {row.label === undefined && question.instructions?.[0] === '"' && (
        <span class="preview">{JSON.parse(question.instructions)}</span>
      )}
    </button>
  );
}
