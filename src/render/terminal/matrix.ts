import type { QuestionReport } from '../../commands/report/types.ts';
import { own } from '../../text/json-text.ts';
import { sumOf } from '../../text/lists.ts';
import { percent } from '../../text/numbers.ts';
import { fit, type Screen, widthOf } from '../layout.ts';
import { classesIn, matrixNames } from '../phrases.ts';
import { headedTable, headings } from './parts.ts';

const MOST_COLUMNS = 14;
const NAME_WIDTH = 14;

function grid(question: QuestionReport, screen: Screen, isNumbered: boolean): string[] {
  const { colors, words } = screen;
  const names = matrixNames(question);
  const name = (label: string, columns: number): string =>
    fit(words('common.label', { type: question.type, label }), columns);
  const rows = names.rows.map((label, row) => {
    const recall = own(question.classes, label)?.recall ?? null;
    const cells = names.columns.map((decision) => {
      const cases = own(own(question.confusion, label), decision) ?? 0;
      return cases === 0 ? colors.dim('·') : label === decision ? colors.bold(cases) : colors.yellow(cases);
    });
    return [`${isNumbered ? `#${row + 1} ` : ''}${name(label, 24)}`, ...cells, percent(recall, 0)];
  });
  const decisions = names.columns.map((label, column) =>
    isNumbered && names.rows[column] === label ? `#${column + 1}` : name(label, NAME_WIDTH),
  );
  const top = [words('heading.trueByDecided'), ...decisions, words('heading.caught')];
  return headedTable(top, rows, screen, 'lr', '    ');
}

/** Too many options for a grid: only the classes that lose cases, the worst first, with where the cases go. */
function list(question: QuestionReport, screen: Screen, most: number): string[] {
  const { words, columns } = screen;
  const classes = classesIn(question);
  const losses = classes
    .map(({ label, n }) => {
      const rivals = Object.entries(own(question.confusion, label) ?? {}).filter(([decision]) => decision !== label);
      return { label, n, rivals: rivals.sort((a, b) => b[1] - a[1]), lost: sumOf(rivals, ([, cases]) => cases) };
    })
    .filter(({ lost }) => lost > 0)
    .sort((a, b) => b.lost - a.lost);
  const shown = losses.slice(0, most).map((loss) => ({ ...loss, name: fit(loss.label, Math.floor(columns / 3)) }));
  const room = columns - Math.max(4, ...shown.map(({ name }) => widthOf(name))) - 22;
  const rows = shown.map(({ name, n, rivals, lost }) => [
    name,
    words('terminal.caughtOf', { caught: n - lost, n }),
    fit(words('phrase.series', { items: rivals.map(([rival, cases]) => `${rival} ${cases}`) }), room),
  ]);
  const top = headings(screen, 'true', 'caught', 'decidedInstead');
  const whole = sumOf(classes, ({ recall }) => recall === 1);
  const rest = { classes: classes.length, losing: losses.length - shown.length, whole };
  return [
    ...(rows.length > 0 ? headedTable(top, rows, screen, 'lrl', '    ') : []),
    ...(rest.losing + whole > 0 ? [screen.colors.dim(`    ${words('terminal.unlistedClasses', rest)}`)] : []),
  ];
}

/** The confusion matrix in the first form that fits the screen. */
export function matrixLines(question: QuestionReport, screen: Screen, isWhole: boolean): string[] {
  const { columns } = matrixNames(question);
  const isDistinct = new Set(columns.map((label) => fit(label, NAME_WIDTH))).size === columns.length;
  for (const isNumbered of columns.length > MOST_COLUMNS ? [] : isDistinct ? [false, true] : [true]) {
    const lines = grid(question, screen, isNumbered);
    if (lines.every((line) => widthOf(line) <= screen.columns)) return lines;
  }
  return list(question, screen, isWhole ? classesIn(question).length : 6);
}
