import type { QuestionReport } from '../../commands/report/types.ts';
import type { Reading } from '../../metrics/reading.ts';
import { unique } from '../../text/lists.ts';
import { matrixNames } from '../phrases.ts';

export type ChartSide = 'today' | 'baseline';

/** The readings that a chart sets against each other, today's last so that it is drawn on top. */
export function sidesOf(question: QuestionReport): { side: ChartSide; reading: Reading }[] {
  const { paired } = question;
  if (!paired) return [{ side: 'today', reading: question }];
  return [
    { side: 'baseline', reading: paired.before },
    { side: 'today', reading: paired.after },
  ];
}

/** Today's options, then those that only the baseline had. */
export function labelsOf(question: QuestionReport): string[] {
  const { paired } = question;
  const [now, was] = [matrixNames(question), matrixNames(question, paired?.before.confusion)];
  return unique([
    ...now.rows,
    ...now.columns,
    ...Object.keys(paired?.before.classes ?? {}),
    ...was.rows,
    ...was.columns,
  ]);
}

/** How many cases both sides share; undefined if that is all of them. */
export function sharedCount({ paired, n }: QuestionReport): number | undefined {
  return paired?.after.n === n ? undefined : paired?.after.n;
}
