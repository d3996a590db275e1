import { StaleError } from '../cases/case-file.ts';
import { blanksOf, withChoice } from '../cases/inbox.ts';
import { NewCases } from '../cases/new-case.ts';
import { stateFrom } from '../cases/state-form.ts';
import { withReviewed } from '../cases/suspects.ts';
import type { CaseEdit, LabellingSuite, StoredCases } from '../commands/label.ts';
import { hasOption } from '../model/question.ts';
import { withFields } from '../suite/case-lines.ts';
import { readCases } from '../suite/cases.ts';
import { type JsonText, readable } from '../text/json-text.ts';
import { sumOf } from '../text/lists.ts';
import type { ActionOf, RefusalCode } from './protocol.ts';
import { versionOf } from './views.ts';

export type CaseAction = ActionOf<'label' | 'note' | 'discard'>;

/** The page words these itself, in the person's language. */
export class RefusedError extends Error {
  constructor(readonly refusal: RefusalCode) {
    super(refusal);
  }
}

/** The new line for a case, provided that the person was looking at its present one. */
export function editOf(suite: LabellingSuite, cases: StoredCases, action: CaseAction): CaseEdit {
  const { questions } = suite.definition;
  const { id, queue } = action;
  const file = queue === 'inbox' && !cases.set.has(id) ? 'inbox' : 'set';
  const item = cases[file].get(id);
  if (!item || versionOf(suite, item) !== action.version) throw new StaleError();
  if (action.kind === 'discard') {
    if (file === 'set') throw new RefusedError('inSet');
    return { file, id, to: undefined };
  }
  if (action.kind === 'note') {
    const typed = action.note.trim();
    const note = typed ? new NewCases(questions, []).maskJson(JSON.stringify(typed)) : undefined;
    return { file, id, to: withFields(item.text, { note }) };
  }
  const question = questions.find(({ id }) => id === action.question);
  const option = action.option ?? undefined;
  if (!question || (option !== undefined && !hasOption(question, option))) throw new StaleError();
  // In the inbox, another question that is still open may yet get a label.
  const blanks = blanksOf(item, questions);
  const canHaveLabel = (other: string): boolean => (file === 'inbox' ? !blanks.has(other) : item.labels.has(other));
  const left = questions.filter(({ id }) => canHaveLabel(id));
  if (option === undefined && left.length === 1 && left.includes(question)) throw new RefusedError('allBlank');
  return { file, id, to: (queue === 'review' ? withReviewed : withChoice)(item.text, question, option) };
}

function typedState({ form }: ActionOf<'write'>): JsonText {
  try {
    const state = stateFrom(form);
    const untouched = stateFrom(form.map((field) => ({ ...field, typed: field.skeleton ?? '' })));
    if (state === untouched || readable(state) === '') throw new RefusedError('emptyState');
    return state;
  } catch (error) {
    throw error instanceof SyntaxError ? new RefusedError('badJson') : error;
  }
}

/** A case from the Write tab, and how many personal details were masked in it. */
export function writtenCase(
  suite: LabellingSuite,
  { inbox, set }: StoredCases,
  action: ActionOf<'write'>,
): CaseEdit & { masked: number } {
  const newCases = new NewCases(suite.definition.questions, [...set.values(), ...inbox.values()]);
  const draft = newCases.draft(typedState(action));
  if (newCases.sameAs(draft).length > 0) throw new RefusedError('duplicate');
  const { id, line } = newCases.write(draft, new Map(), { source: '"constructed"' });
  // This throws for a state that the service or the limits refuse, before it can make the inbox unreadable.
  readCases(line, { file: suite.inbox.file, questions: undefined });
  return { file: 'inbox', id, to: line, masked: sumOf(Object.values(newCases.masked), Number) };
}
