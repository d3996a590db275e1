import type { JsonText } from '../text/json-text.ts';
import type { Labels } from './label.ts';

export const SOURCES = ['shadow', 'disagreement', 'hard', 'constructed'] as const;
export type Source = (typeof SOURCES)[number];

/** What the gate knows of a case, and what a baseline keeps. */
export interface CaseFacts {
  id: string;
  /** Of the state. */
  digest: string;
  labels: Labels;
  source: Source | undefined;
  pinned: boolean;
  /** Why the case is not asked. */
  skip: string | undefined;
}

export interface Case extends CaseFacts {
  state: JsonText;
  tags: string[];
  note: string | undefined;
  line: number;
}

/** Whether this case is put to this question: it has a label for it, and is not skipped. */
export function isAsked({ labels, skip }: CaseFacts, question: string): boolean {
  return skip === undefined && labels.has(question);
}
