import { round } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import type { Report } from './types.ts';

type Facts = Pick<Report, 'verdict' | 'reasons' | 'worse' | 'costChange' | 'edits' | 'winners'>;

function costClause(costChange: number): string {
  if (costChange === 0) return 'the cost is level';
  return `the cost ${costChange > 0 ? 'rose' : 'fell'} by ${round(Math.abs(costChange))}`;
}

function worseClause({ worse }: Facts): string {
  const classes = worse.filter(({ kind }) => kind === 'class').length;
  const figures = worse.length - classes;
  const parts = [classes > 0 && count(classes, 'class', 'classes'), figures > 0 && count(figures, 'figure')];
  return `${parts.filter(Boolean).join(' and ')} got worse`;
}

export function summaryOf(facts: Facts): string {
  const { verdict, reasons, worse, costChange, edits, winners } = facts;
  const has = (kind: string): boolean => reasons.some((reason) => reason.kind === kind);
  const failures = [has('pinned') && 'a pinned case is wrong', has('limit') && 'a limit is broken'].filter(
    (clause) => clause !== false,
  );
  const sentence = (clauses: string[]): string =>
    `${clauses
      .join(', ')
      .replace(/, (?=[^,]*$)/, ', and ')
      .replace(/^./, (first) => first.toUpperCase())}.`;
  switch (verdict) {
    case 'incomplete':
      return 'The run cannot be judged, because answers are missing.';
    case 'no-baseline':
      return sentence(['there is no release to compare with yet', ...failures]);
    case 'red':
      return sentence([
        ...failures,
        ...(worse.length > 0 ? [worseClause(facts)] : []),
        ...(worse.length > 0 || has('cost') ? [costClause(costChange!)] : []),
      ]);
    case 'tradeoff':
      return `${worseClause(facts)}, but ${costClause(costChange!)}. A person has to decide.`;
    case 'review':
      return 'Nothing measured got worse, but the gate cannot vouch for this edit.';
    case 'green':
      if (winners.length > 0)
        return sentence([
          'nothing got worse',
          `${count(winners.length, 'class', 'classes')} improved`,
          costClause(costChange!),
        ]);
      return edits.some(({ kind }) => kind !== 'unknown')
        ? 'Nothing got worse.'
        : 'Nothing was edited, and nothing got worse.';
  }
}
