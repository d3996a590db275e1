import { editName, editSummary } from '../../commands/report/phrases.ts';
import type { Report } from '../../commands/report/types.ts';
import type { Effect, Explanation } from '../../commands/why.ts';
import { REVIEW_KINDS } from '../../model/reason.ts';
import { signed } from '../../text/numbers.ts';
import { plain } from '../../text/strings.ts';
import { count, some } from '../../text/words.ts';
import { type Screen, wrap } from '../layout.ts';
import { nextCommand } from '../next-command.ts';
import { nextSteps } from '../next-steps.ts';
import { verdictLines } from './check.ts';
import { bullet, editLines, more, nextLines, section } from './parts.ts';
import { exhibitLines } from './worse.ts';

const MOST_CASES = 4;

function effectLines(
  report: Report,
  { broken, fixed, changes, costChange }: Effect,
  screen: Screen,
  isVerbose: boolean,
): string[] {
  const { colors } = screen;
  const byId = new Map(report.cases.map((item) => [item.id, item]));
  const all = changes.map(({ id, question }) => ({ item: byId.get(id)!, question }));
  const exhibits = isVerbose ? all : all.filter(({ item, question }) => item.questions[question]!.change !== 'fixed');
  const shown = isVerbose ? exhibits : exhibits.slice(0, MOST_CASES);
  const tally = [
    broken.length > 0 ? colors.red(`broke ${broken.length}`) : 'broke 0',
    `fixed ${fixed.length}${fixed.length > 0 && !isVerbose ? ` (${plain(some(fixed, 4))})` : ''}`,
    `cost ${signed(costChange)}`,
  ];
  return [
    ...wrap(tally.join(', '), screen, '    '),
    ...exhibitLines(report, shown, screen, true),
    ...more(exhibits.length - shown.length, 'cases', screen, '    '),
  ];
}

function combinationLines({ combinations, report }: Explanation, screen: Screen, isVerbose: boolean): string[] {
  return combinations.flatMap(({ edits, how, ...effect }) => {
    const names = some(edits.map(editName), 8);
    const text =
      edits.length === 0
        ? 'No edit bears on these cases: the service itself answered otherwise.'
        : how === 'together'
          ? `${names}: only together; undoing any one of them brings these back.`
          : `${names}: no single one accounts for these.`;
    return [...wrap(plain(text), screen, '    ', '  '), ...effectLines(report, effect, screen, isVerbose)];
  });
}

function undoLines({ undo, report }: Explanation, screen: Screen): string[] {
  if (!undo) return [];
  const caveat = [
    undo.failures > 0 ? ' A pinned case or a limit would then fail, so undoing is not enough.' : '',
    report.reasons.some(({ kind }) => REVIEW_KINDS.includes(kind))
      ? ' That leaves aside what needs review, which the next check judges.'
      : '',
  ].join('');
  const expected = `${undo.verdict}, with ${undo.broken} broken, ${undo.fixed} fixed and the cost at ${signed(undo.costChange)}`;
  if (undo.edits.length === 0) {
    return wrap(
      undo.verdict === 'green'
        ? `Nothing: the changed decisions give ${expected}.${caveat}`
        : 'Undoing edits would not help.',
      screen,
      '  ',
    );
  }
  const kept = report.edits.length - undo.edits.length;
  return [
    ...undo.edits.flatMap((edit) => bullet('↩', editSummary(edit), screen)),
    ...wrap(
      `Expected${kept > 0 ? `, keeping the other ${kept === 1 ? 'edit' : `${kept} edits`}` : ''}: ${expected}. Only the changed cases were tried.${caveat}`,
      screen,
      '  ',
    ),
  ];
}

export function whyLines(explanation: Explanation, screen: Screen, isVerbose: boolean): string[] {
  const { edits, undo, missing, notices, report, requests, plannedRequests } = explanation;
  const head = [...verdictLines(report, screen, 6), ...notices.flatMap((notice) => bullet('!', notice, screen))];
  if (report.baseline === null || report.verdict === 'incomplete')
    return [...head, ...nextLines(nextSteps(report), screen)];
  if (missing.length > 0)
    return [
      ...head,
      ...section(
        'The edits could not be tried',
        missing.flatMap(({ text }) => bullet('✗', text, screen)),
        screen,
      ),
    ];
  if (!undo)
    return [
      ...head,
      '',
      `Trying each edit would take ${count(plannedRequests, 'request')}, and more only for cases that no single edit explains.`,
    ];
  if (report.edits.length === 0 && explanation.combinations.length === 0)
    return [...head, '', `Nothing was edited since ${report.baseline.release}.`];
  const active = edits
    .filter(({ changes }) => changes.length > 0)
    .sort((a, b) => b.broken.length - a.broken.length || b.costChange - a.costChange);
  const idle = edits.filter(({ changes }) => changes.length === 0).map(editName);
  const steps = [
    {
      command: nextCommand(report.run.suite, 'history', '--show', report.baseline.release),
      purpose: "print the baseline's questions",
    },
    { command: nextCommand(report.run.suite, 'check'), purpose: 'after undoing or rewording' },
  ];
  return [
    ...head,
    ...section(
      `Edit by edit, since ${report.baseline.release} (${count(requests, 'request')})`,
      [
        ...active.flatMap((edit) => [
          ...editLines(edit, screen, isVerbose),
          ...effectLines(report, edit, screen, isVerbose),
        ]),
        ...(idle.length > 0
          ? wrap(
              plain(`No case is down to these alone: ${some(idle, isVerbose ? idle.length : 12)}.`),
              screen,
              '    ',
              '  ',
            )
          : []),
      ],
      screen,
    ),
    ...section('In combination', combinationLines(explanation, screen, isVerbose), screen),
    ...section('Undo', undoLines(explanation, screen), screen),
    ...nextLines(
      undo.edits.length > 0 ? steps : nextSteps(report).filter(({ command }) => !/^(\w+ )?jevreg why/.test(command)),
      screen,
    ),
  ];
}
