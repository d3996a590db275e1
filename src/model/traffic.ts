/** The two parts of the traffic that `canary` compares. */
export const PERIODS = ['before', 'after'] as const;
export type Period = (typeof PERIODS)[number];

/** How many calls went from one class to another. */
export interface ClassMove {
  from: string;
  to: string;
  n: number;
}
