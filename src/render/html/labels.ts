import type { QuestionReport } from '../../commands/report/types.ts';

/** Today's options, then those that only the baseline had. */
export function labelsOf({ options, paired }: QuestionReport): string[] {
  return [...new Set([...options.map(({ label }) => label), ...Object.keys(paired?.before.classes ?? {})])];
}

/** A question with its place in the report. */
export interface Placed {
  id: string;
  position: number;
  question: QuestionReport;
}

export function positionsOf(names: readonly string[]): Map<string, number> {
  return new Map(names.map((name, at) => [name, at]));
}
