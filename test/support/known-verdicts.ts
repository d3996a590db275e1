import type { Service, WireReply } from './faults.ts';
import { type Received, wireReply } from './server.ts';

const ROUTES = ['billing', 'technical', 'sales'];
const OLD_MODEL = 'jev-1.14.0';
const NEW_MODEL = 'jev-1.15.0';
const CASES = 9;
const NEAR_TIE = 1;

export function ticketQuestions(wording: string): object {
  return {
    urgent: { type: 'noul', instructions: `Is it urgent? (${wording})` },
    route: { type: 'choice', instructions: wording, criteria: { billing: null, technical: null, sales: null } },
    anger: { type: 'score', instructions: 'How angry?', criteria: ['calm', 'annoyed', 'furious'] },
  };
}

export function tickets(count: number): object[] {
  return Array.from({ length: count }, (_, n) => ({
    id: `t${n}`,
    state: { n },
    labels: { urgent: n % 2, route: ROUTES[n % 3], anger: n % 3 },
  }));
}

/** What the change under test does. `near-tie` is red only by repeats, `new case` only by asking the baseline's side. */
export type Harm = 'none' | 'class' | 'near-tie' | 'new case';

/** Right about every ticket, but for the harm done by new wording or the new model. */
export function ticketReply(request: Received, harm: Harm = 'none', sureness = 0.9): WireReply {
  const { n } = request.body.state as { n: number };
  const model = request.body.model === 'jev-latest' ? OLD_MODEL : request.body.model;
  return wireReply(
    request,
    ({ type, instructions }) => {
      const isChanged = model === NEW_MODEL || String(instructions).includes('new');
      if (type === 'score') return { [n % 3]: sureness, [(n + 1) % 3]: 1 - sureness };
      if (type === 'noul' && n === NEAR_TIE) return isChanged && harm === 'near-tie' ? 0.1 : 0.27;
      if (type === 'noul') return n % 2 ? sureness : (1 - sureness) / 2;
      const isWrong = isChanged && (harm === 'class' ? n % 3 === 0 : harm === 'new case' && n >= CASES);
      return { [`${ROUTES[(n + Number(isWrong)) % 3]}`]: sureness, [`${ROUTES[(n + 2) % 3]}`]: 1 - sureness };
    },
    model,
  ) as WireReply;
}

export interface Scenario {
  name: string;
  verdict: 'green' | 'red';
  service: Service;
  /** The suite's files, for the baseline and then for today. */
  files(when: 'before' | 'after', settings: object): Record<string, unknown>;
}

function scenario(harm: Harm, change: 'wording' | 'wording, on an alias' | 'model'): Scenario {
  const modelOf = (when: string): string =>
    change === 'wording, on an alias' ? 'jev-latest' : change === 'model' && when === 'after' ? NEW_MODEL : OLD_MODEL;
  const isOld = ({ body }: Received): boolean => body.model === OLD_MODEL;
  return {
    name: `${harm} by ${change}`,
    verdict: harm === 'none' ? 'green' : 'red',
    service: {
      good: (request) => ticketReply(request, harm),
      flattering: (request) => ticketReply(request, 'none', 0.97),
      // An old model that is refused from the first is withdrawn, which changes the true verdict.
      isSpared: (request, answered) => change === 'model' && isOld(request) && !answered.some(isOld),
    },
    files: (when, settings) => ({
      'jevreg.json': { model: modelOf(when), questions: { urgent: { threshold: 0.2 } }, ...settings },
      'questions.json': ticketQuestions(when === 'after' && change !== 'model' ? 'new' : 'old'),
      'cases.jsonl': tickets(when === 'after' && harm === 'new case' ? CASES + 1 : CASES),
    }),
  };
}

export const SCENARIOS: Scenario[] = (['none', 'class', 'near-tie', 'new case'] as const).flatMap((harm) =>
  (['wording', 'wording, on an alias', 'model'] as const).map((change) => scenario(harm, change)),
);
