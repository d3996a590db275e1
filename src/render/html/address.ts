import { SOURCES } from '../../model/case.ts';
import type { CaseData } from './case-data.ts';
import { type Filter, SHOWS } from './filter.ts';

/** Where the reader is. All of it is in the address, after the `#`, so a link, a reload and Back show the same cases. */
export interface ReaderPlace {
  /** Of the case browser. */
  filter: Filter;
  /** Of the drawer, while that is open. */
  list: Filter | null;
  /** The ids of the open questions; null until the reader opens or closes one. */
  open: string[] | null;
  /** The id of the section to scroll to. */
  at: string | null;
}

const LIST = 'list.';
const SIDES = ['before', 'change'] as const;

function filterIn(params: URLSearchParams, prefix: string): Filter {
  const text = (key: keyof Filter): string | undefined => params.get(prefix + key) ?? undefined;
  const oneOf = <T>(key: keyof Filter, values: readonly T[]): T | undefined =>
    values.find((value) => String(value) === text(key));
  const page = Number(text('page'));
  return {
    question: text('question'),
    label: text('label'),
    decision: text('decision'),
    side: oneOf('side', SIDES),
    show: oneOf('show', [...SHOWS, 'firm'] as const),
    group: text('group'),
    source: oneOf('source', [...SOURCES, null]),
    tag: text('tag'),
    search: text('search'),
    page: Number.isInteger(page) && page > 1 ? page : undefined,
  };
}

/** Keeps only the filters that the case browser has a control for, so that no hidden filter narrows the list. */
function forBrowser({ question: id, label, show, source, tag, search, page }: Filter, { questions }: CaseData): Filter {
  const question = questions.length === 1 ? questions[0] : questions.find((each) => each.id === id);
  return { question: question?.id, label: question && label, show, source, tag, search, page };
}

export function placeIn(hash: string, data: CaseData): ReaderPlace {
  const text = hash.slice(1);
  const params = new URLSearchParams(text.includes('=') ? text : text && `at=${text}`);
  return {
    filter: forBrowser(filterIn(params, ''), data),
    list: [...params.keys()].some((key) => key.startsWith(LIST)) ? filterIn(params, LIST) : null,
    open: params.has('open') ? params.getAll('open') : null,
    at: params.get('at'),
  };
}

function addressOf({ filter, list, open, at }: ReaderPlace): string {
  const pairsOf = (some: Filter, prefix: string): string[][] =>
    Object.entries(some).flatMap(([key, value]) => (value === undefined ? [] : [[prefix + key, String(value)]]));
  // An empty value says that every question is closed.
  const opened = open?.length === 0 ? [''] : (open ?? []);
  return `#${new URLSearchParams([
    ...(at === null ? [] : [['at', at]]),
    ...opened.map((id) => ['open', id]),
    ...pairsOf(filter, ''),
    ...pairsOf(list ?? {}, LIST),
  ])}`;
}

/** A step gets its own entry in the history, so that Back undoes it. */
export function writeAddress(place: ReaderPlace, isStep: boolean): void {
  const address = addressOf(place);
  if (isStep && address === location.hash) return;
  try {
    history[isStep ? 'pushState' : 'replaceState']({}, '', address);
  } catch {
    // A sandboxed frame may have no history, and Safari limits how often it is written.
  }
}
