import type { Verdict } from '../../model/reason.ts';

/** The verdicts of `replay` and `canary`, each with the gate's verdict whose colour it takes. */
export const TRAFFIC_TONES = {
  same: 'green',
  better: 'green',
  shifted: 'review',
  worse: 'red',
  unclear: 'incomplete',
  incomplete: 'incomplete',
} as const satisfies Record<string, Verdict>;

export type TrafficVerdict = keyof typeof TRAFFIC_TONES;
