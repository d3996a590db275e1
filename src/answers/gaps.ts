import { type Reason, reason } from '../model/reason.ts';
import type { Failure } from '../service/wire.ts';
import { groupBy } from '../text/lists.ts';
import { count, some } from '../text/words.ts';
import type { Sent } from './asker.ts';
import type { Plan } from './plan.ts';

export interface Unanswered {
  id: string;
  failure: Pick<Failure, 'cause' | 'fix'>;
}

const sentence = ({ cause, fix }: Unanswered['failure']): string => (fix ? `${cause} ${fix}` : cause);

/** One reason per cause. `what` is the thing that is missing. */
export function gapsOf(unanswered: readonly Unanswered[], what = 'answer'): Reason[] {
  return Array.from(
    groupBy(unanswered, ({ failure }) => sentence(failure)),
    ([why, group]) => {
      const cases = [...new Set(group.map(({ id }) => id))];
      return reason('missing', `No ${what} for ${count(cases.length, 'case')} (${some(cases, 3)}). ${why}`, { cases });
    },
  );
}

/** The slots of a plan that are still short of answers after it was sent. */
export function gapsAfter({ slots, order }: Plan, { stopped }: Sent, what?: string): Reason[] {
  const short = slots.filter(({ draws }) => draws.length < (order.times ?? 1));
  const fallback = stopped ?? short.find(({ failure }) => failure)?.failure ?? { cause: 'It was not asked.' };
  return gapsOf(
    short.map(({ item, failure }) => ({
      id: item.id,
      failure: failure?.kind === 'case' ? failure : (stopped ?? failure ?? fallback),
    })),
    what,
  );
}

export function mixedModels(models: Iterable<string>): Reason[] {
  const names = [...new Set(models)];
  const text = `The answers come from more than one model (${some(names)}), so they cannot be judged together. Run again, or pin the model.`;
  return names.length > 1 ? [reason('missing', text)] : [];
}
