import { message } from '../model/message.ts';
import type { Failure } from '../service/wire.ts';
import type { Asker } from './asker.ts';
import type { Sent } from './gaps.ts';
import type { Plan } from './plan.ts';

const MAYBE_WITHDRAWN: (Failure['kind'] | undefined)[] = ['access', 'transient', 'down', 'case'];

/**
 * Whether asking for an old model showed that it is gone: the service refuses the name, or answers with another
 * model. Some gateways give 403 or 503 for it, as in an outage, and an asking function just throws, so then the
 * current model has to answer the same request and the old one has to fail it again.
 */
export async function isWithdrawn(asker: Asker, { step, requests }: Plan, { stopped, models }: Sent): Promise<boolean> {
  const [slot] = requests[0]?.slots.values() ?? [];
  if (!slot || models.has(step.model)) return false;
  if (stopped?.kind === 'request' || models.size > 0) return true;
  if (!MAYBE_WITHDRAWN.includes((stopped ?? slot.failure)?.kind)) return false;
  const answers = async (model: string): Promise<boolean> => {
    const name = message('step.askingWhetherServed', { model });
    const probe = asker.plan([slot], { name, model, served: undefined, cacheAs: null, times: 1 });
    return (await asker.send(probe)).models.size > 0;
  };
  return (await answers(asker.service.model)) && !(await answers(step.model));
}
