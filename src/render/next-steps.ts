import type { Report } from '../commands/report/types.ts';
import { nextCommand } from './next-command.ts';

export interface NextStep {
  command: string;
  /** What it is for, in a few words. */
  purpose: string;
}

/** What to type after this report. */
export function nextSteps({ verdict, reasons, edits, accepted, standing, run }: Report): NextStep[] {
  if (standing?.allowed && accepted !== null) return [];
  const flag = (name: string, value: string | null): string[] => (value === null ? [] : [name, value]);
  const answers = flag('--answers', run.answers);
  const experiment = [...flag('--model', run.model), ...flag('--against', run.against)];
  const step = (purpose: string, name: string, ...words: string[]): NextStep => ({
    command: nextCommand(run.suite, name, ...words, ...answers),
    purpose,
  });
  const accept = (purpose: string, ...words: string[]): NextStep[] => {
    if (run.model !== null)
      return [
        { command: nextCommand(run.suite, 'check'), purpose: `after setting model: ${run.model}, to release it` },
      ];
    if (run.against !== null) return accepted === null ? [step('judge against the latest release', 'check')] : [];
    return [step(purpose, 'accept', ...words, ...(run.fresh && edits.length === 0 ? ['--fresh'] : []))];
  };
  const hasChanges = reasons.some(({ kind }) => kind !== 'limit' && kind !== 'pinned');
  const why = edits.length > 1 && hasChanges ? [step('find the edit that did it', 'why', ...experiment)] : [];
  const retry = step(edits.length > 0 ? 'after a fix or a rollback' : 'after a fix', 'check', ...experiment);
  switch (verdict) {
    case 'incomplete':
      return [
        step(
          run.answers === null ? 'asks only for what is missing' : 'once the answers are whole',
          'check',
          ...experiment,
        ),
      ];
    case 'no-baseline':
      return reasons.length > 0
        ? accept('archive it with its failures', '--force', '--reason', '...')
        : accept('make this the first baseline');
    case 'red':
      return [...why, retry];
    case 'tradeoff':
      return [...why, ...accept('put the trade-off on record', '--reason', '...')];
    case 'review':
      return accept('vouch for it yourself', '--reason', '...');
    case 'green':
      return accepted === null ? accept('archive this release') : [];
  }
}
