import type { Added } from '../commands/add.ts';
import { shortlist } from '../text/lists.ts';
import { plain } from '../text/strings.ts';
import { type Screen, wrap } from './layout.ts';
import { maskingLine } from './masking.ts';
import { nextCommand } from './next-command.ts';

export function renderAdded(added: Added, screen: Screen, folder: string): string[] {
  const { id, action, labels, unlabelled, noticeMessage, masked } = added;
  const { words } = screen;
  const given = Object.entries(labels).map(([question, label]) => `${question}=${label}`);
  const said = [
    words(`add.${action}`, { id, labels: shortlist(given, 30), unlabelled: shortlist(unlabelled) }),
    ...(action === 'added' ? [maskingLine(masked, words)] : []),
    ...(noticeMessage ? [words.say(noticeMessage)] : []),
    words('add.whatAPinDoes'),
  ];
  const next = words('newCase.next', { command: nextCommand(folder, 'check') });
  return [...said.flatMap((line) => wrap(plain(line), screen)), next];
}
