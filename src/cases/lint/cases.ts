import type { Case } from '../../model/case.ts';
import { message } from '../../model/message.ts';
import type { Question } from '../../model/question.ts';
import { groupBy, type NonEmpty } from '../../text/lists.ts';
import { likeness } from '../likeness.ts';
import { findDetails } from '../mask.ts';
import type { Flaw, LintSubject } from './rules.ts';

const placeOf = ({ line }: Case): Flaw['place'] => ({ in: 'cases', line });
const twins = ({ id }: Case, other: Case) => ({ id, other: other.id, line: other.line });

/** Digits stay, since an amount or a date can decide a label. */
const apartFromSpacing = ({ state }: Case): string => state.toLowerCase().replace(/(\\\\)|\\[nrtf]|\s+/g, '$1');

function* sameStates(group: NonEmpty<Case>, questions: readonly Question[]): Generator<Flaw> {
  const firstLabelled = new Map(questions.map(({ id }) => [id, group.find(({ labels }) => labels.has(id))]));

  function conflict(item: Case): Flaw | undefined {
    for (const { id: question, type } of questions) {
      const other = firstLabelled.get(question);
      const [here, there] = [item.labels.get(question), other?.labels.get(question)];
      if (!other || here === undefined || there === undefined || here === there) continue;
      const cause = message('lint.conflictingLabels', { ...twins(item, other), question, type, here, there });
      return { rule: 'conflicting-labels', place: placeOf(item), cause, fix: message('lint.decideLabel') };
    }
    return undefined;
  }

  for (const item of group.slice(1)) {
    const cause = message('lint.duplicate', twins(item, group[0]));
    yield conflict(item) ?? { rule: 'duplicate', place: placeOf(item), cause, fix: message('lint.keepOneDuplicate') };
  }
}

export function* duplicates({ judged, questions }: LintSubject): Generator<Flaw> {
  for (const alike of groupBy(judged, ({ state }) => likeness(state)).values()) {
    if (alike.length === 1) continue;
    const groups = [...groupBy(alike, apartFromSpacing).values()];
    for (const group of groups) yield* sameStates(group, questions);
    // Cases whose digits give them other labels test something of their own.
    const distinct = groups.map(([first]) => first);
    const labelsOf = ({ labels }: Case): string => JSON.stringify(questions.map(({ id }) => labels.get(id)));
    for (const [first, ...rest] of groupBy(distinct, labelsOf).values()) {
      for (const item of rest) {
        const cause = message('lint.nearDuplicate', twins(item, first));
        yield { rule: 'near-duplicate', place: placeOf(item), cause, fix: message('lint.keepOneUnlessDigits') };
      }
    }
  }
}

export function* personalDetails({ cases, inbox }: LintSubject): Generator<Flaw> {
  for (const [file, items] of [
    ['cases', cases],
    ['inbox', inbox],
  ] as const) {
    for (const { id, line, state, note } of items) {
      const kinds = findDetails(note === undefined ? state : `[${state},${JSON.stringify(note)}]`);
      if (kinds.length === 0) continue;
      // The detail itself is not shown, or it would leak into CI's log too.
      const cause = message('lint.personalDetails', { id, kinds: message('masking.kinds', { kinds }) });
      yield { rule: 'personal-details', place: { in: file, line }, cause, fix: message('lint.replaceDetails') };
    }
  }
}
