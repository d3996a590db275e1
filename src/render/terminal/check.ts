import { accuracySentence, setSentences, settingSentences } from '../../commands/report/phrases.ts';
import type { Report } from '../../commands/report/types.ts';
import { plain } from '../../text/strings.ts';
import { count, some } from '../../text/words.ts';
import { fit, type Screen, wrap } from '../layout.ts';
import { nextCommand } from '../next-command.ts';
import { nextSteps } from '../next-steps.ts';
import { levelMeaning, usagePhrase } from '../phrases.ts';
import { type Depth, overviewLines, questionLines } from './figures.ts';
import { badge, bullet, editLines, more, nextLines, section } from './parts.ts';
import { changeLines, tradeLines, worseLines } from './worse.ts';

const ALL = Number.POSITIVE_INFINITY;
const ONE_SCREEN = 60;

interface Room extends Depth {
  reasons: number;
  edits: number;
  cases: number;
}

/** The fullest of these that fits one screen is shown. */
const ROOMS: Room[] = [
  { reasons: 8, edits: 12, cases: 5, findings: 3, matrix: true, tables: false },
  { reasons: 8, edits: 12, cases: 4, findings: 2, matrix: true, tables: false },
  { reasons: 8, edits: 12, cases: 5, findings: 2, matrix: false, tables: false },
  { reasons: 6, edits: 10, cases: 3, findings: 1, matrix: false, tables: false },
  { reasons: 5, edits: 6, cases: 2, findings: 1, matrix: false, tables: false },
];
const VERBOSE: Room = { reasons: ALL, edits: ALL, cases: ALL, findings: ALL, matrix: true, tables: true };

function skippedSentences({ skipped, run }: Report, most: number): string[] {
  if (skipped.length === 0) return [];
  const named = skipped.map(({ id, reason }) => `${id} (${reason})`);
  const rest = skipped.length > most ? ` All are listed by ${nextCommand(run.suite, 'check', '--verbose')}` : '';
  return [`Skipped: ${some(named, most)}.${rest}`];
}

export function noticeLines(report: Report, screen: Screen, mostSkipped: number): string[] {
  const notices = [...report.notices, ...skippedSentences(report, mostSkipped)];
  return notices.flatMap((notice) => bullet(screen.colors.yellow('!'), notice, screen));
}

/** The verdict and its reasons: all that a reader of the first lines needs. */
export function verdictLines(report: Report, screen: Screen, mostReasons = ALL): string[] {
  const { colors } = screen;
  // The summary already gives the cost.
  const reasons = report.reasons.filter(({ kind }) => kind !== 'cost');
  const accuracy = accuracySentence(report);
  return [
    ...wrap(`${badge(report.verdict, screen)}  ${colors.bold(report.summary)}`, screen, '  ', ''),
    ...reasons.slice(0, mostReasons).flatMap((reason) => {
      const meaning = levelMeaning(report, reason);
      return [
        ...bullet(colors.red('✗'), reason.text, screen),
        ...(meaning ? [`    ${colors.dim(fit(meaning, screen.columns - 4))}`] : []),
      ];
    }),
    ...more(reasons.length - mostReasons, 'reasons', screen),
    ...(accuracy ? wrap(plain(accuracy), screen, '    ', '  ') : []),
    ...(report.standing?.text
      ? bullet(report.standing.allowed ? colors.green('✓') : colors.red('✗'), report.standing.text, screen)
      : []),
    ...noticeLines(report, screen, mostReasons),
  ];
}

function changedLines(report: Report, screen: Screen, room: Room): string[] {
  // Edits to the questions that got worse come first.
  const isSuspect = (question: string | null): number =>
    Number(question === null || report.reasons.some((reason) => reason.question === question));
  const edits = report.edits.toSorted((a, b) => isSuspect(b.question) - isSuspect(a.question));
  return [
    ...edits.slice(0, room.edits).flatMap((edit) => editLines(edit, screen, room.tables)),
    ...more(edits.length - room.edits, 'edits', screen),
    ...[...settingSentences(report), ...setSentences(report, room.cases)].flatMap((text) =>
      wrap(plain(text), screen, '    ', '  '),
    ),
  ];
}

function acceptedLines({ acceptedSince }: Report, screen: Screen, room: Room): string[] {
  const lines = acceptedSince
    .slice(-room.reasons)
    .flatMap(({ release, verdict, forced, reason }) =>
      wrap(
        plain(`${release}  ${forced ? 'forced past ' : ''}${verdict}${reason === null ? '' : `: ${reason}`}`),
        screen,
        '    ',
        '  ',
      ),
    );
  return [...more(acceptedSince.length - room.reasons, 'releases', screen), ...lines];
}

function reportLines(report: Report, screen: Screen, room: Room): string[] {
  const { baseline, model, questions, questionIds } = report;
  const since = baseline && `${baseline.release} (${baseline.date.slice(0, 10)})`;
  const hasFigures = questionIds.some((id) => questions[id]!.n > 0);
  const figures = hasFigures
    ? [
        ...overviewLines(report, screen),
        ...questionIds.flatMap((id) => questionLines(id, questions[id]!, screen, room)),
      ]
    : [];
  const facts = [count(report.caseCount, 'case'), model, usagePhrase(report), since && `baseline ${since}`]
    .filter(Boolean)
    .join(' · ');
  return [
    ...verdictLines(report, screen, room.reasons),
    ...section(`Changed since ${since}`, changedLines(report, screen, room), screen),
    ...section('Accepted since then', acceptedLines(report, screen, room), screen),
    ...section('Worse', worseLines(report, screen, room.reasons, room.cases), screen),
    ...section('Lost and won', tradeLines(report, screen, room.reasons), screen),
    ...(room.tables
      ? [
          ...section('Fixed', changeLines(report, 'fixed', screen), screen),
          ...section('Wobbles', changeLines(report, 'wobble', screen), screen),
        ]
      : []),
    ...section('Figures', figures, screen),
    '',
    ...wrap(fit(facts, 200), screen).map(screen.colors.dim),
    ...nextLines(nextSteps(report), screen),
  ];
}

export function checkLines(report: Report, screen: Screen, isVerbose = false): string[] {
  let lines: string[] = [];
  // Several matrices never fit beside the cases that got worse, and drawing them to find that out takes time.
  const isCrowded = report.worse.length > 0 && report.questionIds.length > 2;
  for (const room of isVerbose ? [VERBOSE] : ROOMS.filter(({ matrix }) => !(matrix && isCrowded))) {
    lines = reportLines(report, screen, room);
    if (lines.length <= ONE_SCREEN) break;
  }
  return lines;
}
