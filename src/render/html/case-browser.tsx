import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Source } from '../../model/case.ts';
import { unique } from '../../text/lists.ts';
import type { CaseData } from './case-data.ts';
import { type CaseListProps, CaseTable } from './case-table.tsx';
import { type Filter, isShown, matchesOf, SHOWS, type Show, titleOf } from './filter.ts';

const PAGE_SIZE = 25;

interface FilteredProps extends CaseListProps {
  filter: Filter;
}

/** Starts again at the first page whenever the filter changes. */
function PagedCases({ data, words, filter }: FilteredProps): JSX.Element {
  const matches = useMemo(() => matchesOf(data, filter), [data, filter]);
  const [turned, setTurned] = useState({ filter, page: 0 });
  const top = useRef<HTMLDivElement>(null);
  const page = turned.filter === filter ? turned.page : 0;
  const pages = Math.ceil(matches.length / PAGE_SIZE);
  const shown = matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const turn = (name: string, to: number): JSX.Element => {
    const isPage = to >= 0 && to < pages;
    const go = (): void => {
      setTurned({ filter, page: to });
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
        {pager}
      </div>
      {shown.length > 0 && <CaseTable data={data} words={words} matches={shown} />}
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

export function CaseBrowser({
  onFilter,
  ...list
}: FilteredProps & { onFilter: (filter: Filter) => void }): JSX.Element {
  const { data, words, filter } = list;
  const { shows, sources, tags } = useMemo(() => choicesOf(data), [data]);
  const question = data.questions.find(({ id }) => id === filter.question);
  const questionIds = data.questions.length > 1 ? data.questions.map(({ id }) => id) : [];
  const select = <Value,>(
    key: 'show' | 'question' | 'label' | 'source' | 'tag',
    values: readonly Value[],
    textOf: (value: Value) => string = String,
  ): JSX.Element | false => {
    // A label belongs to its question.
    const kept = key === 'question' ? { ...filter, label: undefined } : filter;
    return (
      values.length > 0 && (
        <label>
          <span class="note">{words(`html.${key}`)}</span>
          <select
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
            placeholder={words('html.searchHint')}
            onInput={({ currentTarget }) => onFilter({ ...filter, search: currentTarget.value })}
          />
        </label>
        {select('show', shows, (show) => words(`html.show.${show}`))}
        {select('question', questionIds)}
        {question && select('label', question.labels, (label) => words('html.labelName', { ...question, label }))}
        {select('source', sources, (source) => source ?? words('html.noSource'))}
        {select('tag', tags)}
      </search>
      <PagedCases {...list} />
    </>
  );
}
