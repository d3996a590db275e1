import { confidenceOf, type Decided } from '../model/decision.ts';
import { type Message, message, type Problem } from '../model/message.ts';
import { ABSENT } from '../model/output.ts';
import { type Reason, reason } from '../model/reason.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { type Failure, isDeclined } from '../service/wire.ts';
import { groupBy, shortlist, unique } from '../text/lists.ts';
import type { Plan } from './plan.ts';

// A gap is an answer that is missing or cannot be used. Any gap makes a run incomplete.

/** What came of sending a plan. */
export interface Sent {
  /** The models that answered. */
  models: Set<string>;
  /** What ended the step early. */
  stopped: Failure | undefined;
}

export interface Unanswered {
  id: string;
  failure: Pick<Problem, 'cause' | 'fix'>;
}

export type Wanted = 'answer' | 'usableAnswer' | 'repeat' | 'baselineAnswer';

export function invalidAnswer(question: string, problem: Message): Failure {
  if (isDeclined(problem))
    return { kind: 'case', cause: message('reply.declinedQuestion', { question }), fix: message('refusal.skip') };
  return { kind: 'garbled', cause: message('gap.invalidAnswer', { question, problem }) };
}

/** One reason per cause. */
export function gapsOf(unanswered: readonly Unanswered[], wanted: Wanted = 'answer'): Reason[] {
  const groups = groupBy(unanswered, ({ failure }) => JSON.stringify([failure.cause, failure.fix]));
  return Array.from(groups.values(), (group) => {
    const { cause, fix } = group[0].failure;
    const cases = unique(group.map(({ id }) => id));
    return reason('missing', message('gap.missing', { wanted, cases: shortlist(cases, 3), cause, fix }), { cases });
  });
}

export function mixedModels(models: Iterable<string | undefined>): Reason[] {
  const names = unique(models).filter((name) => name !== undefined);
  return names.length > 1 ? [reason('missing', message('gap.mixedModels', { models: shortlist(names) }))] : [];
}

/** The slots of a plan that are still short of answers after it was sent. */
export function gapsAfter({ slots, step }: Plan, { stopped }: Sent, wanted?: Wanted): Reason[] {
  const short = slots.filter(({ answers }) => answers.length < step.times);
  const fallback = short.find(({ failure }) => failure)?.failure ?? { cause: message('gap.notAsked') };
  const unanswered = short.map(({ item, failure }) => ({
    id: item.id,
    failure: failure?.kind === 'case' ? failure : (stopped ?? failure ?? fallback),
  }));
  return gapsOf(unanswered, wanted);
}

/** Set if the answer cannot say whether a person takes the case. */
export function noConfidence(
  question: RuledQuestion,
  { answer, decision }: Decided,
): Unanswered['failure'] | undefined {
  if (question.rules.minConfidence === undefined || decision === ABSENT) return undefined;
  if (confidenceOf(question, answer) !== undefined) return undefined;
  return { cause: message('gap.noConfidence', { question: question.id }), fix: message('gap.keepConfidence') };
}
