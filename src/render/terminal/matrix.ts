import type { QuestionReport } from '../../commands/report/types.ts';
import { labelName } from '../../model/question.ts';
import { own } from '../../text/json-text.ts';
import { percent } from '../../text/numbers.ts';
import { fit, type Screen, table, widthOf } from '../layout.ts';

const MOST_COLUMNS = 14;

function grid(question: QuestionReport, screen: Screen, isNumbered: boolean): string[] {
  const { colors } = screen;
  const labels = question.options.map(({ label }) => label);
  const name = (label: string, columns: number): string => fit(labelName(question.type, label), columns);
  const rows = labels.map((label, row) => {
    const cells = labels.map((decision) => {
      const cases = own(own(question.confusion, label), decision) ?? 0;
      return cases === 0 ? colors.dim('·') : label === decision ? colors.bold(cases) : colors.yellow(cases);
    });
    return [
      `${isNumbered ? `#${row + 1} ` : ''}${name(label, 24)}`,
      ...cells,
      percent(question.classes[label]!.recall, 0),
    ];
  });
  const header = [
    'true \\ decided',
    ...labels.map((label, column) => (isNumbered ? `#${column + 1}` : name(label, 14))),
    'caught',
  ];
  return table([header.map(colors.dim), ...rows], 'lr', '    ');
}

/** Too many options for a grid: only the classes that lose cases, the worst first, with where the cases go. */
function list(question: QuestionReport, screen: Screen, most: number): string[] {
  const losses = question.options
    .map(({ label }) => {
      const rivals = Object.entries(own(question.confusion, label) ?? {}).filter(([decision]) => decision !== label);
      return {
        label,
        rivals: rivals.sort((a, b) => b[1] - a[1]),
        lost: rivals.reduce((sum, [, cases]) => sum + cases, 0),
      };
    })
    .filter(({ lost }) => lost > 0)
    .sort((a, b) => b.lost - a.lost);
  const shown = losses.slice(0, most);
  const names = shown.map(({ label }) => fit(label, Math.floor(screen.columns / 3)));
  const room = screen.columns - Math.max(4, ...names.map(widthOf)) - 22;
  const rows = shown.map(({ label, rivals, lost }, row) => {
    const { n } = question.classes[label]!;
    return [
      names[row]!,
      `${n - lost} of ${n}`,
      fit(rivals.map(([rival, cases]) => `${rival} ${cases}`).join(', '), room),
    ];
  });
  const whole = question.options.filter(({ label }) => question.classes[label]!.recall === 1).length;
  const rest = [
    losses.length > most && `${losses.length - most} more classes lose cases`,
    whole > 0 && `${whole} lose none`,
  ].filter(Boolean);
  return [
    ...(rows.length > 0
      ? table([['true', 'caught', 'decided instead'].map(screen.colors.dim), ...rows], 'lrl', '    ')
      : []),
    ...(rest.length > 0
      ? [screen.colors.dim(`    Of ${question.options.length} classes, ${rest.join(' and ')}.`)]
      : []),
  ];
}

/** The confusion matrix in the first form that fits the screen. */
export function matrixLines(question: QuestionReport, screen: Screen, isWhole: boolean): string[] {
  for (const isNumbered of question.options.length <= MOST_COLUMNS ? [false, true] : []) {
    const lines = grid(question, screen, isNumbered);
    if (widthOf(lines[0]!) <= screen.columns) return lines;
  }
  return list(question, screen, isWhole ? question.options.length : 6);
}
