import { type QuestionEdit, successors } from '../gate/edits.ts';
import type { PairedQuestion } from '../gate/pairing.ts';
import { GONE } from '../metrics/cost.ts';
import type { Option, Question } from '../model/question.ts';
import { readQuestion } from '../model/question-text.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { type JsonText, members, objectText } from '../text/json-text.ts';

/** Today's question with some edits taken back. */
export interface Variant {
  question: RuledQuestion;
  /** Today's option for each of its own. */
  meaning: Option[];
  /** The baseline's option that each of its own is; GONE for one that only today's question has. */
  origin: Option[];
}

interface Entry {
  name: string;
  description: JsonText | undefined;
  /** The baseline's position, if it has this option. */
  from: Option;
  to: Option;
  origin: Option;
}

export const isSetting = ({ part }: Pick<QuestionEdit, 'part'>): boolean =>
  part === 'threshold' || part === 'minConfidence';

function entriesWithout(paired: PairedQuestion, undone: readonly QuestionEdit[]): Entry[] {
  const { before, after, same, heir } = paired;
  const next = successors(paired);
  const old = (from: Option): Entry => ({
    name: before.options[from]!,
    description: before.descriptions[from],
    from,
    to: heir[from]!,
    origin: from,
  });
  const entries = after.options.flatMap((name, to): Entry[] => {
    const edit = undone.find((candidate) => candidate.to === to);
    if (!edit)
      return [{ name, description: after.descriptions[to], from: next.indexOf(to), to, origin: same.indexOf(to) }];
    return edit.kind === 'added' ? [] : [old(edit.from!)];
  });
  if (undone.some(({ part }) => part === 'order')) {
    const kept = entries.filter(({ from }) => from !== GONE).sort((a, b) => a.from - b.from);
    for (const [at, { from }] of entries.entries()) if (from !== GONE) entries[at] = kept.shift()!;
  }
  for (const { from } of undone.filter(({ kind }) => kind === 'removed')) {
    const previous = Math.max(GONE, ...entries.map((entry) => entry.from).filter((other) => other < from!));
    entries.splice(previous === GONE ? 0 : entries.findIndex((entry) => entry.from === previous) + 1, 0, old(from!));
  }
  // Undoing one renaming can bring back a name that another option has taken since.
  return entries.filter(
    (entry, at) => after.type !== 'choice' || entries.findIndex(({ name }) => name === entry.name) === at,
  );
}

/** The same question with other options, or the same ones in another order. */
export function withCriteria(question: Question, entries: readonly Pick<Entry, 'name' | 'description'>[]): Question {
  const fields = new Map(members(question.text));
  const set = (name: string, text: JsonText | undefined): unknown =>
    text === undefined ? fields.get(name) === 'null' || fields.delete(name) : fields.set(name, text);
  set('instructions', question.instructions);
  if (question.type === 'score') set('criteria', `[${entries.map(({ description }) => description).join(',')}]`);
  else if (question.type === 'choice')
    set('criteria', objectText(entries.map(({ name, description }) => [name, description ?? 'null'])));
  else {
    const sides = new Map(members(fields.get('criteria')?.[0] === '{' ? fields.get('criteria')! : '{}'));
    for (const [side, { description }] of [
      ['true', entries[1]!],
      ['false', entries[0]!],
    ] as const) {
      if (description === undefined) sides.delete(side);
      else sides.set(side, description);
    }
    set('criteria', sides.size === 0 ? undefined : objectText(sides));
  }
  return readQuestion(question.id, objectText(fields));
}

/** Whether the service would take it: undoing one edit of several can leave a question with nothing in it. */
export function isAskable({ type, options, descriptions, instructions }: Question): boolean {
  if (type === 'noul') return instructions !== undefined || descriptions.some(Boolean);
  return type === 'choice' ? options.length > 0 && options.length <= 255 : options.length >= 2 && options.length <= 10;
}

/** `all` is every edit of this question, and `undone` some of them. */
export function variantOf(
  paired: PairedQuestion,
  all: readonly QuestionEdit[],
  undone: readonly QuestionEdit[],
): Variant {
  const { before, after, same, heir } = paired;
  const { threshold, minConfidence } = (undone.some(isSetting) ? before : after).rules;
  const rules = { ...after.rules, threshold, minConfidence };
  const reworded = undone.filter((edit) => !isSetting(edit));
  if (reworded.length === 0) {
    const meaning = [...after.options.keys()];
    return { question: { ...after, rules }, meaning, origin: meaning.map((to) => same.indexOf(to)) };
  }
  if (reworded.length === all.filter((edit) => !isSetting(edit)).length)
    return { question: { ...before, id: after.id, rules }, meaning: heir, origin: [...heir.keys()] };
  const entries = entriesWithout(paired, reworded);
  const { instructions } = reworded.some(({ part }) => part === 'instructions') ? before : after;
  return {
    question: { ...withCriteria({ ...after, instructions }, entries), rules },
    meaning: entries.map(({ to }) => to),
    origin: entries.map(({ origin }) => origin),
  };
}
