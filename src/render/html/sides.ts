import type { QuestionReport } from '../../commands/report/types.ts';
import type { Reading } from '../../metrics/reading.ts';
import { count } from '../../text/words.ts';
import type { Side } from './chart.tsx';

/** The readings that a chart sets against each other, today's last so that it is drawn on top. */
export function sidesOf(question: QuestionReport): [Side, Reading][] {
  const { paired } = question;
  return paired
    ? [
        ['baseline', paired.before],
        ['today', paired.after],
      ]
    : [['today', question]];
}

export function sharedNote({ paired, n }: QuestionReport): string {
  return paired && paired.after.n !== n ? ` On the ${count(paired.after.n, 'case')} that both sides share.` : '';
}

/** The baseline's reading, unless there are unpaired cases: then it is of another set than today's figures. */
export function earlierOf({ paired, n }: QuestionReport): Reading | undefined {
  return paired?.after.n === n ? paired.before : undefined;
}
