import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CaseFilters, CaseSummary, FoundCases } from '../protocol.ts';
import { filterBy, listMore } from './commands.ts';
import { addressOf } from './place.ts';
import { labelInWords } from './reveal.tsx';
import { page, words } from './store.ts';

interface FilterProps {
  name: 'question' | 'label' | 'source' | 'tag';
  /** What to show for each value. */
  titles: Map<string, string>;
  /** Other filters that a change of this one resets. */
  resets?: CaseFilters;
}

function Filter({ name, titles, resets }: FilterProps): JSX.Element {
  const [filter, value] = [words(`list.${name}`), page.filters[name]];
  // An address may name a value that no case has any more.
  const all = value === undefined || titles.has(value) ? titles : new Map(titles).set(value, value);
  return (
    <select
      aria-label={filter}
      class={value === undefined ? undefined : 'chosen'}
      value={value ?? ''}
      onChange={({ currentTarget }) => filterBy({ ...resets, [name]: currentTarget.value || undefined })}
    >
      <option value="">{words('list.any', { filter })}</option>
      {Array.from(all, ([each, title]) => (
        <option key={each} value={each}>
          {title}
        </option>
      ))}
    </select>
  );
}

function Filters({ questions, sources, tags }: FoundCases): JSX.Element {
  const { search, question, wrong } = page.filters;
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (!matchMedia('(pointer: coarse)').matches) box.current?.focus();
  }, []);
  const labels = questions
    .filter(({ id }) => question === undefined || id === question)
    .flatMap(({ type, criteria }) =>
      criteria.map(({ option }) => [option, words('question.option', { type, label: option })] as const),
    );
  // A Noul's yes and a Score's level 1 have one name.
  const titleOf = (name: string): string =>
    [...new Set(labels.flatMap(([option, title]) => (option === name ? title : [])))].join(' / ');
  return (
    <search class="filters row wrap">
      <input
        id="find"
        ref={box}
        aria-label={words('list.search')}
        placeholder={words('list.search')}
        autocomplete="off"
        value={search ?? ''}
        onInput={({ currentTarget }) => filterBy({ search: currentTarget.value || undefined })}
      />
      {questions.length > 1 && (
        <Filter name="question" titles={new Map(questions.map(({ id }) => [id, id]))} resets={{ label: undefined }} />
      )}
      <Filter name="label" titles={new Map(labels.map(([option]) => [option, titleOf(option)]))} />
      <Filter name="source" titles={new Map(sources.map((source) => [source, words(`source.${source}`)]))} />
      <Filter name="tag" titles={new Map(tags.map((tag) => [tag, tag]))} />
      <label class="row">
        <input
          type="checkbox"
          checked={wrong !== undefined}
          onChange={({ currentTarget }) => filterBy({ wrong: currentTarget.checked ? '1' : undefined })}
        />
        {words('list.wrong')}
      </label>
    </search>
  );
}

function ListedCase({ id, excerpt, note, tags, source, isInSet, labels }: CaseSummary): JSX.Element {
  return (
    <li>
      <a href={addressOf({ tab: 'all', id, filters: page.filters })}>
        <span class="stack">
          <span class="row wrap">
            <bdi class="id">{id}</bdi>
            {!isInSet && <span class="chip">{words('list.waiting')}</span>}
            {source && <span class="hint">{words(`source.${source}`)}</span>}
            {tags.map((tag) => (
              <bdi key={tag} class="hint">
                #{tag}
              </bdi>
            ))}
          </span>
          <bdi>{excerpt}</bdi>
          {note && <bdi class="hint clip">{words('reveal.titled', { title: words('case.note'), value: note })}</bdi>}
        </span>
        <span class="row wrap">
          {labels.map(({ question, label, isWrong }) => (
            <bdi key={question.id} class={isWrong ? 'chip differs' : 'chip'}>
              {words('reveal.titled', { title: question.id, value: labelInWords(question, label) })}
              {isWrong && ` · ${words('list.isWrong')}`}
            </bdi>
          ))}
        </span>
      </a>
    </li>
  );
}

export function CaseListPane({ found, all }: { found: FoundCases; all: number }): JSX.Element {
  const { total, cases, hasLastCheck } = found;
  const nothing = page.filters.wrong !== undefined && !hasLastCheck ? 'list.noCheck' : 'list.none';
  return (
    <>
      <Filters {...found} />
      <p class="hint" aria-live="polite">
        {total > 0 ? words('list.count', { n: total, all }) : words(nothing)}
      </p>
      {total > 0 && (
        <div class="found card">
          <ul>
            {cases.map((item) => (
              <ListedCase key={item.id} {...item} />
            ))}
          </ul>
          {total > cases.length && (
            <button type="button" class="primary card" onClick={listMore}>
              {words('list.more')}
            </button>
          )}
        </div>
      )}
    </>
  );
}
