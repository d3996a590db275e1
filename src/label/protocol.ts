import * as z from 'zod/mini';
import type { Field } from '../cases/state-form.ts';
import type { Opinion } from '../cases/suspects.ts';
import type { FixedEntry } from '../messages/entry.ts';
import type { Source } from '../model/case.ts';
import type { Criterion, Question, QuestionType } from '../model/question.ts';
import type { JsonText } from '../text/json-text.ts';

// What the page and the server send each other. A question goes by its id and an option by its name.

const queue = z.enum(['inbox', 'review']);
/** `version` says what the person was looking at. */
const seen = { queue, id: z.string(), version: z.string() };
const filledField = z.object({ name: z.nullable(z.string()), skeleton: z.nullable(z.string()), typed: z.string() });

export const actionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('show'), queue, id: z.optional(z.string()), step: z.optional(z.literal([-1, 1])) }),
  z.object({ kind: z.literal('label'), ...seen, question: z.string(), option: z.nullable(z.string()) }),
  z.object({ kind: z.literal('note'), ...seen, note: z.string() }),
  z.object({ kind: z.literal('discard'), ...seen, queue: z.literal('inbox') }),
  z.object({ kind: z.literal('write'), queue: z.literal('inbox'), form: z.array(filledField).check(z.minLength(1)) }),
  z.object({ kind: z.literal('undo'), queue, token: z.string() }),
]);

export type Action = z.infer<typeof actionSchema>;
export type ActionOf<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;
export type Queue = z.infer<typeof queue>;

export interface QuestionView extends Pick<Question, 'id' | 'type' | 'instructions'> {
  criteria: Criterion[];
}

/** One question of one case. */
export interface QuestionRow {
  question: QuestionView;
  /** Null where it was left unlabelled on purpose. */
  label?: string | null;
  /** Whether it still waits for the person. */
  isOpen: boolean;
  /** These three come only after the person has chosen. */
  jev?: Opinion;
  actual?: string;
  was?: string;
}

export interface CaseView {
  id: string;
  version: string;
  state: JsonText;
  note: string | undefined;
  isInSet: boolean;
  rows: QuestionRow[];
}

/** The case that has just been finished, with all that was hidden. */
export interface Recap {
  id: string;
  rows: QuestionRow[];
  source?: Source;
  error?: string;
}

export interface Snapshot {
  suite: string;
  counts: { inbox: number; review: number; set: number };
  /** Cases dealt with since the command started. */
  done: Record<Queue, number>;
  hasAnswers: boolean;
  /** Problems that do not stop the labelling, in every language. */
  held: FixedEntry[];
  form: Field[];
  /** The labels with the fewest cases. */
  scarce: { question: string; type: QuestionType; option: string; cases: number }[];
  item: CaseView | undefined;
}

export interface ActionResult {
  snapshot: Snapshot;
  /** Undoes this action. */
  token?: string;
  recap?: Recap;
  masked?: number;
}

export type RefusalCode =
  'stale' | 'allBlank' | 'inSet' | 'emptyState' | 'badJson' | 'duplicate' | 'cannotUndo' | 'problem' | 'unreachable';

export interface ActionRefusal {
  refusal: RefusalCode;
  /** In every language, so that the page can switch it without asking again. */
  detail?: FixedEntry;
}
