/** Worst first. */
export const VERDICTS = ['incomplete', 'no-baseline', 'red', 'tradeoff', 'review', 'green'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** One thing that keeps a run from being green. */
export interface Reason {
  kind:
    | 'missing'
    | 'class'
    | 'other'
    | 'bias'
    | 'ece'
    | 'cost'
    | 'pinned'
    | 'limit'
    | 'cover'
    | 'looser'
    | 'wobbles'
    | 'stale'
    | 'escalation';
  question: string | null;
  label: string | null;
  /** A whole sentence. */
  text: string;
  /** Ids of the cases that it is about. */
  cases: string[];
}

export function reason(
  kind: Reason['kind'],
  text: string,
  about: Partial<Pick<Reason, 'question' | 'label' | 'cases'>> = {},
): Reason {
  return { kind, question: null, label: null, text, cases: [], ...about };
}

/** The kinds that say the gate cannot vouch for an edit. */
export const REVIEW_KINDS: readonly Reason['kind'][] = ['cover', 'looser', 'wobbles', 'stale', 'escalation'];
