import type { CaseChange } from '../../commands/report/types.ts';
import type { CaseWords } from '../../messages/html-cases.ts';
import type { TypedLabel } from '../../messages/words.ts';
import type { Source } from '../../model/case.ts';
import { byId, getOrCreate, unique } from '../../text/lists.ts';
import type { CaseData, ListedAnswer, ListedCase } from './case-data.ts';
import { cellsOn, isRightOn, type MatrixCell, movesOf } from './cells.ts';
import { searchable, termsOf } from './search.ts';

export function isWrong(answer: ListedAnswer): boolean {
  return answer.after !== null && !isRightOn(answer, 'after');
}

/** In the order that the page offers them. */
export const SHOWS = [
  'changed',
  'broken',
  'fixed',
  'wobble',
  'moved',
  'escalated',
  'automated',
  'wrong',
  'unanswered',
  'pinned',
] as const;
/** `firm` is for the list that a won or lost class opens. */
export type Show = (typeof SHOWS)[number] | 'firm';

export function isShown(show: Show, item: ListedCase, answer: ListedAnswer): boolean {
  if (show === 'changed') return answer.change !== null;
  if (show === 'firm') return answer.change !== null && answer.change !== 'wobble';
  if (show === 'wrong') return isWrong(answer);
  if (show === 'unanswered') return answer.after === null && !item.isSkipped;
  return show === 'pinned' ? item.pinned : answer.change === show;
}

/** Which answers to list. */
export interface Filter {
  question?: string;
  label?: string;
  /** With `question` and `label`: a cell of a confusion matrix. */
  decision?: string;
  /** Whose cell: today's unless it is the baseline's, or the cases that entered or left it. */
  side?: 'before' | 'change';
  show?: Show;
  /** The key of some cases that the report names. */
  group?: string;
  /** Null for the cases with none. */
  source?: Source | null;
  tag?: string;
  search?: string;
  /** From 1. */
  page?: number;
}

/** A case with those of its answers that match, the most important first. */
export interface CaseMatch {
  item: ListedCase;
  answers: ListedAnswer[];
}

function isInCell(answer: ListedAnswer, { label, decision, side }: Filter): boolean {
  if (decision === undefined && !answer.question.hasMembers) return answer.label === label;
  const isIt = (cell: MatrixCell): boolean =>
    decision === undefined
      ? cell.label === label || cell.decision === label
      : cell.label === label && cell.decision === decision;
  const moves = (): MatrixCell[] => Object.values(movesOf(answer)).flat();
  if (side === 'change') return moves().some(isIt);
  return cellsOn(answer, side ?? 'after').some(isIt) || (decision === undefined && moves().some(isIt));
}

/** For a cell of the difference: how many of its cases came into it. The others left it. */
export function cameOf(matches: readonly CaseMatch[], { label, decision }: Filter): number {
  const hasCome = (answer: ListedAnswer): boolean =>
    movesOf(answer).came.some((cell) => cell.label === label && cell.decision === decision);
  return matches.filter(({ answers }) => answers.some(hasCome)).length;
}

const RANKS: Record<CaseChange, number> = { broken: 1, escalated: 2, moved: 2, automated: 3, fixed: 3, wobble: 4 };
const UNREMARKABLE = 6;

function rankOf(item: ListedCase, answer: ListedAnswer | undefined): number {
  if (!answer || item.isSkipped) return UNREMARKABLE;
  if (answer.after === null) return 0;
  return answer.change ? RANKS[answer.change] : isWrong(answer) ? UNREMARKABLE - 1 : UNREMARKABLE;
}

const searchTexts = new Map<ListedCase, string>();
const searchNames = new Map<string, string>();

function searchTextOf(item: ListedCase): string {
  return getOrCreate(searchTexts, item, () => searchable([item.id, item.text, item.note, ...item.tags].join('\n')));
}

/** A term is in the case's own text, or in a class that one of these answers is labelled or decided as. */
function hasTerm(item: ListedCase, answers: readonly ListedAnswer[], term: string): boolean {
  const isIn = (name = ''): boolean => getOrCreate(searchNames, name, () => searchable(name)).includes(term);
  return (
    searchTextOf(item).includes(term) ||
    answers.some(({ label, rightLabels = [], ruledOut, after }) =>
      [...(ruledOut ?? [label, ...rightLabels]), after?.decision].some(isIn),
    )
  );
}

function casesNamed({ cases }: CaseData, ids: readonly string[]): ListedCase[] {
  const known = byId(cases);
  return unique(ids).flatMap((id) => known.get(id) ?? []);
}

/** An id that was searched for first; then unanswered and broken cases, other changes and mistakes, in the file's order. */
export function matchesOf(data: CaseData, filter: Filter): CaseMatch[] {
  const { label, show, source, tag, search = '' } = filter;
  const group = data.groups.find(({ key }) => key === filter.group);
  const question = filter.question ?? group?.question ?? null;
  const terms = termsOf(search);
  const ranked: CaseMatch[][] = [];
  for (const item of filter.group === undefined ? data.cases : casesNamed(data, group?.cases ?? [])) {
    if (source !== undefined && item.source !== source) continue;
    if (tag !== undefined && !item.tags.includes(tag)) continue;
    const answers = item.answers
      .filter(
        (answer) =>
          (question === null || answer.question.id === question) &&
          (label === undefined || isInCell(answer, filter)) &&
          (show === undefined || isShown(show, item, answer)),
      )
      .sort((a, b) => rankOf(item, a) - rankOf(item, b));
    if (answers.length === 0 && !group && (question !== null || show !== undefined)) continue;
    if (!terms.every((term) => hasTerm(item, answers, term))) continue;
    const isNamed = terms.length > 0 && searchable(item.id) === searchable(search);
    const rank = isNamed ? 0 : 1 + rankOf(item, answers[0]);
    ranked[rank] ??= [];
    ranked[rank].push({ item, answers });
  }
  return ranked.flat();
}

export function titleOf(data: CaseData, filter: Filter, words: CaseWords): string {
  const group = data.groups.find(({ key }) => key === filter.group);
  if (group) return group.title[words.language];
  const type = data.questions.find(({ id }) => id === filter.question)?.type;
  const typed = (label?: string): TypedLabel | undefined => (type && label !== undefined ? { type, label } : undefined);
  const show = filter.show && { code: `html.show.${filter.show}`, params: {} };
  return words('html.listTitle', { ...filter, label: typed(filter.label), decision: typed(filter.decision), show });
}
