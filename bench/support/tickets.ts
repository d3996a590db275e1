import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '../../src/metrics/random.ts';
import { round } from '../../src/text/numbers.ts';
import { type Server, serve, type WireQuestion, wireReply } from '../../test/support/server.ts';

export interface Shape {
  cases: number;
  stateBytes?: number;
  questions?: number;
  options?: number;
  /** Whether no two cases get the same answer. */
  isVaried?: boolean;
}

export interface Tickets {
  questions: Record<string, WireQuestion>;
  cases: {
    id: string;
    state: { n: number; message: string };
    labels: Record<string, string | number>;
    source: string;
  }[];
}

export const MODEL = 'jev-1.13.0';
const WORDS = 'refund card late invoice, plan "please" help why broken login. 退款 发票。 套餐 无法登录 order'.split(
  ' ',
);

/** The right option, from the case's number, so that the server and the labels agree without a table. */
const truthOf = (n: number, id: string, options: number): number => (n * 7 + Number(id.slice(1)) * (n >> 2)) % options;
const namesOf = ({ type, criteria }: WireQuestion): string[] =>
  type === 'noul' ? ['0', '1'] : Object.keys(criteria ?? {});

/** Synthetic tickets, with Noul, Choice and Score questions in turn. */
export function tickets({ cases, stateBytes = 200, questions = 3, options = 4, isVaried }: Shape): Tickets {
  const random = seededRandom(cases + stateBytes);
  const text = (bytes: number): string =>
    Array.from({ length: Math.ceil(bytes / 7) }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ');
  const names = [...Array.from({ length: options - 1 }, (_, at) => `team_${at}`), 'other'];
  const asked = Array.from({ length: questions }, (_, at): [string, WireQuestion] => {
    const criteria = [
      undefined,
      Object.fromEntries(names.map((name) => [name, text(60)])),
      [text(60), text(60), text(60)],
    ][at % 3];
    return [
      `q${at}`,
      {
        type: (['noul', 'choice', 'score'] as const)[at % 3] ?? 'noul',
        instructions: text(120) + (isVaried ? ' VARIED' : ''),
        criteria,
      },
    ];
  });
  const labelsOf = (n: number): Record<string, string | number> =>
    Object.fromEntries(
      asked.map(([id, question]) => {
        const truth = truthOf(n, id, namesOf(question).length);
        return [id, question.type === 'choice' ? (names[truth] ?? 'other') : truth];
      }),
    );
  return {
    questions: Object.fromEntries(asked),
    cases: Array.from({ length: cases }, (_, n) => ({
      id: `t-${n}`,
      state: { n, message: text(stateBytes) },
      labels: labelsOf(n),
      source: n % 5 < 3 ? 'shadow' : 'disagreement',
    })),
  };
}

export function writeTickets(dir: string, { questions, cases }: Tickets, settings: object): void {
  writeFileSync(join(dir, 'questions.json'), JSON.stringify(questions, null, 2));
  writeFileSync(join(dir, 'cases.jsonl'), cases.map((item) => `${JSON.stringify(item)}\n`).join(''));
  writeFileSync(join(dir, 'jevreg.json'), JSON.stringify({ model: MODEL, ...settings }));
}

/** Right on six cases in seven, and unsure on one in twenty. "HARM" in a question's instructions breaks one in 25 more. */
export function answerTicket(question: WireQuestion, id: string, n: number): number | Record<string, number> {
  const names = namesOf(question);
  const isWrong = n % 7 === 3 || (n % 25 === 0 && String(question.instructions).includes('HARM'));
  const pick = (truthOf(n, id.replace(/__.*/, ''), names.length) + Number(isWrong)) % names.length;
  const own = String(question.instructions).includes('VARIED') ? n / 1e7 : 0;
  const sure = round((n % 20 === 1 ? 62 : 75 + (n % 26)) / 100 - own, 7);
  const rest = round(1 - sure, 7);
  if (question.type === 'noul') return pick === 1 ? sure : rest;
  return { [`${names[pick]}`]: sure, [`${names[(pick + 1) % names.length]}`]: rest };
}

export async function serveTickets(latencyMs = 0): Promise<Server> {
  const server = await serve(async (request) => {
    // Kept requests would fill the memory of a long benchmark.
    server.requests.length = 0;
    const { state } = request.body;
    const { n } = typeof state === 'string' ? JSON.parse(state) : state;
    if (latencyMs > 0) await sleep(latencyMs);
    return wireReply(request, (question, id) => answerTicket(question, id, n));
  });
  return server;
}
