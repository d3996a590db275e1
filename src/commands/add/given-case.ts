import { LogLayout, unwrapped } from '../../logs/read/layout.ts';
import { type LogFiles, Logs } from '../../logs/read/logs.ts';
import type { LogMapping } from '../../logs/read/mappings.ts';
import { type Labels, readLabel, whyNoLabel } from '../../model/label.ts';
import { didYouMean, message, type Problem } from '../../model/message.ts';
import type { Question } from '../../model/question.ts';
import type { CaseFields } from '../../suite/case-lines.ts';
import { parseJsonLine, readId } from '../../suite/json-lines.ts';
import { InputError } from '../../suite/problems.ts';
import type { Definition } from '../../suite/suite.ts';
import { compact, isObject, type JsonText, members } from '../../text/json-text.ts';
import { byId, sumOf } from '../../text/lists.ts';

/** A case as `add` was given it, before masking. */
export interface GivenCase {
  state: JsonText;
  id?: string;
  labels?: Labels;
  actual?: Labels;
  /** A case line's other fields; or for a call, its error as a note. */
  fields?: CaseFields;
}

export function readLabels(pairs: Iterable<readonly [string, unknown]>, questions: readonly Question[]): Labels {
  const problems: Problem[] = [];
  const labels = new Map<string, string>();
  const known = byId(questions);
  for (const [id, value] of pairs) {
    const question = known.get(id);
    const label = question && readLabel(question, value);
    if (!question)
      problems.push({
        cause: message('caseLine.unknownQuestion', { question: id }),
        fix: didYouMean(id, [...known.keys()]),
      });
    else if (value === null) continue;
    else if (label === undefined) problems.push(whyNoLabel(question, value));
    else if ((labels.get(id) ?? label) !== label)
      problems.push({ cause: message('add.twoLabels', { question: id }), fix: message('common.keepOne') });
    else labels.set(id, label);
  }
  if (problems.length > 0) throw new InputError(problems);
  return labels;
}

/** An object or a list if it is written as one, and otherwise text. */
export function typedState(typed: string): JsonText {
  const text = typed.trim();
  if (text === '') throw new InputError({ cause: message('add.emptyState'), fix: message('add.giveState') });
  if (!/^(\{|\[\s*["{[])/.test(text) && typeof unwrapped(text) === 'string') return JSON.stringify(typed);
  const parsed = parseJsonLine(text[0] === '{' ? text : `{"state":${text}}`);
  if ('value' in parsed) return compact(text);
  throw new InputError({
    cause: message('add.brokenJson', { cause: parsed.cause }),
    fix: message('add.giveWholeJson'),
  });
}

const LINE_FIELDS = ['id', 'state', 'source', 'tags', 'pinned', 'note', 'time', 'model', 'actual', 'error'];
const ONLY_IN_LINES = ['labels', 'answers', 'request'];

/** Standard input: a line of a suite, a line of a log, or a bare state. */
export function pipedCase(input: string, questions: readonly Question[], mappings: readonly LogMapping[]): GivenCase {
  const text = typedState(input);
  const line = text[0] === '{' ? JSON.parse(text) : {};
  const layout = new LogLayout(mappings);
  const state = layout.text('state', line, text);
  const keys = Object.keys(line);
  const isMapped = mappings.length > 0;
  if (state === undefined) {
    if (!isMapped && !keys.includes('labels') && !keys.includes('answers')) return { state: text };
    throw new InputError({ cause: message('add.inputHasNoState'), fix: message('add.mapState') });
  }
  if (!isMapped && !keys.some((key) => ONLY_IN_LINES.includes(key)) && keys.some((key) => !LINE_FIELDS.includes(key)))
    throw new InputError({ cause: message('add.stateOrCase'), fix: message('add.sayStateOrCase') });
  if (line.labels !== undefined && !isObject(line.labels))
    throw new InputError({ cause: message('add.labelsNotAnObject'), fix: message('caseLine.writeLabels') });
  const logged = unwrapped(layout.values(line).actual);
  const actual = new Map<string, string>();
  for (const question of questions) {
    const label = isObject(logged) ? readLabel(question, logged[question.id]) : undefined;
    if (label !== undefined) actual.set(question.id, label);
  }
  const isCase = !isMapped && !keys.includes('answers') && !keys.includes('request');
  const dropped = ['id', 'state', 'labels', 'logged', 'time', 'model', 'actual', 'error'];
  return {
    id: readId(layout.text('id', line, text)),
    state,
    labels: readLabels(Object.entries(line.labels ?? {}), questions),
    actual,
    fields: Object.fromEntries(isCase ? members(text).filter(([key]) => !dropped.includes(key)) : []),
  };
}

/** The call with this id, joined with its later `actual` and `error`. */
export async function loggedCase(
  id: string,
  files: LogFiles,
  { dir, questions }: Definition,
  mappings: LogMapping[],
): Promise<GivenCase> {
  const logs = new Logs(dir, { questions, mappings });
  try {
    await logs.read(files);
    const calls = logs.callsWithId(id);
    const call = calls.findLast(({ hasAnswers }) => hasAnswers) ?? calls[0];
    if (!call) {
      const unreadable = sumOf(logs.counts, (log) => log.unreadable);
      throw new InputError({ cause: message('add.noSuchCall', { id, unreadable }), fix: message('add.mapId') });
    }
    const n = new Set(calls.map((each) => logs.fetch(each).state)).size;
    if (n > 1)
      throw new InputError({ cause: message('add.severalStates', { id, n }), fix: message('add.pipeTheLine') });
    const { state, actual, error } = logs.fetch(call);
    return { id, state, actual, fields: error === undefined ? {} : { note: JSON.stringify(error) } };
  } finally {
    logs.close();
  }
}
