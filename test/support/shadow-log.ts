import { folder } from './folder.ts';
import { wireAnswer } from './server.ts';

export const QUESTIONS = {
  is_urgent: { type: 'noul', instructions: 'Is it urgent?' },
  route: { type: 'choice', criteria: { billing: 'Money', technical: 'Faults', sales: 'Buying', other: null } },
  anger: { type: 'score', instructions: 'How angry?', criteria: ['calm', 'annoyed', 'furious'] },
} as const;

/** Letters that differ for every number, since digits would not tell two states apart. */
export const word = (n: number): string => n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit)));

export function answers({ urgent = 0.05, route = 'billing', anger = 0 } = {}) {
  return {
    is_urgent: wireAnswer(QUESTIONS.is_urgent, urgent),
    route: wireAnswer(QUESTIONS.route, { [route]: 1 }),
    anger: wireAnswer(QUESTIONS.anger, { [anger]: 1 }),
  };
}

export function call(n: number, more: object = {}) {
  const state = { ticket: `工单 about ${word(n)}` };
  return { id: `t-${n}`, time: '2026-11-02T09:30:00Z', state, model: 'jev-1.14.0', answers: answers(), ...more };
}

/** Of every 100 calls, 10 disagree on the route, 2 on urgency, 1 has an error and 5 are near-ties. */
export function traffic(length: number) {
  return Array.from({ length }, (_, n) => {
    const route = ['billing', 'technical', 'sales', 'other'][n % 4] ?? 'other';
    const urgent = n % 20 === 3 ? 0.45 : n % 3 === 0 ? 0.9 : 0.1;
    const actual = {
      is_urgent: Number(urgent > 0.5 !== (n % 50 === 7)),
      route: n % 10 === 1 ? 'billing' : route,
      anger: n % 3,
    };
    const error = n % 100 === 42 ? 'reopened' : undefined;
    return call(n, { answers: answers({ urgent, route, anger: n % 3 }), actual, error });
  });
}

export const jsonl = (lines: readonly unknown[]): string => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

export function logSuite(files: object = {}): string {
  return folder({ 'questions.json': QUESTIONS, 'jevreg.json': { model: 'jev-1.14.0' }, ...files });
}
