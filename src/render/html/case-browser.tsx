import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { thousands } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import type { CaseData } from './case-data.ts';
import { CaseTable } from './case-table.tsx';
import { type Filter, type Match, matchesOf, SHOWS } from './filter.ts';

const PAGE_SIZE = 25;

/** Starts again at the first page whenever the matches change. */
export function PagedCases({ data, matches }: { data: CaseData; matches: readonly Match[] }): JSX.Element {
  const [turned, setTurned] = useState({ matches, page: 0 });
  const top = useRef<HTMLDivElement>(null);
  const page = turned.matches === matches ? turned.page : 0;
  const pages = Math.ceil(matches.length / PAGE_SIZE);
  const shown = matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  const turn = (name: string, to: number): JSX.Element => {
    const isPage = to >= 0 && to < pages;
    const go = (): void => {
      setTurned({ matches, page: to });
      top.current!.scrollIntoView({ block: 'nearest' });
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
      <span class="note number">
        Page {thousands(page + 1)} of {thousands(pages)}
      </span>
      {turn('Previous', page - 1)}
      {turn('Next', page + 1)}
    </span>
  );
  return (
    <>
      <div class="paging" ref={top}>
        <span role="status">{matches.length === 0 ? 'No case matches.' : count(matches.length, 'case')}</span>
        {pager}
      </div>
      {shown.length > 0 && <CaseTable data={data} matches={shown} />}
      {pager && <div class="paging">{pager}</div>}
    </>
  );
}

interface ChoiceProps<T> {
  name: string;
  options: (readonly [value: T, text: string])[];
  value: T | undefined;
  onChoose: (value: T | undefined) => void;
}

function Choice<T>({ name, options, value, onChoose }: ChoiceProps<T>): JSX.Element | null {
  if (options.length === 0) return null;
  return (
    <label>
      <span class="note">{name}</span>
      <select
        value={options.findIndex(([other]) => other === value)}
        onChange={({ currentTarget }) => onChoose(options[Number(currentTarget.value)]?.[0])}
      >
        <option value={-1}>All</option>
        {options.map(([, text], at) => (
          <option value={at}>{text}</option>
        ))}
      </select>
    </label>
  );
}

/** The kinds of case, and the sources, that this run has. */
function choicesOf(data: CaseData): { shows: [keyof typeof SHOWS, string][]; sources: [string, string][] } {
  const changes = new Set<string | 0>();
  for (const { answers } of data.cases) for (const answer of answers) changes.add(answer[4]);
  const isOffered = (show: keyof typeof SHOWS): boolean =>
    ['changed', 'wrong', 'unanswered', 'pinned'].includes(show)
      ? matchesOf(data, { show }).length > 0
      : changes.has(show);
  const sources = [...new Set(data.cases.map(({ source }) => source ?? ''))].sort();
  return {
    shows: (Object.entries(SHOWS) as [keyof typeof SHOWS, string][]).filter(([show]) => isOffered(show)),
    sources: sources.length > 1 ? sources.map((source) => [source, source || 'no source']) : [],
  };
}

export function CaseBrowser({ data }: { data: CaseData }): JSX.Element {
  const [filter, setFilter] = useState<Filter>(data.questions.length === 1 ? { question: 0 } : {});
  const narrow = (change: Filter): void => setFilter((current) => ({ ...current, ...change }));
  const matches = useMemo(() => matchesOf(data, filter), [data, filter]);
  const { shows, sources } = useMemo(() => choicesOf(data), [data]);
  return (
    <>
      <search class="filters">
        <label class="search">
          <span class="note">Search</span>
          <input
            type="search"
            placeholder="Text, id, note or tag"
            onInput={({ currentTarget }) => narrow({ search: currentTarget.value })}
          />
        </label>
        <Choice name="Show" options={shows} value={filter.show} onChoose={(show) => narrow({ show })} />
        <Choice
          name="Question"
          options={data.questions.length > 1 ? data.questions.map(({ id }, at) => [at, id]) : []}
          value={filter.question}
          onChoose={(question) => narrow({ question, label: undefined })}
        />
        <Choice
          name="Label"
          options={[...(data.questions[filter.question ?? -1]?.names.entries() ?? [])]}
          value={filter.label}
          onChoose={(label) => narrow({ label })}
        />
        <Choice name="Source" options={sources} value={filter.source} onChoose={(source) => narrow({ source })} />
        <Choice name="Tag" options={[...data.tags.entries()]} value={filter.tag} onChoose={(tag) => narrow({ tag })} />
      </search>
      <PagedCases data={data} matches={matches} />
    </>
  );
}
