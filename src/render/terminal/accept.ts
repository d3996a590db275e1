import type { Acceptance } from '../../commands/accept.ts';
import { message } from '../../model/message.ts';
import { plain } from '../../text/strings.ts';
import { type Screen, wrap } from '../layout.ts';
import { nextCommand } from '../next-command.ts';
import { flag } from '../next-steps.ts';
import { usageMessage } from '../phrases.ts';
import { noticeLines, verdictLines } from './check.ts';
import { nextLines } from './parts.ts';

const MOST_REASONS = 12;

function refusalLines({ report }: Acceptance, screen: Screen): string[] {
  const { colors, words } = screen;
  const { suite, answers, fresh } = report.run;
  const flags = [...flag('--answers', answers), ...(fresh ? ['--fresh'] : [])];
  const check = { command: nextCommand(suite, 'check', ...flags), purpose: message('next.seeCases') };
  if (report.verdict === 'incomplete')
    return [colors.bold(words('terminal.incompleteNotArchived')), ...nextLines([check], screen)];
  const needsForce = report.verdict === 'red' || report.verdict === 'no-baseline';
  const accept = nextCommand(suite, 'accept', ...(needsForce ? ['--force'] : []), '--reason', '...', ...flags);
  return [
    colors.bold(words('terminal.reasonNeeded', { needsForce })),
    ...wrap(words('terminal.replaceDots'), screen),
    ...nextLines([check, { command: accept, purpose: message('next.releaseAnyway') }], screen),
  ];
}

export function acceptLines(acceptance: Acceptance, screen: Screen): string[] {
  const { outcome, release, file, report } = acceptance;
  const { colors, words } = screen;
  const verdict = [...verdictLines(report, screen, MOST_REASONS), ''];
  if (outcome === 'refused') return [...verdict, ...refusalLines(acceptance, screen)];
  if (outcome === 'unchanged') return [...verdict, words('terminal.nothingToArchive', { release })];
  const isFirst = report.verdict === 'no-baseline';
  const archived = colors.bold(words('terminal.archived', { release }));
  return [
    // The verdict would say that there is no release yet, which is no longer true.
    ...(isFirst && report.reasons.length === 0 ? noticeLines(report, screen, MOST_REASONS) : verdict),
    words('terminal.archivedWith', { archived, isFirst, usage: usageMessage(report) }),
    ...wrap(plain(words('terminal.commitBaseline', { file })), screen),
  ];
}
