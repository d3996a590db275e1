import type { Case } from '../../model/case.ts';
import { labelName, type Question } from '../../model/question.ts';
import { groupBy } from '../../text/lists.ts';
import { quote } from '../../text/strings.ts';
import { DETAIL_NAMES } from '../details.ts';
import { likeness } from '../likeness.ts';
import { findDetails } from '../mask.ts';
import type { Flaw, Subject } from './rules.ts';

const named = ({ id, line }: Case): string => `${quote(id)} on line ${line}`;

/** Digits stay, since an amount or a date can decide a label. */
const apartFromSpacing = ({ state }: Case): string => state.toLowerCase().replace(/(\\\\)|\\[nrtf]|\s+/g, '$1');

function* sameStates(group: readonly Case[], questions: readonly Question[]): Generator<Flaw> {
  const firstLabelled = questions.map((_, at) => group.find(({ labels }) => labels[at] !== undefined));
  for (const item of group.slice(1)) {
    const place = { in: 'cases', line: item.line } as const;
    const at = item.labels.findIndex((label, at) => label !== undefined && label !== firstLabelled[at]!.labels[at]);
    if (at < 0) {
      const cause = `${quote(item.id)} has the same state as ${named(group[0]!)}.`;
      yield { rule: 'duplicate', place, cause, fix: 'Keep one, or each of its mistakes counts twice.' };
      continue;
    }
    const { id, type, options } = questions[at]!;
    const other = firstLabelled[at]!;
    const [here, there] = [item, other].map(({ labels }) => labelName(type, options[labels[at]!]!));
    const cause = `${quote(item.id)} has the same state as ${named(other)}, but ${quote(id)} is ${here} here and ${there} there.`;
    yield { rule: 'conflicting-labels', place, cause, fix: 'No model can get both right. Decide, and keep one.' };
  }
}

export function* duplicates({ judged, questions }: Subject): Generator<Flaw> {
  for (const alike of groupBy(judged, ({ state }) => likeness(state)).values()) {
    if (alike.length === 1) continue;
    const groups = [...groupBy(alike, apartFromSpacing).values()];
    for (const group of groups) yield* sameStates(group, questions);
    // Cases whose digits give them other labels test something of their own.
    const distinct = groups.map((group) => group[0]!);
    for (const [first, ...rest] of groupBy(distinct, ({ labels }) => labels.join()).values()) {
      for (const { id, line } of rest) {
        const cause = `${quote(id)} differs from ${named(first!)} only in digits or personal details, and has the same labels.`;
        yield {
          rule: 'near-duplicate',
          place: { in: 'cases', line },
          cause,
          fix: 'Keep one, unless the digits matter.',
        };
      }
    }
  }
}

export function* personalDetails({ cases, inbox }: Subject): Generator<Flaw> {
  for (const [file, items] of [
    ['cases', cases],
    ['inbox', inbox],
  ] as const) {
    for (const { id, line, state, note } of items) {
      const kinds = findDetails(note === undefined ? state : `[${state},${JSON.stringify(note)}]`);
      if (kinds.length === 0) continue;
      yield {
        rule: 'personal-details',
        place: { in: file, line },
        // The detail itself is not shown, or it would leak into CI's log too.
        cause: `${quote(id)} holds unmasked details: ${kinds.map((kind) => DETAIL_NAMES[kind][0]).join(', ')}.`,
        fix: 'Replace them before you commit. If they are made up or public, add --allow personal-details.',
      };
    }
  }
}
