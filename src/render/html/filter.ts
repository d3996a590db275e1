import type { CaseChange } from '../../commands/report/types.ts';
import type { CaseWords } from '../../messages/html-cases.ts';
import type { TypedLabel } from '../../messages/words.ts';
import type { Source } from '../../model/case.ts';
import { isRight } from '../../model/observation.ts';
import { byId, getOrCreate, unique } from '../../text/lists.ts';
import { fold } from '../../text/strings.ts';
import type { CaseData, ListedAnswer, ListedCase } from './case-data.ts';

export function isWrong({ label, after }: ListedAnswer): boolean {
  return after !== null && !isRight([label], after.decision);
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
  /** The cases behind this one of the report's reasons. */
  reason?: number;
  /** Null for the cases with none. */
  source?: Source | null;
  tag?: string;
  search?: string;
}

/** A case with those of its answers that match, the most telling first. */
export interface CaseMatch {
  item: ListedCase;
  answers: ListedAnswer[];
}

function isInCell(answer: ListedAnswer, { label, decision, side }: Filter): boolean {
  const isIn = answer.label === label && (decision === undefined || answer.after?.decision === decision);
  if (side === undefined) return isIn;
  if (answer.before === null || answer.beforeLabel === null) return false;
  const wasIn = answer.beforeLabel === label && answer.before.decision === decision;
  return side === 'before' ? wasIn : wasIn !== isIn;
}

const RANKS: Record<CaseChange, number> = { broken: 1, escalated: 2, moved: 2, automated: 3, fixed: 3, wobble: 4 };
const UNREMARKABLE = 6;

function rankOf(item: ListedCase, answer: ListedAnswer | undefined): number {
  if (!answer || item.isSkipped) return UNREMARKABLE;
  if (answer.after === null) return 0;
  return answer.change ? RANKS[answer.change] : isWrong(answer) ? UNREMARKABLE - 1 : UNREMARKABLE;
}

const searchTexts = new Map<ListedCase, string>();

function searchTextOf(item: ListedCase): string {
  return getOrCreate(searchTexts, item, () => fold([item.id, item.text, item.note, ...item.tags].join('\n')));
}

function casesNamed({ cases }: CaseData, ids: readonly string[]): ListedCase[] {
  const known = byId(cases);
  return unique(ids).flatMap((id) => known.get(id) ?? []);
}

/** Unanswered and broken cases first, then other changes, then mistakes; otherwise in the order of the file. */
export function matchesOf(data: CaseData, filter: Filter): CaseMatch[] {
  const { label, show, source, tag, search = '' } = filter;
  const reason = data.reasons[filter.reason ?? -1];
  const question = filter.question ?? reason?.question ?? null;
  const terms = fold(search).split(/\s+/).filter(Boolean);
  const ranked: CaseMatch[][] = [];
  for (const item of reason ? casesNamed(data, reason.cases) : data.cases) {
    if (source !== undefined && item.source !== source) continue;
    if (tag !== undefined && !item.tags.includes(tag)) continue;
    if (!terms.every((term) => searchTextOf(item).includes(term))) continue;
    const answers = item.answers
      .filter(
        (answer) =>
          (question === null || answer.question.id === question) &&
          (label === undefined || isInCell(answer, filter)) &&
          (show === undefined || isShown(show, item, answer)),
      )
      .sort((a, b) => rankOf(item, a) - rankOf(item, b));
    if (answers.length === 0 && !reason && (question !== null || show !== undefined)) continue;
    const rank = rankOf(item, answers[0]);
    ranked[rank] ??= [];
    ranked[rank].push({ item, answers });
  }
  return ranked.flat();
}

export function titleOf(data: CaseData, filter: Filter, words: CaseWords): string {
  const reason = data.reasons[filter.reason ?? -1];
  if (reason) return reason.title[words.language];
  const type = data.questions.find(({ id }) => id === filter.question)?.type;
  const typed = (label?: string): TypedLabel | undefined => (type && label !== undefined ? { type, label } : undefined);
  const show = filter.show && { code: `html.show.${filter.show}`, params: {} };
  return words('html.listTitle', { ...filter, label: typed(filter.label), decision: typed(filter.decision), show });
}
