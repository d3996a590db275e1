import type { Problem } from '../model/message.ts';
import { describeProblem } from '../suite/problems.ts';
import { type Screen, wrap } from './layout.ts';

export interface LabelStart {
  url: string;
  waiting: number;
  suspect: number;
  cases: number;
  /** Inbox lines that contradict the set, and are left out. */
  held: string[];
  heldMessages: Problem[];
}

export function labelLines({ url, waiting, suspect, cases, heldMessages }: LabelStart, screen: Screen): string[] {
  const { words, colors } = screen;
  return [
    words('labelling.address', { url: colors.bold(url) }),
    words('labelling.counts', { waiting, cases, suspect }),
    ...heldMessages.flatMap((problem) => wrap(colors.yellow(describeProblem(problem, words)), screen)),
    colors.dim(words('labelling.howToStop')),
  ];
}
