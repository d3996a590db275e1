import { readLabel, whyNoLabel } from '../model/label.ts';
import type { Problem } from '../model/message.ts';
import type { Option, Question } from '../model/question.ts';
import { readId } from '../suite/json-lines.ts';
import { idFromState } from '../text/digest.ts';
import type { JsonText } from '../text/json-text.ts';
import { quote } from '../text/strings.ts';
import type { Layout } from './layout.ts';
import { cellOf, isBlank, problemAt, type Row, type Sheet, textOf } from './sheet.ts';
import { stateOf } from './states.ts';

/** What a sheet says about one case. */
export interface Entry {
  row: Row;
  /** As given, or derived from the state. */
  id: string;
  isDerived: boolean;
  /** A problem matters only for a new case, since the state of a known one is never replaced. */
  state: JsonText | Problem | undefined;
  /** One per question, in the questions' order. */
  labels: (Option | undefined)[];
}

export interface Entries {
  entries: Entry[];
  /** Rows that repeat an earlier one, and were merged into it. */
  repeats: number;
}

/** Adds what is wrong with the rows to `problems`. */
export function readEntries(
  sheet: Sheet,
  layout: Layout,
  questions: readonly Question[],
  problems: Problem[],
): Entries {
  const byId = new Map<string, Entry>();
  const idColumn = layout.fields.get('id');
  let repeats = 0;
  const complain = (row: Row, problem: Problem): void => void problems.push(problemAt(sheet, row.number, problem));

  function labelOf(row: Row, question: Question): Option | undefined {
    const text = textOf(row, layout.labels.get(question));
    if (isBlank(text)) return undefined;
    const option = readLabel(question, text);
    // Past the limit of what is shown, a suggestion for every row only delays the message.
    if (option === undefined && problems.length < 1000) complain(row, whyNoLabel(question, text));
    return option;
  }

  function mergeInto(first: Entry, { row, id, isDerived, state, labels }: Entry): void {
    const earlier = `${sheet.unit.toLowerCase()} ${first.row.number}`;
    const clash = labels.findIndex((label, at) => label !== undefined && (first.labels[at] ?? label) !== label);
    if (JSON.stringify(state) !== JSON.stringify(first.state)) {
      complain(row, { cause: `The id ${quote(id)} is already used in ${earlier}.`, fix: 'Give it a new id.' });
    } else if (clash >= 0) {
      const cause = `The ${isDerived ? 'state' : 'id'} repeats ${earlier}, with another label for ${quote(questions[clash]!.id)}.`;
      complain(row, { cause, fix: 'Decide which is right, and remove the other.' });
    }
    first.labels = first.labels.map((label, at) => label ?? labels[at]);
    repeats++;
  }

  for (const row of sheet.rows) {
    const labels = questions.map((question) => labelOf(row, question));
    const state = stateOf(row, layout.state);
    const typed = textOf(row, idColumn).trim();
    const given = idColumn?.isJson ? readId(cellOf(row, idColumn)) : typed || undefined;
    const id = given ?? (typeof state === 'string' ? idFromState(state) : undefined);
    if (id === undefined) {
      if (typeof state === 'object') complain(row, state);
      else if (labels.some((label) => label !== undefined)) {
        complain(row, { cause: 'There are labels, but no state and no id.', fix: 'Fill in the text, or remove them.' });
      }
      continue;
    }
    const entry = { row, id, isDerived: given === undefined, state, labels };
    const first = byId.get(id);
    if (first) mergeInto(first, entry);
    else byId.set(id, entry);
  }
  return { entries: [...byId.values()], repeats };
}
