import type { Asker, Sent } from './asker.ts';
import type { Plan } from './plan.ts';

/**
 * Whether asking for an old model showed that it is gone: the service refuses the name, or answers with another
 * model. Some gateways give 403 or 503 for it, as in an outage, and an asking function just throws, so then today's
 * model has to answer the same request and the old one has to fail it again.
 */
export async function isWithdrawn(
  asker: Asker,
  { order, requests }: Plan,
  { stopped, models }: Sent,
): Promise<boolean> {
  if (requests.length === 0 || models.has(order.served!)) return false;
  if (stopped?.kind === 'request' || models.size > 0) return true;
  const slot = requests[0]!.slots.find(Boolean)!;
  if (!['access', 'passing', 'down', 'case'].includes((stopped ?? slot.failure)!.kind)) return false;
  const answers = async (model: string): Promise<boolean> => {
    const probe = asker.plan([slot], { step: `Asking whether ${model} answers`, model, served: undefined, lane: null });
    return (await asker.send(probe)).models.size > 0;
  };
  return (await answers(asker.service.model)) && !(await answers(order.model));
}
