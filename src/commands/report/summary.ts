import { type Message, message } from '../../model/message.ts';
import type { Reason } from '../../model/reason.ts';
import type { Report } from './types.ts';

type SummaryFacts = Pick<Report, 'verdict' | 'reasons' | 'worse' | 'costChange' | 'edits' | 'winners'>;

export function summaryOf({ verdict, reasons, worse, edits, winners, ...facts }: SummaryFacts): Message {
  const has = (kind: Reason['kind']): boolean => reasons.some((reason) => reason.kind === kind);
  const violations = { hasWrongPin: has('pinned'), hasBrokenLimit: has('limit') };
  const classes = worse.filter(({ kind }) => kind === 'class').length;
  const costChange = facts.costChange ?? 0;
  const losses = { classes, figures: worse.length - classes, costChange };
  switch (verdict) {
    case 'incomplete':
      return message('summary.incomplete');
    case 'no-baseline':
      return message('summary.noBaseline', violations);
    case 'red':
      return message('summary.red', { ...violations, ...losses, hasCostRisen: has('cost') });
    case 'tradeoff':
      return message('summary.tradeoff', losses);
    case 'review':
      return message('summary.review');
    case 'green':
      if (winners.length > 0) return message('summary.improved', { classes: winners.length, costChange });
      return message(edits.some(({ kind }) => kind !== 'unknown') ? 'summary.nothingWorse' : 'summary.nothingEdited');
  }
}
