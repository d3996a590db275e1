import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Source } from '../../model/case.ts';
import { unique } from '../../text/lists.ts';
import type { CaseData } from './case-data.ts';
import { type CaseListProps, CaseTable } from './case-table.tsx';
import { cameOf, type Filter, isShown, matchesOf, SHOWS, type Show, titleOf } from './filter.ts';
import { termsOf } from './search.ts';

const PAGE_SIZE = 25;

interface FilteredProps extends CaseListProps {
  filter: Filter;
  onFilter: (filter: Filter) => void;
}

function PagedCases({ data, words, filter, onFilter }: FilteredProps): JSX.Element {
  const matches = useMemo(() => matchesOf(data, filter), [data, filter]);
  const top = useRef<HTMLDivElement>(null);
  const pages = Math.ceil(matches.length / PAGE_SIZE);
  const page = Math.min(filter.page ?? 1, Math.max(1, pages)) - 1;
  const came = filter.side === 'change' ? cameOf(matches, filter) : undefined;
  const shown = matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const turn = (name: string, to: number): JSX.Element => {
    const isPage = to >= 0 && to < pages;
    const go = (): void => {
      onFilter({ ...filter, page: to === 0 ? undefined : to + 1 });
      top.current?.scrollIntoView({ block: 'nearest' });
    };
    // Not `disabled`, which would drop the keyboard's focus on the last page.
    return (
      <button type="button" class="button" aria-disabled={!isPage} onClick={isPage ? go : undefined}>
        {name}
      </button>
    );
  };
  const pager = pages > 1 && (
    <span class="pager">
      <span class="note number">{words('html.pageOf', { page: page + 1, pages })}</span>
      {turn(words('html.previousPage'), page - 1)}
      {turn(words('html.nextPage'), page + 1)}
    </span>
  );
  return (
    <>
      <div class="paging" ref={top}>
        <strong role="status">
          {pages === 0 ? words('html.noMatch') : words('html.caseCount', { n: matches.length })}
        </strong>
        {came !== undefined && (
          <span class="note">{words('html.cameAndLeft', { came, left: matches.length - came })}</span>
        )}
        {pager}
      </div>
      {shown.length > 0 && <CaseTable data={data} words={words} matches={shown} terms={termsOf(filter.search)} />}
      {pager && <div class="paging">{pager}</div>}
    </>
  );
}

/** The cases behind one cell, class or reason. */
export function Drawer({ onClose, ...list }: FilteredProps & { onClose: () => void }): JSX.Element {
  return (
    <div class="drawer">
      <header>
        <h2 id="drawer-title">{titleOf(list.data, list.filter, list.words)}</h2>
        <button type="button" class="button" onClick={onClose}>
          {list.words('html.close')}
        </button>
      </header>
      <PagedCases {...list} />
    </div>
  );
}

/** The kinds of case, the sources and the tags that this run has. */
function choicesOf({ cases }: CaseData): { shows: Show[]; sources: (Source | null)[]; tags: string[] } {
  const sources = unique(cases.map(({ source }) => source)).sort((a, b) => (a ?? '').localeCompare(b ?? ''));
  return {
    shows: SHOWS.filter((show) => cases.some((item) => item.answers.some((answer) => isShown(show, item, answer)))),
    sources: sources.length > 1 ? sources : [],
    tags: unique(cases.flatMap(({ tags }) => tags)).sort(),
  };
}

export function CaseBrowser(list: FilteredProps): JSX.Element {
  const { data, words, filter } = list;
  const onFilter = (next: Filter): void => list.onFilter({ ...next, page: undefined });
  const { shows, sources, tags } = useMemo(() => choicesOf(data), [data]);
  const question = data.questions.find(({ id }) => id === filter.question);
  const select = <Key extends 'show' | 'question' | 'label' | 'source' | 'tag'>(
    key: Key,
    offered: readonly Exclude<Filter[Key], undefined>[],
    textOf: (value: Exclude<Filter[Key], undefined>) => string = String,
  ): JSX.Element | false => {
    // A link from another run may ask for what this one lacks, and the control has to say so.
    const values = unique([...offered, filter[key]]).filter(
      (value): value is Exclude<Filter[Key], undefined> => value !== undefined,
    );
    // A label belongs to its question.
    const kept = key === 'question' ? { ...filter, label: undefined } : filter;
    return (
      values.length > 0 && (
        <label>
          <span class="note">{words.say({ code: `html.${key}`, params: {} })}</span>
          <select
            autocomplete="off"
            value={values.findIndex((value) => Object.is(value, filter[key]))}
            onChange={({ currentTarget }) => onFilter({ ...kept, [key]: values[Number(currentTarget.value)] })}
          >
            <option value={-1}>{words('html.all')}</option>
            {values.map((value, at) => (
              <option value={at}>{textOf(value)}</option>
            ))}
          </select>
        </label>
      )
    );
  };
  return (
    <>
      <search class="row filters">
        <label class="search">
          <span class="note">{words('html.search')}</span>
          <input
            type="search"
            autocomplete="off"
            value={filter.search ?? ''}
            placeholder={words('html.searchHint')}
            onInput={({ currentTarget }) => onFilter({ ...filter, search: currentTarget.value || undefined })}
          />
        </label>
        {select('show', shows, (show) => words(`html.show.${show}`))}
        {data.questions.length > 1 &&
          select(
            'question',
            data.questions.map(({ id }) => id),
          )}
        {question && select('label', question.labels, (label) => words('html.labelName', { ...question, label }))}
        {select('source', sources, (source) => source ?? words('html.noSource'))}
        {select('tag', tags)}
      </search>
      <PagedCases {...list} />
    </>
  );
}
