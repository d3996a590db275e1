import type { History, QuestionHistory, Since } from '../../commands/history.ts';
import { labelName } from '../../model/question.ts';
import { OFFLINE_MODEL } from '../../model/run.ts';
import { fixed, percent, round, signed } from '../../text/numbers.ts';
import { plain } from '../../text/strings.ts';
import { count, some } from '../../text/words.ts';
import { fit, type Screen, table, wrap } from '../layout.ts';
import { nextCommand } from '../next-command.ts';
import { bullet, editLines, more, nextLines, section } from './parts.ts';

const MOST_RELEASES = 15;
const MOST_DRIFTS = 8;

function subjectName({ questions }: History, { question, label }: Pick<Since, 'question' | 'label'>): string {
  return label === null
    ? question
    : `${question}: ${labelName(questions.find(({ id }) => id === question)!.type, label)}`;
}

function lossPhrase({ label, loss, best, steps }: Since): string {
  const gap = label === null ? `costs ${round(loss)} more` : `has ${count(loss, 'right answer')} fewer`;
  const drift =
    steps.length > 1
      ? ` It drifted there in ${steps.length} steps: ${some(
          steps.map((step) => `${step.release} (${round(step.loss)})`),
          8,
        )}.`
      : '';
  return `It ${gap} than at its best, ${best}.${drift}`;
}

function sinceLines(history: History, since: Since, screen: Screen): string[] {
  const { release, date, model, reason, forced, edits, cases } = since;
  const own = edits.filter(({ question }) => question === null || question === since.question);
  return [
    screen.colors.bold(plain(`${subjectName(history, since)} has been worse since ${release}.`)),
    ...wrap(plain(lossPhrase(since)), screen, '  '),
    ...wrap(plain(`Worse now: ${some(cases, 10)}.`), screen, '  '),
    ...section(
      `${release}, ${date.slice(0, 10)}, on ${model}${forced ? ', forced' : ''}`,
      [
        ...wrap(plain(`Reason: ${reason ?? 'none given'}`), screen, '    ', '  '),
        ...(own.length > 0 ? own : edits).flatMap((edit) => editLines(edit, screen, true)),
      ],
      screen,
    ),
  ];
}

function trendLines(
  { type, label, trend, decisions }: QuestionHistory,
  isShown: (release: string) => boolean,
  mark: string | undefined,
  screen: Screen,
): string[] {
  const hasOther = type === 'choice';
  const rows = trend.flatMap(({ release, n, accuracy, ece, otherRate, cost }, at) => {
    if (!isShown(release)) return [];
    const decision = decisions?.[at] ?? null;
    const figures = decisions
      ? [
          decision === null ? '–' : fit(labelName(type, decision), 40),
          decision === null ? '' : decision === label ? 'right' : 'wrong',
        ]
      : [
          n === 0 ? '–' : String(n),
          percent(accuracy),
          fixed(ece),
          ...(hasOther ? [percent(otherRate)] : []),
          cost === null ? '–' : String(round(cost, 1)),
        ];
    return [[release, ...figures, release === mark ? screen.colors.red('← worse since') : '']];
  });
  const header = decisions
    ? ['release', 'decision']
    : ['release', 'n', label === null ? 'accuracy' : 'caught', 'ECE', ...(hasOther ? ['other'] : []), 'cost'];
  return table([header.map(screen.colors.dim), ...rows], decisions ? 'l' : 'lr');
}

export function historyLines(
  history: History,
  screen: Screen,
  view: { suite: string; isNamed: boolean; isVerbose: boolean },
): string[] {
  const { releases, questions, since, drift } = history;
  if (releases.length === 0)
    return [
      'There is no release yet.',
      ...nextLines([{ command: nextCommand(view.suite, 'accept'), purpose: 'archive the first' }], screen),
    ];
  const recent = releases.filter(
    ({ release }, at) =>
      view.isVerbose || at >= releases.length - MOST_RELEASES || release === since?.release || release === since?.best,
  );
  const isShown = (name: string): boolean => recent.some(({ release }) => release === name);
  const rows = recent.map(({ release, date, model, verdict, forced, costChange, parents, reason, record }) => [
    release,
    date.slice(0, 10),
    fit(model ?? '', 24),
    parents.length === 0 ? 'first' : forced ? 'forced' : verdict,
    parents.length === 0 ? '' : signed(costChange),
    fit(reason ?? record.changed[0] ?? record.cases[0] ?? '', Math.max(20, screen.columns - 62)),
  ]);
  const others = drift.filter((found) => found !== since);
  const shownDrift = view.isVerbose ? others : others.slice(0, MOST_DRIFTS);
  const headline = since
    ? sinceLines(history, since, screen)
    : [
        screen.colors.bold(
          view.isNamed
            ? 'It is as good as in any earlier release.'
            : `${count(releases.length, 'release')}, rescored on today's labels over the cases that they share.`,
        ),
      ];
  const worst = drift.find(({ label }) => label !== null) ?? drift[0];
  const steps = since
    ? [
        {
          command: nextCommand(view.suite, 'history', '--show', since.best),
          purpose: 'print the questions of the best release',
        },
      ]
    : worst
      ? [
          {
            command: nextCommand(
              view.suite,
              'history',
              '--question',
              worst.question,
              ...(worst.label === null ? [] : ['--class', worst.label]),
            ),
            purpose: "see that release's edits",
          },
        ]
      : [];
  return [
    ...headline,
    ...(releases.some(({ model }) => model === OFFLINE_MODEL)
      ? bullet('!', 'Some releases ran on the built-in offline model, which is not Jev.', screen)
      : []),
    ...(view.isNamed
      ? []
      : section(
          'Releases',
          [...more(releases.length - recent.length, 'releases', screen), ...table(rows, 'llllrl')],
          screen,
        )),
    ...questions.flatMap((question) =>
      section(
        subjectName(history, { question: question.id, label: question.label }),
        trendLines(question, isShown, since?.question === question.id ? since.release : undefined, screen),
        screen,
      ),
    ),
    ...section(
      'Behind their best',
      [
        ...shownDrift.flatMap((found) =>
          bullet('•', `${subjectName(history, found)}, since ${found.release}. ${lossPhrase(found)}`, screen),
        ),
        ...more(others.length - shownDrift.length, 'classes', screen),
      ],
      screen,
    ),
    ...nextLines(steps, screen),
  ];
}
