import type { Acceptance } from '../../commands/accept.ts';
import { plain } from '../../text/strings.ts';
import { type Screen, wrap } from '../layout.ts';
import { nextCommand } from '../next-command.ts';
import { usagePhrase } from '../phrases.ts';
import { noticeLines, verdictLines } from './check.ts';
import { nextLines } from './parts.ts';

const MOST_REASONS = 12;

function refusalLines({ report }: Acceptance, screen: Screen): string[] {
  const { suite, answers, fresh } = report.run;
  const flags = [...(answers === null ? [] : ['--answers', answers]), ...(fresh ? ['--fresh'] : [])];
  const check = { command: nextCommand(suite, 'check', ...flags), purpose: 'see the cases' };
  if (report.verdict === 'incomplete')
    return [screen.colors.bold('Not archived: an incomplete run cannot be accepted.'), ...nextLines([check], screen)];
  const needsForce = report.verdict === 'red' || report.verdict === 'no-baseline';
  const accept = nextCommand(suite, 'accept', ...(needsForce ? ['--force'] : []), '--reason', '...', ...flags);
  return [
    screen.colors.bold(`Not archived: this needs ${needsForce ? '--force and ' : ''}--reason, for the changelog.`),
    ...wrap('Write a few words of your own in place of the dots.', screen),
    ...nextLines([check, { command: accept, purpose: 'release it anyway, on record' }], screen),
  ];
}

export function acceptLines(acceptance: Acceptance, screen: Screen): string[] {
  const { outcome, release, file, report } = acceptance;
  const verdict = [...verdictLines(report, screen, MOST_REASONS), ''];
  if (outcome === 'refused') return [...verdict, ...refusalLines(acceptance, screen)];
  if (outcome === 'unchanged') return [...verdict, `Nothing to archive: ${release} already holds this version.`];
  const isFirst = report.verdict === 'no-baseline';
  return [
    // "There is no release yet" has just stopped being true.
    ...(isFirst && report.reasons.length === 0 ? noticeLines(report, screen, MOST_REASONS) : verdict),
    `${screen.colors.bold(`Archived ${release}`)}${isFirst ? ' as the first baseline' : ''} (${usagePhrase(report)}).`,
    ...wrap(plain(`Commit ${file} with CHANGELOG.md and the rest of the suite.`), screen),
  ];
}
