import { asTyped, countedFromOne, looksCountedFromOne, readLabel, whyNoLabel } from '../model/label.ts';
import { didYouMean, type Problem } from '../model/message.ts';
import type { Option, Question } from '../model/question.ts';
import { digestOf } from '../text/digest.ts';
import { compact, isObject, type JsonText, members } from '../text/json-text.ts';
import { fold, quote } from '../text/strings.ts';
import { eachJsonLine, type JsonLine, readId } from './json-lines.ts';
import { InputError } from './problems.ts';

export const SOURCES = ['shadow', 'disagreement', 'hard', 'constructed'] as const;
export type Source = (typeof SOURCES)[number];

/** What the gate knows of a case, and what a baseline keeps. */
export interface CaseFacts {
  id: string;
  /** Of the state. */
  digest: string;
  /** One per question, in the questions' order; undefined where the case is unlabelled. */
  labels: (Option | undefined)[];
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

export interface CaseReading {
  file: string;
  /** Undefined when the questions could not be read: all but the labels is still checked. */
  questions: readonly Question[] | undefined;
  /** Ids of questions that jevreg leaves out; their labels are passed over. */
  leftOut?: readonly string[];
}

const PINS = ['false', 'true', '0', '1'];
const FIELDS = new Set(['id', 'state', 'labels', 'source', 'tags', 'pinned', 'skip', 'note']);
// Other unknown fields are the user's own, but these would silently take a pin or a label away.
const SLIPS = new Map([
  ['label', 'labels'],
  ['pin', 'pinned'],
  ['pined', 'pinned'],
  ['skipped', 'skip'],
]);

type Complain = (cause: string, fix?: string) => undefined;

function fieldsOf(text: JsonText, complain: Complain): Map<string, JsonText> {
  const fields = new Map<string, JsonText>();
  members(text).forEach((member) => {
    if (fields.has(member[0])) complain(`The key ${quote(member[0])} appears twice.`, 'Keep one.');
    fields.set(member[0], member[1]);
  });
  return fields;
}

function checkFieldNames(fields: Map<string, JsonText>, complain: Complain): void {
  for (const key of fields.keys()) {
    if (FIELDS.has(key)) continue;
    const meant = FIELDS.has(fold(key)) ? fold(key) : SLIPS.get(fold(key));
    if (meant && !fields.has(meant)) complain(`${quote(key)} is not a field of a case.`, `Did you mean "${meant}"?`);
  }
}

function readState(text: JsonText | undefined, complain: Complain): JsonText | undefined {
  if (text !== undefined && '"{['.includes(text[0]!)) return compact(text);
  const cause = text === undefined ? 'The case has no "state".' : `The service refuses a state of ${text}.`;
  return complain(cause, 'Give the text, object or list that production sends.');
}

function readExtras(
  value: Record<string, unknown>,
  complain: Complain,
): Omit<Case, 'id' | 'digest' | 'labels' | 'state' | 'line'> {
  const { source = null, tags = null, pinned = null, skip = null, note = null } = value;
  const knownSource =
    source === null
      ? undefined
      : (SOURCES.find((name) => name === source) ?? SOURCES.find((name) => name === fold(asTyped(source))));
  if (source !== null && !knownSource)
    complain(`${quote(asTyped(source))} is not a source.`, didYouMean(asTyped(source), SOURCES));
  const tagList: unknown[] = tags === null ? [] : [tags].flat();
  if (tagList.some((tag) => typeof tag === 'object')) complain('"tags" must be a list of words.', 'Write ["a", "b"].');
  const pin = pinned === null ? 'false' : fold(asTyped(pinned));
  if (!PINS.includes(pin)) complain('"pinned" must be true or false.');
  const hasReason = typeof skip === 'string' && skip.trim() !== '';
  if (skip !== null && skip !== false && !hasReason) {
    complain('"skip" needs a reason.', 'Write, for example, "skip": "the firewall refuses this text".');
  }
  return {
    source: knownSource,
    tags: tagList.length > 1 ? [...new Set(tagList.map(asTyped))] : tagList.map(asTyped),
    pinned: pin === 'true' || pin === '1',
    skip: hasReason ? skip : undefined,
    note: note === null ? undefined : asTyped(note),
  };
}

/** Reads the text of cases.jsonl or inbox.jsonl, and throws every problem in it at once. */
export function readCases(text: string, { file, questions, leftOut = [] }: CaseReading): Case[] {
  const problems: Problem[] = [];
  const cases: Case[] = [];
  const firstLines = new Map<string, number>();
  const positions = new Map(questions?.map((question, position) => [question.id, position]));
  const typedValues = questions?.map(() => new Set<unknown>()) ?? [];
  let line = 0;
  const complain: Complain = (cause, fix) => void problems.push({ file, line, cause, fix });

  function readLabels(given: unknown, givenText: JsonText | undefined): (Option | undefined)[] {
    const labels = new Array<Option | undefined>(typedValues.length).fill(undefined);
    if (!isObject(given)) {
      complain('The case has no "labels" object.', 'Write "labels": {"QUESTION ID": LABEL}.');
    } else if (questions) {
      const ids = Object.keys(given);
      // Only with more colons than keys can a key have been given twice.
      if (givenText!.split(':').length > ids.length + 1) fieldsOf(givenText!, complain);
      for (const id of ids) {
        const position = positions.get(id);
        const value = given[id];
        if (position === undefined) {
          if (leftOut.includes(id)) continue;
          complain(`The label ${quote(id)} names no question.`, didYouMean(id, [...positions.keys()]));
        } else if (value !== null) {
          typedValues[position]!.add(typeof value === 'object' ? undefined : value);
          labels[position] = readLabel(questions[position]!, value);
          if (labels[position] === undefined) problems.push({ file, line, ...whyNoLabel(questions[position]!, value) });
        }
      }
    }
    return labels;
  }

  eachJsonLine(text, file, problems, (json: JsonLine) => {
    line = json.line;
    const fields = fieldsOf(json.text, complain);
    checkFieldNames(fields, complain);
    const id = readId(fields.get('id')) ?? complain('The case has no "id".', 'Give it a text or number of its own.');
    const state = readState(fields.get('state'), complain);
    const labels = readLabels(json.value.labels, fields.get('labels'));
    const { source, tags, pinned, skip, note } = readExtras(json.value, complain);
    if (id === undefined || state === undefined) return;
    if (firstLines.has(id)) {
      complain(
        `The id ${quote(id)} is already used on line ${firstLines.get(id)}.`,
        'Remove one, or give it a new id.',
      );
    } else firstLines.set(id, line);
    cases.push({ id, digest: digestOf(state), labels, source, pinned, skip, state, tags, note, line });
  });

  for (const [position, question] of questions?.entries() ?? []) {
    if (looksCountedFromOne(question, typedValues[position]!)) problems.unshift({ file, ...countedFromOne(question) });
  }
  if (problems.length > 0) throw new InputError(problems);
  return cases;
}
