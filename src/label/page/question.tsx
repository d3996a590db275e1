import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isOutput } from '../../model/output.ts';
import { partsOf } from '../label-parts.ts';
import type { QuestionRow } from '../protocol.ts';
import {
  activate,
  canSaveTicked,
  chooseNoMembers,
  pick,
  saveTicked,
  takesSeveral,
  tickedIn,
  toggleTicking,
} from './commands.ts';
import { answering, canMove } from './intent.ts';
import { type KeyedOption, listedOptions, matching, needsSearch } from './options.ts';
import { partsInWords, Reveal } from './reveal.tsx';
import { currentTab, page, update, words } from './store.ts';
import { Value } from './value.tsx';

type OptionProps = { row: QuestionRow; listed: KeyedOption } & JSX.IntrinsicElements['button'];

function OptionButton({ row, listed: { option, description, key }, ...attributes }: OptionProps): JSX.Element {
  const { question, label } = row;
  const ticked = tickedIn(row);
  const isTicked = ticked?.names.includes(option);
  const present = label === undefined || label === null ? undefined : partsOf(label, question.isSet);
  return (
    <button
      type="button"
      class="option card row"
      {...{ [attributes.role ? 'aria-checked' : 'aria-pressed']: isTicked }}
      onClick={answering(({ shiftKey }) => pick(option, shiftKey))}
      {...attributes}
    >
      {key && <kbd>{key}</kbd>}
      {ticked && <span class={`tick${isTicked ? (ticked.isNegated ? ' out' : ' in') : ''}`} />}
      <span class="wording">
        <b dir="auto">{words('question.option', { type: question.type, label: option })}</b>
        {description && description !== 'null' && (
          <span class="hint">
            <Value text={description} />
          </span>
        )}
      </span>
      {!ticked && present?.isNegated === false && present.names.includes(option) && (
        <span class="chip chosen">{words('question.currentLabel')}</span>
      )}
    </button>
  );
}

function ShortList(row: QuestionRow): JSX.Element[] {
  return listedOptions(row.question).map((listed) => <OptionButton key={listed.option} row={row} listed={listed} />);
}

function SearchedList(row: QuestionRow): JSX.Element {
  const { query, cursor } = page;
  const { takesAnyValue, criteria, id } = row.question;
  // A value that was typed and ticked is in no list yet, and has to be there to be unticked.
  const typed = (query === '' && tickedIn(row)?.names) || [];
  const found = [
    ...matching(row.question, query),
    ...typed
      .filter((name) => !criteria.some(({ option }) => option === name))
      .map((option) => ({ option, description: undefined, key: '' })),
  ];
  const hint = takesAnyValue ? words('question.typeValue') : words('question.search', { n: criteria.length });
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
        aria-activedescendant={found[cursor] && `option-${cursor}`}
        aria-label={hint}
        placeholder={hint}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={query}
        onInput={({ currentTarget: { value } }) => update({ query: value, cursor: value.trim() ? 0 : -1 })}
      />
      {found.length === 0 && !takesAnyValue && <p class="hint">{words('question.noMatch')}</p>}
      <div id="found" ref={list} class="long stack" role="listbox" aria-label={id}>
        {found.map((listed, at) => (
          <OptionButton
            key={listed.option}
            row={row}
            listed={listed}
            id={`option-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === cursor}
          />
        ))}
      </div>
    </>
  );
}

function hintFor(row: QuestionRow): string | undefined {
  const ticked = tickedIn(row);
  if (page.ticked?.isNegated) return words('question.tickWrong');
  if (page.ticked && !row.question.isSet) return words('question.tickRight');
  if (row.newOption !== undefined) return words('question.newOption', { option: row.newOption });
  if (row.isOpen && currentTab() === 'review') return words('question.suspect');
  if (ticked) return words('question.tickMembers');
  // A replayed case never shows the answer.
  return row.isOpen && !page.item?.isInSet && !page.item?.tags.includes('replay')
    ? words('question.answerHidden')
    : undefined;
}

/** The ways to give a label that is not one option. */
function SeveralButtons(row: QuestionRow): JSX.Element {
  const { isSet, takesAnyValue } = row.question;
  const { ticked } = page;
  const keyFor = (sign: string): JSX.Element => <kbd>{takesAnyValue ? `Alt+${sign}` : sign}</kbd>;
  return (
    <div class="several row wrap hint">
      {isSet ? (
        <button type="button" class="row" onClick={answering(chooseNoMembers)}>
          {keyFor('.')} {words('question.noMembers')}
        </button>
      ) : (
        <button
          type="button"
          class="row"
          aria-pressed={ticked?.isNegated === false}
          onClick={answering(() => toggleTicking(false))}
        >
          {keyFor(takesAnyValue ? '=' : '+')} {words('question.several')}
        </button>
      )}
      <button
        type="button"
        class="row"
        aria-pressed={ticked?.isNegated === true}
        onClick={answering(() => toggleTicking(true))}
      >
        {keyFor('-')} {words(isSet ? 'question.mustNotHave' : 'question.allBut')}
      </button>
      {ticked && canSaveTicked(row, ticked) && (
        <button type="button" class="primary card row" onClick={answering(saveTicked)}>
          <bdi>
            {words('reveal.titled', { title: words('question.save'), value: partsInWords(row.question, ticked) })}
          </bdi>
          <kbd>Enter</kbd>
        </button>
      )}
    </div>
  );
}

function Status(row: QuestionRow): JSX.Element {
  return (
    <>
      <bdi class="id">{row.question.id}</bdi>
      <Reveal {...row} />
      {page.unsaved.has(row.question.id) && <span class="saving hint">{words('reveal.saving')}</span>}
    </>
  );
}

export function ActiveQuestion(row: QuestionRow): JSX.Element {
  const { question } = row;
  const card = useRef<HTMLElement>(null);
  const hasKeys = !page.isNoting && !page.showsHelp;
  useLayoutEffect(() => {
    if (!hasKeys || !card.current) return;
    // On a phone, the keyboard would cover the case.
    const search = matchMedia('(pointer: coarse)').matches ? null : card.current.querySelector('input');
    (search ?? card.current).focus({ preventScroll: true });
    card.current.scrollIntoView({ block: 'nearest' });
    // Of a question that is taller than the screen, the start matters most.
    card.current.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }, [hasKeys]);
  const List = needsSearch(question) ? SearchedList : ShortList;
  const untitled = isOutput(question) ? words(question.isSet ? 'question.members' : 'question.output') : question.id;
  const hint = hintFor(row);
  return (
    <section id="active" ref={card} class="question card roomy stack" tabIndex={-1} aria-labelledby="asked">
      <div class="row wrap">
        <Status {...row} />
        {hint && <p class="advice hint">{hint}</p>}
      </div>
      <h2 id="asked">{question.instructions ? <Value text={question.instructions} /> : untitled}</h2>
      <List {...row} />
      {takesSeveral(row) && <SeveralButtons {...row} />}
    </section>
  );
}

export function OtherQuestion(row: QuestionRow): JSX.Element {
  const { question } = row;
  return (
    <button type="button" class="other card row wrap" onClick={() => canMove() && activate(question.id)}>
      <span class={row.isOpen || row.label === undefined || page.unsaved.has(question.id) ? 'mark' : 'mark good'} />
      <Status {...row} />
      {row.label === undefined && question.instructions?.[0] === '"' && (
        <span class="hint clip">{JSON.parse(question.instructions)}</span>
      )}
    </button>
  );
}
