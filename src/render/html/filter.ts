import type { CaseChange } from '../../commands/report/types.ts';
import { fold } from '../../text/strings.ts';
import type { CaseData, PackedAnswer, PackedCase } from './case-data.ts';

export const SHOWS = {
  changed: 'Changed',
  firm: 'Changed firmly',
  broken: 'Broken',
  fixed: 'Fixed',
  wobble: 'Wobbles',
  moved: 'From one mistake to another',
  escalated: 'Now escalated',
  automated: 'No longer escalated',
  wrong: 'Wrong today',
  unanswered: 'No answer',
  pinned: 'Pinned',
} as const satisfies Record<CaseChange, string> & Record<string, string>;

/** Which answers to list. Questions, labels and tags go by position, so that no user's text has to match. */
export interface Filter {
  question?: number;
  label?: number;
  /** With `question` and `label`: a cell of a confusion matrix. */
  decision?: number;
  /** Whose cell: today's unless it is the baseline's, or the cases that entered or left it. */
  side?: 'before' | 'change';
  show?: keyof typeof SHOWS;
  /** The cases behind this one of the report's reasons. */
  reason?: number;
  /** Empty for the cases with none. */
  source?: string;
  tag?: number;
  search?: string;
}

/** A case with those of its answers that match, the most telling first. */
export interface Match {
  item: PackedCase;
  answers: PackedAnswer[];
}

const decisionAt = ({ decisions }: CaseData, place: number): number | undefined => decisions[place]?.[0][0]?.[0];

export function isWrong(data: CaseData, [, label, after]: PackedAnswer): boolean {
  return after >= 0 && decisionAt(data, after) !== label;
}

function isInCell(data: CaseData, answer: PackedAnswer, { label, decision, side }: Filter): boolean {
  const [, ownLabel, after, before, , beforeLabel = ownLabel] = answer;
  const isIn = ownLabel === label && (decision === undefined || decisionAt(data, after) === decision);
  if (side === undefined) return isIn;
  if (before < 0 || beforeLabel < 0) return false;
  const wasIn = beforeLabel === label && decisionAt(data, before) === decision;
  return side === 'before' ? wasIn : wasIn !== isIn;
}

function isShown(data: CaseData, item: PackedCase, answer: PackedAnswer, show: keyof typeof SHOWS): boolean {
  const change = answer[4];
  switch (show) {
    case 'changed':
      return change !== 0;
    case 'firm':
      return change !== 0 && change !== 'wobble';
    case 'wrong':
      return isWrong(data, answer);
    case 'unanswered':
      return answer[2] < 0 && !item.isSkipped;
    case 'pinned':
      return item.pinned;
    default:
      return change === show;
  }
}

const RANKS: Record<CaseChange, number> = { broken: 1, escalated: 2, moved: 2, automated: 3, fixed: 3, wobble: 4 };
const UNREMARKABLE = 6;

function rankOf(data: CaseData, item: PackedCase, answer: PackedAnswer | undefined): number {
  if (!answer || item.isSkipped) return UNREMARKABLE;
  if (answer[2] < 0) return 0;
  return answer[4] ? RANKS[answer[4]] : isWrong(data, answer) ? UNREMARKABLE - 1 : UNREMARKABLE;
}

const searchTexts = new WeakMap<PackedCase, string>();

function searchTextOf(data: CaseData, item: PackedCase): string {
  if (!searchTexts.has(item)) {
    const parts = [item.id, item.text, item.note ?? '', ...item.tags.map((tag) => data.tags[tag])];
    searchTexts.set(item, fold(parts.join('\n')));
  }
  return searchTexts.get(item)!;
}

/** Unanswered and broken cases first, then other changes, then mistakes; otherwise in the order of the file. */
export function matchesOf(data: CaseData, filter: Filter): Match[] {
  const { label, show, source, tag, search = '' } = filter;
  const reason = data.reasons[filter.reason ?? -1];
  const question = filter.question ?? reason?.question ?? -1;
  const words = fold(search).split(/\s+/).filter(Boolean);
  const ranked: Match[][] = [];
  for (const item of reason ? [...new Set(reason.cases)].map((at) => data.cases[at]!) : data.cases) {
    if (source !== undefined && (item.source ?? '') !== source) continue;
    if (tag !== undefined && !item.tags.includes(tag)) continue;
    if (!words.every((word) => searchTextOf(data, item).includes(word))) continue;
    const answers = item.answers
      .filter(
        (answer) =>
          (question < 0 || answer[0] === question) &&
          (label === undefined || isInCell(data, answer, filter)) &&
          (show === undefined || isShown(data, item, answer, show)),
      )
      .sort((a, b) => rankOf(data, item, a) - rankOf(data, item, b));
    if (answers.length === 0 && !reason && (question >= 0 || show !== undefined)) continue;
    const rank = rankOf(data, item, answers[0]);
    ranked[rank] ??= [];
    ranked[rank].push({ item, answers });
  }
  return ranked.flat();
}

export function titleOf(data: CaseData, filter: Filter): string {
  const { label, decision, side, show, reason, source, tag } = filter;
  if (reason !== undefined) return data.reasons[reason]!.text;
  const question = data.questions[filter.question ?? -1];
  const parts = [
    label !== undefined && `labelled ${question!.names[label]}`,
    decision !== undefined && `decided ${question!.names[decision]}`,
    side && (side === 'before' ? 'in the baseline' : 'on one side only'),
    show && SHOWS[show].toLowerCase(),
    source !== undefined && (source || 'no source'),
    tag !== undefined && `tag ${data.tags[tag]}`,
  ];
  return `${question?.id ?? 'All questions'}: ${parts.filter(Boolean).join(', ')}`;
}
