import type { Report } from '../commands/report/types.ts';
import { type Message, message } from '../model/message.ts';
import { nextCommand } from './next-command.ts';

export interface NextStep {
  command: string;
  /** What it is for, in a few words. */
  purpose: Message;
}

export function flag(name: string, value: string | null): string[] {
  return value === null ? [] : [name, value];
}

/** What to type after this report. `why` passes `suggestsWhy: false`, having just been run. */
export function nextSteps(report: Report, { suggestsWhy = true } = {}): NextStep[] {
  const { verdict, reasons, edits, accepted, standing, run } = report;
  if (standing?.allowed && accepted !== null) return [];
  const experiment = [...flag('--model', run.model), ...flag('--against', run.against)];
  const step = (purpose: Message, name: string, ...words: string[]): NextStep[] => [
    { command: nextCommand(run.suite, name, ...words, ...flag('--answers', run.answers)), purpose },
  ];
  const accept = (purpose: Message, ...words: string[]): NextStep[] => {
    if (run.model !== null)
      return [{ command: nextCommand(run.suite, 'check'), purpose: message('next.setModel', { model: run.model }) }];
    if (run.against !== null) return accepted === null ? step(message('next.checkLatest'), 'check') : [];
    return step(purpose, 'accept', ...words, ...(run.fresh && edits.length === 0 ? ['--fresh'] : []));
  };
  const hasChanges = reasons.some(({ kind }) => kind !== 'limit' && kind !== 'pinned');
  const why = suggestsWhy && edits.length > 1 && hasChanges ? step(message('next.why'), 'why', ...experiment) : [];
  const retry = (purpose: Message): NextStep[] => step(purpose, 'check', ...experiment);
  switch (verdict) {
    case 'incomplete':
      return retry(message(run.answers === null ? 'next.askMissing' : 'next.completeAnswers'));
    case 'no-baseline':
      return reasons.length > 0
        ? accept(message('next.archiveFailing'), '--force', '--reason', '...')
        : accept(message('next.firstBaseline'));
    case 'red':
      return [...why, ...retry(message(edits.length > 0 ? 'next.afterRollback' : 'next.afterFix'))];
    case 'tradeoff':
      return [...why, ...accept(message('next.recordTradeoff'), '--reason', '...')];
    case 'review':
      return accept(message('next.vouch'), '--reason', '...');
    case 'green':
      return accepted === null ? accept(message('next.archive')) : [];
  }
}
