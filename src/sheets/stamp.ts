import type { Case } from '../model/case.ts';
import type { Label } from '../model/label.ts';
import type { Question } from '../model/question.ts';
import { digestOf } from '../text/digest.ts';
import { comparable } from './guards.ts';

// A row's stamp says what its labels and note were on export, so that import can tell who changed what. It holds
// digests and not the labels, or "Replace all" in a spreadsheet would edit it along with the cells.

const MARK = 6;

const mark = (value: unknown): string => digestOf(JSON.stringify(value)).slice(0, MARK);
const labelMark = (label: Label | undefined): string => mark(label ?? null);
const noteMark = (note: string | undefined): string => mark(comparable(note ?? ''));
const withChecksum = (id: string, marks: readonly string[]): string => [`v${mark([id, marks])}`, ...marks].join('-');

export function stampOf({ id, labels, note }: Case, questions: readonly Question[]): string {
  const marks = questions.map((question) => mark(question.id) + labelMark(labels.get(question.id)));
  return withChecksum(id, [noteMark(note), ...marks]);
}

export interface Stamp {
  /** Undefined for a question that the export did not have. */
  hadLabel(question: string, label: Label | undefined): boolean | undefined;
  hadNote(note: string | undefined): boolean;
}

/** Undefined where the cell is not a stamp of this case. */
export function readStamp(cell: string, id: string): Stamp | undefined {
  const marks = cell.split('-').slice(1);
  if (withChecksum(id, marks) !== cell) return undefined;
  const labels = new Map(marks.slice(1).map((pair) => [pair.slice(0, MARK), pair.slice(MARK)]));
  return {
    hadLabel(question, label) {
      const had = labels.get(mark(question));
      return had === undefined ? undefined : had === labelMark(label);
    },
    hadNote: (note) => marks[0] === noteMark(note),
  };
}
