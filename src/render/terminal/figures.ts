import type { QuestionReport, Report } from '../../commands/report/types.ts';
import type { HeadingName } from '../../messages/terminal.ts';
import type { Reading } from '../../metrics/reading.ts';
import { fixed, percent, signed } from '../../text/numbers.ts';
import { fit, type Screen } from '../layout.ts';
import {
  BUCKET_OUTCOMES,
  classesIn,
  costText,
  earlierOf,
  eceText,
  intervalText,
  type ListedQuestion,
  listQuestions,
  namedFindings,
  readingsBySource,
  spanOf,
} from '../phrases.ts';
import { matrixLines } from './matrix.ts';
import { bullets, headedTable, headings, more } from './parts.ts';

/** Where the probability is that of one fixed option, how often that option is true differs from the accuracy. */
const BUCKET_COLUMNS = {
  yes: { probability: 'noul', observed: 'reallyYes', hasAccuracy: true },
  right: { probability: 'probability', observed: 'right', hasAccuracy: false },
} as const;

/** The figures that only some questions have. */
function ownFigures({ auroc, otherRate, mae, automatic }: Reading, { words }: Screen): string {
  const items = [
    auroc !== undefined && `AUROC ${fixed(auroc)}`,
    otherRate !== undefined && `other ${percent(otherRate)}`,
    mae !== undefined && `MAE ${fixed(mae, 2)}`,
    automatic !== undefined && words('terminal.automatic', automatic),
  ];
  return words('phrase.series', { items: items.filter((item) => item !== false) });
}

interface ReadingRow {
  name: string;
  reading: Reading;
  /** The baseline's accuracy. */
  was?: number | null;
}

function readingTable(first: HeadingName, rows: readonly ReadingRow[], screen: Screen, indent: string): string[] {
  const hasEarlier = rows.some(({ was }) => typeof was === 'number');
  const isWide = screen.columns >= 100;
  const cells = rows.map(({ name, reading, was = null }) => [
    fit(name, 22),
    String(reading.n),
    percent(reading.accuracy),
    intervalText(reading.accuracyInterval),
    ...(hasEarlier ? [percent(was)] : []),
    eceText(reading),
    ...(isWide ? [fixed(reading.brier), costText(reading.cost)] : []),
    ownFigures(reading, screen),
  ]);
  const left = headings(screen, first, 'n', 'accuracy', 'interval', hasEarlier && 'was', 'eceAndChance');
  const top = isWide ? [...left, ...headings(screen, 'brier', 'cost')] : left;
  return headedTable(top, cells, screen, `l${'r'.repeat(top.length - 1)}l`, indent);
}

function classLines(question: QuestionReport, screen: Screen): string[] {
  const { words } = screen;
  const { type, levels } = question;
  const rows = classesIn(question).map(({ label, n, precision, recall, f1 }) => {
    const { bias = null, interval } = levels?.find((level) => level.label === label) ?? {};
    const bounds = interval ? words('terminal.biasInterval', { low: interval[0], high: interval[1] }) : '–';
    const biases = levels ? [bias === null ? '–' : signed(bias), bounds] : [];
    const name = fit(words('common.label', { type, label }), 44);
    return [name, String(n), percent(precision), percent(recall), fixed(f1), ...biases];
  });
  const top = headings(screen, 'class', 'n', 'precision', 'recall', 'f1', !!levels && 'bias', !!levels && 'interval');
  return headedTable(top, rows, screen, 'lr', '    ');
}

function bucketLines({ type, buckets }: QuestionReport, screen: Screen): string[] {
  const outcome = BUCKET_OUTCOMES[type];
  if (!outcome) return [];
  const { probability, observed, hasAccuracy } = BUCKET_COLUMNS[outcome];
  const rows = buckets
    .filter(({ n }) => n > 0)
    .map((bucket) => [
      spanOf(bucket),
      String(bucket.n),
      fixed(bucket.meanProbability, 2),
      percent(bucket.observed, 0),
      intervalText(bucket.interval),
      ...(hasAccuracy ? [percent(bucket.accuracy, 0)] : []),
    ]);
  const top = headings(screen, probability, 'n', 'mean', observed, 'interval', hasAccuracy && 'accuracy');
  return ['', ...headedTable(top, rows, screen, 'lr', '    ')];
}

function sliceLines(question: QuestionReport, screen: Screen): string[] {
  const { words } = screen;
  const sources = readingsBySource(question);
  const rows = [
    ...sources.map(({ source, reading }) => ({ name: source ?? words('phrase.noSource'), reading })),
    ...question.byTag.map(({ tag, reading }) => ({ name: words('terminal.tag', { tag }), reading })),
  ];
  return rows.length === 0 ? [] : ['', ...readingTable('sourceOrTag', rows, screen, '    ')];
}

/** How much of each question is shown. */
export interface FigureDepth {
  findings: number;
  matrix: boolean;
  tables: boolean;
}

function questionLines(question: ListedQuestion, screen: Screen, depth: FigureDepth): string[] {
  const { colors } = screen;
  const findings = question.findings.slice(0, depth.findings);
  if (!depth.matrix) return bullets('•', namedFindings(question).slice(0, depth.findings), screen);
  return [
    '',
    `  ${colors.cyan(fit(question.id, 60))} ${colors.dim(`(${question.type})`)}`,
    ...matrixLines(question, screen, depth.tables),
    ...bullets('•', findings, screen, '    '),
    ...more(question.findings.length - findings.length, 'findings', screen, '    '),
    ...(depth.tables
      ? ['', ...classLines(question, screen), ...bucketLines(question, screen), ...sliceLines(question, screen)]
      : []),
  ];
}

/** A row for each question, then the details of those that have answers. */
export function figureLines(report: Report, screen: Screen, depth: FigureDepth): string[] {
  const questions = listQuestions(report);
  const answered = questions.filter(({ n }) => n > 0);
  if (answered.length === 0) return [];
  const rows = questions.map((reading) => ({ name: reading.id, reading, was: earlierOf(reading)?.accuracy }));
  return [
    ...readingTable('question', rows, screen, '  '),
    ...answered.flatMap((question) => questionLines(question, screen, depth)),
  ];
}
