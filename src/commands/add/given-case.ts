import { actualsIn } from '../../cases/new-case.ts';
import { idHigh, idLow } from '../../logs/read/hashes.ts';
import { Layout, type Mapping, unwrapped } from '../../logs/read/layout.ts';
import { type LogFiles, Logs } from '../../logs/read/logs.ts';
import * as R from '../../logs/read/row.ts';
import { readLabel, whyNoLabel } from '../../model/label.ts';
import { didYouMean, type Problem } from '../../model/message.ts';
import type { Option, Question } from '../../model/question.ts';
import { parseJsonLine, readId } from '../../suite/json-lines.ts';
import { InputError } from '../../suite/problems.ts';
import type { Definition } from '../../suite/suite.ts';
import { compact, isObject, type JsonText, members } from '../../text/json-text.ts';
import { quote } from '../../text/strings.ts';
import { count } from '../../text/words.ts';

export type Labels = (Option | undefined)[];

/** A case as `add` was given it, before masking. */
export interface GivenCase {
  id: string | undefined;
  state: JsonText;
  labels: Labels;
  actual: Labels;
  /** A case line's other fields; or for a call, its error as a note. */
  fields: [string, JsonText][];
}

export function readLabels(pairs: Iterable<readonly [string, unknown]>, questions: readonly Question[]): Labels {
  const problems: Problem[] = [];
  const labels: Labels = questions.map(() => undefined);
  const ids = questions.map(({ id }) => id);
  for (const [id, value] of pairs) {
    const position = ids.indexOf(id);
    const question = questions[position];
    const label = question && readLabel(question, value);
    if (!question) problems.push({ cause: `The label ${quote(id)} names no question.`, fix: didYouMean(id, ids) });
    else if (value === null) continue;
    else if (label === undefined) problems.push(whyNoLabel(question, value));
    else if ((labels[position] ?? label) !== label)
      problems.push({ cause: `${quote(id)} is given two labels.`, fix: 'Keep one.' });
    else labels[position] = label;
  }
  if (problems.length > 0) throw new InputError(problems);
  return labels;
}

/** An object or a list if it is written as one, and otherwise text. */
export function typedState(typed: string): JsonText {
  const text = typed.trim();
  if (text === '')
    throw new InputError({ cause: 'The state is empty.', fix: 'Give the text or JSON that production sent.' });
  if (!/^(\{|\[\s*["{[])/.test(text) && typeof unwrapped(text) === 'string') return JSON.stringify(typed);
  const parsed = parseJsonLine(text[0] === '{' ? text : `{"state":${text}}`);
  if ('value' in parsed) return compact(text);
  throw new InputError({ cause: `The state starts like JSON. ${parsed.cause}`, fix: 'Give one whole object or list.' });
}

const LINE_FIELDS = ['id', 'state', 'source', 'tags', 'pinned', 'note', 'time', 'model', 'actual', 'error'];
const ONLY_IN_LINES = ['labels', 'answers', 'request'];

/** Standard input: a line of a suite, a line of a log, or a bare state. */
export function pipedCase(input: string, questions: readonly Question[], mappings: readonly Mapping[]): GivenCase {
  const text = typedState(input);
  const line = text[0] === '{' ? JSON.parse(text) : {};
  const layout = new Layout(mappings);
  const state = layout.text('state', line, text);
  const keys = Object.keys(line);
  if (state === undefined) {
    if (mappings.length === 0 && !keys.includes('labels') && !keys.includes('answers')) {
      return { id: undefined, state: text, labels: [], actual: [], fields: [] };
    }
    throw new InputError({
      cause: 'The line on standard input has no state.',
      fix: 'Say where it is with --map state=PATH.',
    });
  }
  if (
    mappings.length === 0 &&
    !keys.some((key) => ONLY_IN_LINES.includes(key)) &&
    keys.some((key) => !LINE_FIELDS.includes(key))
  ) {
    const cause = 'Standard input has a field named "state", and others that a case does not have.';
    throw new InputError({
      cause,
      fix: 'If all of it is the state, add `--state -`; if it is a case, give it "labels".',
    });
  }
  const actual = unwrapped(layout.values(line).actual);
  const isCase = !keys.includes('answers') && !keys.includes('request') && mappings.length === 0;
  const dropped = ['id', 'state', 'labels', 'logged', 'time', 'model', 'actual', 'error'];
  if (line.labels !== undefined && !isObject(line.labels)) {
    throw new InputError({ cause: '"labels" is not an object.', fix: 'Write "labels": {"QUESTION ID": LABEL}.' });
  }
  return {
    id: readId(layout.text('id', line, text)),
    state,
    labels: readLabels(Object.entries(line.labels ?? {}), questions),
    actual: questions.map((question) => (isObject(actual) ? readLabel(question, actual[question.id]) : undefined)),
    fields: isCase ? members(text).filter(([key]) => !dropped.includes(key)) : [],
  };
}

/** The call with this id, joined with its later `actual` and `error`. */
export async function loggedCase(
  id: string,
  files: LogFiles,
  { dir, questions }: Definition,
  mappings: Mapping[],
): Promise<GivenCase> {
  const logs = new Logs(dir, { questions, mappings, seed: 0 });
  try {
    await logs.read(files);
    const [high, low] = [idHigh(id), idLow(id)];
    const rows: R.Row[] = [];
    logs.eachCall((row) => {
      if (row[R.ID_HIGH] === high && row[R.ID_LOW] === low && rows.length < 1000) rows.push(row.slice());
    });
    const states = new Set(rows.map((row) => logs.fetch(row).state));
    if (states.size === 0) {
      const unreadable = logs.counts.reduce((sum, log) => sum + log.unreadable, 0);
      const torn = unreadable > 0 ? ` ${count(unreadable, 'line')} could not be read.` : '';
      throw new InputError({
        cause: `No call in the log has the id ${quote(id)}.${torn}`,
        fix: 'If the id is in another field, use --map id=PATH.',
      });
    }
    if (states.size > 1) {
      const cause = `The log has ${states.size} different states under the id ${quote(id)}.`;
      throw new InputError({ cause, fix: 'Pipe the line that you mean into `jevreg add`.' });
    }
    const row = rows.findLast((each) => each[R.FLAGS]! & R.HAS_ANSWERS) ?? rows[0]!;
    const { state, error } = logs.fetch(row);
    const fields: GivenCase['fields'] = error === undefined ? [] : [['note', JSON.stringify(error)]];
    return { id, state, labels: [], actual: actualsIn(row, questions), fields };
  } finally {
    logs.close();
  }
}
