import * as z from 'zod/mini';
import type { Field } from '../cases/state-form.ts';
import type { Opinion } from '../cases/suspects.ts';
import type { Source } from '../model/case.ts';
import type { Option, Question } from '../model/question.ts';
import type { JsonText } from '../text/json-text.ts';

const queue = z.enum(['inbox', 'review']);
/** `version` says what the person was looking at. */
const seen = { queue, id: z.string(), version: z.string() };
const position = z.int().check(z.nonnegative());

export const actionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('show'), queue, id: z.optional(z.string()), step: z.optional(z.literal([-1, 1])) }),
  z.object({ kind: z.literal('label'), ...seen, question: position, option: z.nullable(position) }),
  z.object({ kind: z.literal('note'), ...seen, note: z.string() }),
  z.object({ kind: z.literal('discard'), ...seen, queue: z.literal('inbox') }),
  z.object({
    kind: z.literal('write'),
    queue: z.literal('inbox'),
    form: z.array(z.object({ name: z.nullable(z.string()), skeleton: z.nullable(z.string()) })).check(z.minLength(1)),
    typed: z.array(z.string()),
  }),
  z.object({ kind: z.literal('undo'), queue, token: z.string() }),
]);

export type Action = z.infer<typeof actionSchema>;
export type Queue = z.infer<typeof queue>;

export interface ShownQuestion extends Omit<Question, 'text' | 'descriptions'> {
  descriptions: (JsonText | null)[];
}

/** One question of one case. */
export interface Row {
  /** A position in `questions`. */
  question: number;
  /** Null where it was left unlabelled on purpose. */
  label?: Option | null;
  /** Whether it still waits for the person. */
  isOpen: boolean;
  /** These three come only after the person has chosen. */
  jev?: Opinion;
  actual?: Option;
  was?: Option;
}

export interface CaseView {
  id: string;
  version: string;
  state: JsonText;
  note: string | undefined;
  isInSet: boolean;
  rows: Row[];
}

/** The case that has just been finished, with all that was hidden. */
export interface Recap {
  id: string;
  rows: Row[];
  source: Source | undefined;
  error: string | undefined;
}

export interface Snapshot {
  suite: string;
  questions: ShownQuestion[];
  counts: { inbox: number; review: number; set: number };
  /** Cases dealt with since the command started. */
  done: Record<Queue, number>;
  hasAnswers: boolean;
  held: string[];
  form: Field[];
  /** The labels with the fewest cases. */
  scarce: { question: number; option: Option; cases: number }[];
  item: CaseView | undefined;
}

export interface Reply {
  snapshot: Snapshot;
  /** Undoes this action. */
  token?: string;
  recap?: Recap;
  masked?: number;
}

export type Refusal =
  'stale' | 'allBlank' | 'inSet' | 'emptyState' | 'badJson' | 'duplicate' | 'cannotUndo' | 'problem';

export interface Failure {
  refusal: Refusal;
  detail?: string;
}
