import type { Added } from '../commands/add.ts';
import { plain, quote } from '../text/strings.ts';
import { some } from '../text/words.ts';
import { type Screen, wrap } from './layout.ts';
import { maskingLine } from './masking.ts';
import { nextCommand } from './next-command.ts';

const DONE: Record<Added['action'], (id: string) => string> = {
  added: (id) => `Added ${id} to cases.jsonl, pinned`,
  pinned: (id) => `The set had this case already, as ${id}. It is now pinned`,
  moved: (id) => `Moved ${id} from the inbox to cases.jsonl, pinned`,
  unchanged: (id) => `The set had this case already, as ${id}, pinned`,
};

export function renderAdded(
  { id, action, labels, unlabelled, notice, masked }: Added,
  screen: Screen,
  folder: string,
): string[] {
  const given = Object.entries(labels).map(([question, label]) => `${question}=${label}`);
  const said = [
    `${DONE[action](quote(id))}: ${some(given, 30)}.${unlabelled.length > 0 ? ` Unlabelled: ${some(unlabelled)}.` : ''}`,
    ...(action === 'added' ? [maskingLine(masked)] : []),
    ...(notice === null ? [] : [notice]),
    'While a pinned case is answered wrongly, the check is red.',
  ];
  return [...said.flatMap((line) => wrap(plain(line), screen)), `Next: ${nextCommand(folder, 'check')}`];
}
