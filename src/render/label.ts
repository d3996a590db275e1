import { plain } from '../text/strings.ts';
import { count } from '../text/words.ts';
import { type Screen, wrap } from './layout.ts';

export interface LabelStart {
  url: string;
  waiting: number;
  suspect: number;
  cases: number;
  /** Inbox lines that contradict the set, and are left out. */
  held: string[];
}

export function labelLines({ url, waiting, suspect, cases, held }: LabelStart, screen: Screen): string[] {
  return [
    `Label at ${screen.colors.bold(url)}`,
    `${count(waiting, 'case')} to label, ${count(cases, 'case')} in the set, ${suspect} with a suspect label.`,
    ...held.flatMap((line) => wrap(screen.colors.yellow(plain(line)), screen)),
    screen.colors.dim('Every choice is saved as you make it. Press Ctrl+C to stop.'),
  ];
}
