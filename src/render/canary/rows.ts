import type { CanaryClass, CanaryQuestion, SharePair } from '../../analysis/canary/compare.ts';
import type { CanaryResult } from '../../commands/canary/result.ts';
import type { CanaryMeasure } from '../../messages/canary.ts';
import { type Message, message } from '../../model/message.ts';
import type { ClassMove } from '../../model/traffic.ts';
import { percent } from '../../text/numbers.ts';

// What every format shows of a question.

export interface ShownShare {
  pair: SharePair;
  mark: 'worse' | 'shifted' | undefined;
}

export interface CanaryView {
  id: string;
  question: CanaryQuestion;
  figures: (ShownShare & { name: Message })[];
  /** Those with a finding first, then the largest. */
  classes: { name: Message; share: ShownShare; agreement: ShownShare }[];
  hasActual: boolean;
  pictures: { title: Message; note: Message; moves: ClassMove[] }[];
}

export const pairText = ({ before, after }: SharePair): string =>
  before.share === null && after.share === null ? '–' : `${percent(before.share)} → ${percent(after.share)}`;

/** The same after its mark, for Markdown and the page. */
export const markedText = ({ pair, mark }: ShownShare): string =>
  mark ? `${mark === 'worse' ? '✕' : '≠'} ${pairText(pair)}` : pairText(pair);

export function readMessage({ before, after, at }: CanaryResult): Message {
  return message('canary.read', { before, after, at: at?.replace(/(:00)?\.\d+Z$/, 'Z') ?? null });
}

/** What is worth knowing besides what got worse. */
export function otherFindings({ shifted, changes, verdict, needed, drop }: CanaryResult): Message[] {
  return [...changes, ...shifted, ...(verdict === 'unclear' ? [] : [message('canary.enough', { needed, drop })])];
}

function viewOf(result: CanaryResult, id: string, question: CanaryQuestion): CanaryView {
  const shown = (pair: SharePair, kind: CanaryMeasure, label: string | null = null): ShownShare => ({
    pair,
    mark: (['worse', 'shifted'] as const).find((list) =>
      result[list].some((each) => (each.question ?? id) === id && each.kind === kind && each.label === label),
    ),
  });
  const { agreement, other, escalated, unreadable, type, moves, mistakes } = question;
  const hasActual = agreement.before.n + agreement.after.n > 0;
  const ifAny = (pair: SharePair): SharePair | null => (pair.before.hits + pair.after.hits > 0 ? pair : null);
  const figures: [CanaryMeasure, SharePair | null][] = [
    ['agreement', hasActual ? agreement : null],
    ['other', other],
    ['escalated', escalated],
    ['unreadable', ifAny(unreadable)],
    ['errors', ifAny(result.errors)],
  ];
  const size = ({ share }: CanaryClass): number => (share.before.share ?? 0) + (share.after.share ?? 0);
  const classes = question.classes
    .toSorted((a, b) => size(b) - size(a))
    .map(({ label, share, agreement }) => ({
      name: message('common.label', { type, label }),
      share: shown(share, 'share', label),
      agreement: shown(agreement, 'agreement', label),
    }));
  const urgency = ({ share, agreement }: (typeof classes)[number]): number => (agreement.mark ? 2 : share.mark ? 1 : 0);
  // Any two samples differ a little, so added mistakes are shown only where a test found harm.
  const isWorse = result.worse.some((each) => each.question === id);
  const pictures = [
    { title: message('canary.mistakesTitle'), note: message('canary.mistakesNote'), moves: isWorse ? mistakes : [] },
    { title: message('canary.movesTitle'), note: message('canary.movesNote', { n: result.sharedStates }), moves },
  ];
  return {
    id,
    question,
    figures: figures.flatMap(([kind, pair]) =>
      pair ? { name: message('canary.measure', { kind }), ...shown(pair, kind) } : [],
    ),
    classes: classes.sort((a, b) => urgency(b) - urgency(a)),
    hasActual,
    pictures: pictures.filter((picture) => picture.moves.length > 0),
  };
}

/** The questions that got worse come first. */
export function canaryViews(result: CanaryResult): CanaryView[] {
  const isWorse = ({ id }: CanaryView): number => Number(result.worse.some(({ question }) => question === id));
  return Object.entries(result.questions)
    .map(([id, question]) => viewOf(result, id, question))
    .sort((a, b) => isWorse(b) - isWorse(a));
}
