import {
  type CanaryQuestion,
  isEnough,
  type PeriodComparison,
  type ShareFinding,
} from '../../analysis/canary/compare.ts';
import type { GroupChange } from '../../analysis/canary/groups.ts';
import type { Logs } from '../../logs/read/logs.ts';
import { type Message, message } from '../../model/message.ts';
import type { Question } from '../../model/question.ts';
import type { ClassMove } from '../../model/traffic.ts';
import { remembering, shortlist, sumOf } from '../../text/lists.ts';
import { maskText } from '../../text/mask/mask.ts';
import { clip, quote } from '../../text/strings.ts';
import type { CanaryFinding } from './result.ts';

export type UnwordedFinding = Omit<CanaryFinding, 'text'>;

export interface ShownQuestion extends Question {
  /** The name under which a class is shown. */
  nameOf(label: string): string;
}

/** An output that declares no values may hold any text. Values that mask alike are numbered, to tell them apart. */
export function shownQuestion(question: Question): ShownQuestion {
  if (question.options.length > 0) return { ...question, nameOf: (label) => label };
  const counts = new Map<string, number>();
  const nameOf = remembering((label: string): string => {
    const name = clip(maskText(label), 100);
    const n = (counts.get(name) ?? 0) + 1;
    counts.set(name, n);
    return n === 1 ? name : `${name} (${n})`;
  });
  return { ...question, nameOf };
}

export function maskedQuestion({ nameOf }: ShownQuestion, shares: CanaryQuestion): CanaryQuestion {
  const masked = (moves: ClassMove[]): ClassMove[] =>
    moves.map(({ from, to, n }) => ({ from: nameOf(from), to: nameOf(to), n }));
  const classes = shares.classes.map((each) => ({ ...each, label: nameOf(each.label) }));
  return { ...shares, classes, moves: masked(shares.moves), mistakes: masked(shares.mistakes) };
}

const labelMessage = ({ type }: Question, label: string): Message => message('common.label', { type, label });

export function shareFinding(finding: ShareFinding, question: ShownQuestion | undefined): UnwordedFinding {
  const { kind, before, after } = finding;
  const label = question && finding.label !== null ? question.nameOf(finding.label) : null;
  const name = question && label !== null ? labelMessage(question, label) : null;
  return {
    ...finding,
    label,
    ...message('canary.finding', { question: finding.question, label: name, kind, before, after }),
  };
}

export function groupFinding(group: GroupChange<string>, question: Question | undefined): UnwordedFinding {
  const { move, harm, calls, example } = group;
  const named = question && move && { from: labelMessage(question, move.from), to: labelMessage(question, move.to) };
  const fact = message('canary.group', { question: group.question, move: named ?? null, harm, calls, example });
  return {
    question: group.question,
    label: move?.from ?? null,
    kind: 'group',
    before: null,
    after: null,
    p: null,
    ...fact,
  };
}

/** What the calls with an `actual` or a confidence are too few, or too uneven, to show. */
export function* evidenceNotices({ questions }: PeriodComparison, drop: number): Generator<Message> {
  const uncompared: string[] = [];
  for (const [question, { type, agreement, answered, escalated, classes, needed, hasEnough }] of questions) {
    if (escalated && hasEnough && !isEnough(escalated, needed)) yield message('canary.fewConfidences', { question });
    const { before, after } = agreement;
    if (before.n === 0 || after.n === 0) {
      uncompared.push(quote(question));
      continue;
    }
    const coverage = { before: before.n / answered.before.hits, after: after.n / answered.after.hits };
    if (!isEnough(agreement, needed)) {
      if (hasEnough) yield message('canary.fewActuals', { question, before: before.n, after: after.n, needed, drop });
      continue;
    }
    if (Math.max(coverage.before, coverage.after) > 2 * Math.min(coverage.before, coverage.after))
      yield message('canary.unevenActuals', { question, ...coverage });
    const small = classes.filter((each) => each.agreement.before.n > 0 && !isEnough(each.agreement, each.needed));
    const first = small.slice(0, 5).map(({ label }) => ({ type, label }));
    if (small.length > 0)
      yield message('canary.smallClasses', {
        question,
        first,
        total: small.length,
        needed: Math.max(...small.map((each) => each.needed)),
        drop,
      });
  }
  if (uncompared.length > 0) yield message('canary.noActuals', { questions: shortlist(uncompared) });
}

export function* readingNotices({ counts }: Logs, undated: number, unmatched: number): Generator<Message> {
  const n = sumOf(counts, ({ unreadable }) => unreadable);
  const [first] = counts.flatMap(({ file, examples }) => examples.map(({ line }) => ({ file, line })));
  if (first) yield message('canary.passedOver', { n, ...first });
  if (undated > 0) yield message('canary.undated', { n: undated });
  if (unmatched > 0) yield message('sample.unmatched', { n: unmatched });
}
