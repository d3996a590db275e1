import type { CaseChange } from '../../loop/report/types.ts';

/** Which answers to list. Questions, labels and cases go by position, so that no user's text has to match. */
export interface Filter {
  question?: number;
  label?: number;
  decision?: number;
  /** Whose decision is meant: today's, the baseline's, or that of one side and not the other. */
  side?: 'after' | 'before' | 'change';
  show?: CaseChange | 'changed' | 'firm' | 'wrong' | 'unanswered' | 'pinned';
  /** The cases behind this one of the report's reasons. */
  reason?: number;
  source?: string;
  tag?: number;
  search?: string;
}
