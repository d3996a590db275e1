import { StaleError } from '../cases/case-file.ts';
import { blanksOf, withChoice } from '../cases/inbox.ts';
import { maskState, maskText } from '../cases/mask.ts';
import { stateFrom } from '../cases/state-form.ts';
import { withReviewed } from '../cases/suspects.ts';
import type { Contents, Desk, Edit } from '../commands/label.ts';
import { caseLine, withFields } from '../suite/case-lines.ts';
import { readCases } from '../suite/cases.ts';
import { digestOf } from '../text/digest.ts';
import { type JsonText, readable } from '../text/json-text.ts';
import type { Action, Failure, Refusal } from './protocol.ts';
import { versionOf } from './views.ts';

export type CaseAction = Extract<Action, { version: string }>;

/** The page words these itself, in the person's language. */
export class RefusedError extends Error {
  readonly failure: Failure;

  constructor(refusal: Refusal) {
    super(refusal);
    this.failure = { refusal };
  }
}

/** The new line for a case, provided that the person was looking at its present one. */
export function editOf(desk: Desk, contents: Contents, action: CaseAction): Edit {
  const { questions } = desk.definition;
  const { id, queue } = action;
  const file = queue === 'inbox' && !contents.set.has(id) ? 'inbox' : 'set';
  const item = contents[file].get(id);
  if (!item || versionOf(desk, item) !== action.version) throw new StaleError();
  if (action.kind === 'discard') {
    if (file === 'set') throw new RefusedError('inSet');
    return { file, id, to: undefined };
  }
  if (action.kind === 'note') {
    const note = action.note.trim() ? JSON.stringify(maskText(action.note.trim())) : undefined;
    return { file, id, to: withFields(item.text, { note }) };
  }
  const question = questions[action.question];
  const option = action.option ?? undefined;
  if (!question || (option ?? 0) >= question.options.length) throw new StaleError();
  const unlabelled = file === 'inbox' ? blanksOf(item, questions) : item.labels.map((label) => label === undefined);
  const isLast = unlabelled.every((isUnlabelled, at) => isUnlabelled !== (at === action.question));
  if (option === undefined && isLast) throw new RefusedError('allBlank');
  return { file, id, to: (queue === 'review' ? withReviewed : withChoice)(item.text, question, option) };
}

function typedState({ form, typed }: Extract<Action, { kind: 'write' }>): JsonText {
  let state: JsonText;
  try {
    state = stateFrom(form, typed);
  } catch {
    throw new RefusedError('badJson');
  }
  const untouched = stateFrom(
    form,
    form.map(({ skeleton }) => skeleton ?? ''),
  );
  if (state === untouched || readable(state) === '') throw new RefusedError('emptyState');
  return state;
}

export function writtenCase(
  desk: Desk,
  action: Extract<Action, { kind: 'write' }>,
): { plan(contents: Contents): Edit; masked: number } {
  const { state, masked } = maskState(typedState(action));
  const digest = digestOf(state);
  function plan({ inbox, set }: Contents): Edit {
    if ([...inbox.values(), ...set.values()].some((item) => item.digest === digest))
      throw new RefusedError('duplicate');
    // From the state and not from a counter, so that two branches never hand out the same id.
    let id = `constructed-${digest.slice(0, 8)}`;
    while (inbox.has(id) || set.has(id)) id += '+';
    const to = caseLine({ id: JSON.stringify(id), state, labels: '{}', source: '"constructed"' });
    // Throws for a state that the service or the limits refuse, before it can make the inbox unreadable.
    readCases(to, { file: desk.inbox.file, questions: undefined });
    return { file: 'inbox', id, to };
  }
  return { plan, masked: Object.values(masked).reduce((sum, found) => sum + found, 0) };
}
