import { type Message, message } from './message.ts';

/** Worst first. */
export const VERDICTS = ['incomplete', 'no-baseline', 'red', 'tradeoff', 'review', 'green'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The kinds of reason that say the gate cannot vouch for an edit. */
const REVIEW_KINDS = ['cover', 'looser', 'wobbles', 'stale', 'escalation'] as const;

/** One thing that keeps a run from being green. */
export interface Reason extends Message {
  kind:
    | 'missing'
    | 'class'
    | 'drift'
    | 'other'
    | 'bias'
    | 'ece'
    | 'cost'
    | 'pinned'
    | 'limit'
    | (typeof REVIEW_KINDS)[number];
  question: string | null;
  label: string | null;
  /** Ids of the cases that it is about. */
  cases: string[];
}

export function reason(
  kind: Reason['kind'],
  what: Message,
  about: Partial<Pick<Reason, 'question' | 'label' | 'cases'>> = {},
): Reason {
  return { kind, question: null, label: null, cases: [], ...about, ...what };
}

export function asksForReview({ kind }: Pick<Reason, 'kind'>): boolean {
  return REVIEW_KINDS.some((review) => review === kind);
}

/** A reason whose sentence begins with the question that it is about. */
export function questionReason(
  kind: Reason['kind'],
  question: string,
  detail: Message,
  about: Partial<Pick<Reason, 'label' | 'cases'>> = {},
): Reason {
  return reason(kind, message('gate.aboutQuestion', { question, detail }), { question, ...about });
}
