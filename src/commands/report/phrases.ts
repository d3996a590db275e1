import type { Edit } from '../../gate/edits.ts';
import { labelName } from '../../model/question.ts';
import { percent, signed } from '../../text/numbers.ts';
import { count, some } from '../../text/words.ts';
import type { ClassShift, Report } from './types.ts';

// Wording that the changelog and every rendering of the report share.

export function editName({ question, part }: Pick<Edit, 'question' | 'part'>): string {
  return question === null ? part : part === 'question' ? `question ${question}` : `${question}.${part}`;
}

/** An edit in a few words, without its wording. */
export function editSummary(edit: Edit): string {
  const name = editName(edit);
  if (edit.kind === 'unknown') return `model ${edit.after} names no version, and may have changed`;
  if (edit.part === 'state') return `the state of ${edit.after}`;
  if (edit.part === 'layout') return `${name}: the order or presence of its fields`;
  return edit.kind === 'changed' ? `${name} ${edit.before} → ${edit.after}` : `${name} ${edit.kind}`;
}

export function className({ questions }: Pick<Report, 'questions'>, question: string, label: string): string {
  return `${question}: ${labelName(questions[question]!.type, label)}`;
}

export function shiftSentence(
  report: Report,
  { question, label, n, rightBefore, rightAfter, costChange, systematic }: ClassShift,
): string {
  const size = systematic ? 'systematic' : 'a case or two';
  return `${className(report, question, label)}, ${rightBefore} → ${rightAfter} of ${n} right, cost ${signed(costChange)} (${size})`;
}

/** How accuracy moved on the cases that both sides share; undefined if it did not. */
export function accuracySentence({ questions, questionIds }: Report): string | undefined {
  const moves = questionIds.flatMap((id) => {
    const { before, after } = questions[id]!.paired ?? {};
    return before && after && before.accuracy !== after.accuracy
      ? [{ id, was: before.accuracy!, now: after.accuracy! }]
      : [];
  });
  if (moves.length === 0) return undefined;
  const verb = moves.every(({ was, now }) => now > was)
    ? 'rose'
    : moves.every(({ was, now }) => now < was)
      ? 'fell'
      : 'moved';
  return `Accuracy ${verb}: ${some(
    moves.map(({ id, was, now }) => `${id} ${percent(was)} → ${percent(now)}`),
    4,
  )}.`;
}

export function settingSentences({ settingChanges }: Pick<Report, 'settingChanges'>): string[] {
  return settingChanges.map(
    ({ question, text, looser }) => `${question === null ? '' : `${question}: `}${text}${looser ? ' (looser)' : ''}`,
  );
}

/** What became of the set, naming at most `most` cases a line. */
export function setSentences({ setChanges }: Pick<Report, 'setChanges'>, most: number): string[] {
  if (!setChanges) return [];
  const { added, removed, relabelled, restated, skipped, unskipped, pinned, unpinned, unpaired } = setChanges;
  const labels = relabelled.map(
    ({ id, question, before, after }) => `${id} ${question} ${before ?? 'none'} → ${after ?? 'none'}`,
  );
  const lists: [string[], string, string?][] = [
    [added, 'added'],
    [removed, 'removed'],
    [labels, 'changed', 'label'],
    [restated, 'with another state'],
    [skipped, 'now skipped'],
    [unskipped, 'no longer skipped'],
    [pinned, 'pinned'],
    [unpinned, 'unpinned'],
    [unpaired, 'not compared, as the baseline could not be asked'],
  ];
  return lists
    .filter(([items]) => items.length > 0)
    .map(([items, what, noun = 'case']) => `${count(items.length, noun)} ${what}: ${some(items, most)}`);
}
