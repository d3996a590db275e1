import type { Tuned, Tuning } from '../../commands/tune.ts';
import { fixed, percent } from '../../text/numbers.ts';
import { plain } from '../../text/strings.ts';
import { count } from '../../text/words.ts';
import { type Screen, table, wrap } from '../layout.ts';
import { nextCommand } from '../next-command.ts';
import { bullet, nextLines, section } from './parts.ts';

const BAR = 30;

const per100 = (cost: number): string => fixed(cost * 100, 1);

function curveLines({ setting, curve, current, best }: Tuned, { colors }: Screen): string[] {
  const tenths = curve.filter((_, step) => step % 10 === 0 && step > 0 && step < 100);
  const points = [...new Map([...tenths, best, current].map((point) => [point.value, point])).values()].sort(
    (a, b) => a.value - b.value,
  );
  const highest = Math.max(...points.map(({ cost }) => cost)) || 1;
  const hasEscalation = setting === 'minConfidence';
  const rows = points.map(({ value, cost, escalated }) => [
    fixed(value, 2),
    ...(hasEscalation ? [percent(escalated, 0)] : []),
    per100(cost),
    `${'█'.repeat(Math.round((cost / highest) * BAR))} ${colors.bold([value === current.value && 'now', value === best.value && 'lowest'].filter(Boolean).join(', '))}`,
  ]);
  const header = [setting, ...(hasEscalation ? ['escalated'] : []), 'cost per 100'];
  return table([header.map(colors.dim), ...rows], `${'r'.repeat(header.length)}l`);
}

function advice({ setting, current, best, saving, savingInterval, recommended }: Tuned): string {
  const range = savingInterval ? ` (95%: ${per100(savingInterval[0])} to ${per100(savingInterval[1])})` : '';
  const saved = `${per100(saving)} per 100 cases${range}`;
  if (recommended !== null) {
    const escalated = setting === 'minConfidence' ? ` A person then takes ${percent(best.escalated, 0)} of cases.` : '';
    return `Set ${setting} to ${recommended}. On cases that it was not fitted on, that saves ${saved}.${escalated}`;
  }
  const keep =
    setting === 'minConfidence' && current.value === 0
      ? 'No change: escalate nothing'
      : `No change: keep ${setting} at ${current.value}`;
  return best.value === current.value
    ? `${keep}. Nothing costs less.`
    : `${keep}. On cases that it was not fitted on, a fitted value ${saving > 0 ? `saves ${saved}, which is within noise` : 'saves nothing'}.`;
}

export function tuneLines(
  { questions, untuned, missing, notices, written }: Tuning,
  screen: Screen,
  suite: string,
  flags: string[],
  /** The settings file, if it is code, which --write leaves alone. */
  code: string | undefined,
): string[] {
  if (missing.length > 0)
    return [
      'Nothing was tuned, because answers are missing.',
      ...missing.flatMap(({ text }) => bullet('✗', text, screen)),
    ];
  const tuned = Object.entries(questions);
  const changes = tuned.filter(([, { recommended }]) => recommended !== null).length;
  const headline = written
    ? `Wrote ${count(changes, 'change')} to ${written}. Production has to use the same values.`
    : changes > 0
      ? `${count(changes, 'change')} would lower the cost.`
      : 'No change is recommended.';
  const step = written
    ? { command: nextCommand(suite, 'check'), purpose: 'see which cases move' }
    : code
      ? { command: nextCommand(suite, 'check'), purpose: `after setting it in ${code}, or in what that imports` }
      : { command: nextCommand(suite, 'tune', '--write', ...flags), purpose: 'put it in the settings' };
  return [
    screen.colors.bold(plain(headline)),
    ...notices.flatMap((notice) => bullet('!', notice, screen)),
    ...tuned.flatMap(([id, found]) => {
      const basis =
        found.fittedOn === 'shadow'
          ? count(found.n, 'shadow case')
          : `all ${count(found.n, 'case')}; too few are shadow cases, so production may differ`;
      return section(
        `${id} (fitted on ${basis})`,
        [...wrap(advice(found), screen, '  '), ...curveLines(found, screen)],
        screen,
      );
    }),
    ...section(
      'Not tuned',
      untuned.flatMap(({ question, cause }) => bullet('•', `${question}: ${cause}`, screen)),
      screen,
    ),
    ...nextLines(changes > 0 ? [step] : [], screen),
  ];
}
