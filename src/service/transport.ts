import { message } from '../model/message.ts';
import { OFFLINE_MODEL } from '../model/run.ts';
import { type Ask, functionTransport } from './own-function.ts';
import type { Service } from './service.ts';
import type { Transport } from './wire.ts';

/** Who answers: the user's function, the built-in model, nobody, or the service. */
export async function openTransport(
  service: Service,
  { ask, offline }: { ask?: Ask; offline?: boolean },
): Promise<Transport> {
  if (!ask && service.model === OFFLINE_MODEL) {
    const { offlineAnswer } = await import('./offline.ts');
    return async ({ state, questions }) => ({
      model: OFFLINE_MODEL,
      answers: new Map(questions.map((question) => [question.id, offlineAnswer(question, state)])),
      inputTokens: 0,
      dollars: 0,
    });
  }
  if (offline)
    return async () => ({ kind: 'unavailable', cause: message('service.offline'), fix: message('service.goOnline') });
  return ask ? functionTransport(ask) : (await import('./http.ts')).httpTransport(service);
}
