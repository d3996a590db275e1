import { type Label, labelValue } from '../model/label.ts';
import type { Question } from '../model/question.ts';
import { type JsonText, members, objectText } from '../text/json-text.ts';

/** Fields of a case as JSON text. Undefined leaves a field out, or removes it. */
export type CaseFields = Record<string, JsonText | undefined>;

function withChanges(object: JsonText, changes: Iterable<readonly [string, JsonText | undefined]>): JsonText {
  const fields = new Map(members(object));
  for (const [key, value] of changes) {
    if (value === undefined) fields.delete(key);
    else fields.set(key, value);
  }
  return objectText(fields);
}

/** Changes some fields of a case's line. The others, unknown ones and the state included, keep their exact text. */
export function withFields(line: JsonText, changes: CaseFields): JsonText {
  return withChanges(line, Object.entries(changes));
}

export function caseLine(fields: CaseFields): JsonText {
  return withFields('{}', fields);
}

/** The labels of a case's line as they are written, with those that are null or whose question is left out. */
export function writtenLabels(line: JsonText): Map<string, JsonText> {
  return new Map(members(new Map(members(line)).get('labels') ?? '{}'));
}

export function withWrittenLabels(
  line: JsonText,
  changes: Iterable<readonly [string, JsonText | undefined]>,
): JsonText {
  return withFields(line, { labels: withChanges(objectText(writtenLabels(line)), changes) });
}

/** Sets, or with undefined removes, some labels of a case's line. */
export function withLabels(line: JsonText, changes: Iterable<readonly [Question, Label | undefined]>): JsonText {
  return withWrittenLabels(
    line,
    Array.from(changes, ([question, label]) => [
      question.id,
      label === undefined ? undefined : JSON.stringify(labelValue(question, label)),
    ]),
  );
}

/** Replaces, or with null removes, lines by number. Every other byte stays, so that the diff shows only those. */
export function replaceLines(text: string, changes: ReadonlyMap<number, string | null>): string {
  const parts = text.split(/(\r\n|\n|\r)/);
  for (const [line, replacement] of changes) {
    const at = (line - 1) * 2;
    parts[at] = replacement ?? '';
    if (replacement === null && at + 1 < parts.length) parts[at + 1] = '';
  }
  return parts.join('');
}
