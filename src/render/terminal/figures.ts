import type { QuestionReport, Report } from '../../commands/report/types.ts';
import type { Reading } from '../../metrics/reading.ts';
import type { Interval } from '../../metrics/statistics.ts';
import { labelName } from '../../model/question.ts';
import { fixed, percent, round, signed } from '../../text/numbers.ts';
import { fit, type Screen, table } from '../layout.ts';
import { matrixLines } from './matrix.ts';
import { bullet, more } from './parts.ts';

const range = (interval: Interval | null): string =>
  interval ? `${Math.round(interval[0] * 100)}–${Math.round(interval[1] * 100)}%` : '–';

function ownFigure({ auroc, otherRate, mae, automatic }: Reading): string {
  const figure =
    auroc !== undefined
      ? `AUROC ${fixed(auroc)}`
      : otherRate !== undefined
        ? `other ${percent(otherRate)}`
        : `MAE ${fixed(mae ?? null, 2)}`;
  return automatic ? `${figure}, ${percent(automatic.share, 0)} automatic` : figure;
}

function readingRows(
  first: string,
  rows: [name: string, reading: Reading, was?: Reading][],
  screen: Screen,
  indent: string,
): string[] {
  const hasEarlier = rows.some(([, , was]) => was);
  const isWide = screen.columns >= 100;
  const cells = rows.map(([name, reading, was]) => [
    fit(name, 22),
    String(reading.n),
    percent(reading.accuracy),
    range(reading.accuracyInterval),
    ...(hasEarlier ? [percent(was?.accuracy ?? null)] : []),
    `${fixed(reading.ece)} (${fixed(reading.chanceEce)})`,
    ...(isWide ? [fixed(reading.brier), reading.cost === null ? '–' : String(round(reading.cost, 1))] : []),
    ownFigure(reading),
  ]);
  const header = [
    first,
    'n',
    'accuracy',
    '95%',
    ...(hasEarlier ? ['was'] : []),
    'ECE (chance)',
    ...(isWide ? ['Brier', 'cost'] : []),
    '',
  ];
  return table(
    [header.map((cell) => cell && screen.colors.dim(cell)), ...cells],
    `l${'r'.repeat(header.length - 2)}l`,
    indent,
  );
}

export function overviewLines({ questions, questionIds }: Report, screen: Screen): string[] {
  const rows = questionIds.map((id): [string, Reading, Reading?] => {
    const { paired, n } = questions[id]!;
    // With unpaired cases, the baseline's accuracy is of another set.
    return [id, questions[id]!, paired?.after.n === n ? paired.before : undefined];
  });
  return readingRows('question', rows, screen, '  ');
}

function classLines({ type, options, classes, levels }: QuestionReport, screen: Screen): string[] {
  const rows = options.map(({ label }, option) => {
    const { n, precision, recall, f1 } = classes[label]!;
    const { bias = null, interval } = levels?.[option] ?? {};
    const biases = levels
      ? [bias === null ? '–' : signed(bias), interval ? `${signed(interval[0])} to ${signed(interval[1])}` : '–']
      : [];
    return [fit(labelName(type, label), 44), String(n), percent(precision), percent(recall), fixed(f1), ...biases];
  });
  return table(
    [['class', 'n', 'precision', 'recall', 'F1', ...(levels ? ['bias', '95%'] : [])].map(screen.colors.dim), ...rows],
    'lr',
    '    ',
  );
}

function bucketLines({ type, buckets }: QuestionReport, screen: Screen): string[] {
  const isNoul = type === 'noul';
  const rows = buckets
    .filter(({ n }) => n > 0)
    .map(({ from, n, meanProbability, observed, accuracy, interval }) => [
      `${fixed(from, 1)}–${fixed(from + 0.1, 1)}`,
      String(n),
      fixed(meanProbability, 2),
      percent(observed, 0),
      range(interval),
      ...(isNoul ? [percent(accuracy, 0)] : []),
    ]);
  const header = [
    isNoul ? 'noul' : 'probability',
    'n',
    'mean',
    isNoul ? 'really yes' : 'right',
    '95%',
    ...(isNoul ? ['accuracy'] : []),
  ];
  return table([header.map(screen.colors.dim), ...rows], 'lr', '    ');
}

function sliceLines({ bySource, byTag }: QuestionReport, screen: Screen): string[] {
  const sources = bySource.some(({ source }) => source !== null) ? bySource : [];
  const rows = [
    ...sources.map(({ source, reading }): [string, Reading] => [source ?? 'no source', reading]),
    ...byTag.map(({ tag, reading }): [string, Reading] => [`tag ${tag}`, reading]),
  ];
  return rows.length === 0 ? [] : ['', ...readingRows('source or tag', rows, screen, '    ')];
}

/** How much of each question is shown. */
export interface Depth {
  findings: number;
  matrix: boolean;
  tables: boolean;
}

export function questionLines(id: string, question: QuestionReport, screen: Screen, depth: Depth): string[] {
  const { colors } = screen;
  const findings = question.findings.slice(0, depth.findings);
  if (question.n === 0) return [];
  if (!depth.matrix) return findings.flatMap(({ text }) => bullet('•', `${id}: ${text}`, screen));
  return [
    '',
    `  ${colors.cyan(fit(id, 60))} ${colors.dim(`(${question.type})`)}`,
    ...matrixLines(question, screen, depth.tables),
    ...findings.flatMap(({ text }) => bullet('•', text, screen, '    ')),
    ...more(question.findings.length - findings.length, 'to read', screen, '    '),
    ...(depth.tables
      ? ['', ...classLines(question, screen), '', ...bucketLines(question, screen), ...sliceLines(question, screen)]
      : []),
  ];
}
