import type { Reading } from '../../metrics/reading.ts';
import type { Message } from '../../model/message.ts';
import { getOrCreate } from '../../text/lists.ts';
import { type ListedQuestion, matrixNames } from '../phrases.ts';
import type { CaseData } from './case-data.ts';
import { movesOf } from './cells.ts';
import type { Filter } from './filter.ts';
import { phrase } from './phrase.tsx';
import { labelsOf, sharedCount } from './sides.ts';

/** With more labels than this, a matrix takes the page's width and small cells. */
const MOST_LABELS_OF_SMALL = 8;

export const isLarge = (question: ListedQuestion): boolean => labelsOf(question).length > MOST_LABELS_OF_SMALL;

/** How many cases a cell holds, or gained on net. */
export interface CellCount {
  cases: number;
  /** Only in the difference. The net count can be 0 although cases moved. */
  moves?: { came: number; left: number };
}

type Counts = Map<string, Map<string, CellCount>>;

export interface MatrixView {
  name: Message;
  side: Filter['side'];
  rows: string[];
  columns: string[];
  /** By label, then decision. */
  counts: Counts;
  /** Where the size of each class comes from. */
  reading: Reading;
  key: Message;
}

function countsIn({ confusion }: Reading): Counts {
  return new Map(
    Object.entries(confusion).map(([label, row]) => [
      label,
      new Map(Object.entries(row).map(([decision, cases]) => [decision, { cases }])),
    ]),
  );
}

function differenceIn({ cases }: CaseData, id: string): Counts {
  const counts = new Map<string, Map<string, Required<CellCount>>>();
  for (const { answers } of cases) {
    const answer = answers.find(({ question }) => question.id === id);
    // Most cases have the same decision and labels on both sides, and so cannot have moved.
    if (!answer || (answer.before?.decision === answer.after?.decision && !answer.beforeRightLabels)) continue;
    const moves = movesOf(answer);
    for (const way of ['came', 'left'] as const)
      for (const { label, decision } of moves[way]) {
        const row = getOrCreate(counts, label, () => new Map());
        const count = getOrCreate(row, decision, () => ({ cases: 0, moves: { came: 0, left: 0 } }));
        count.moves[way]++;
        count.cases = count.moves.came - count.moves.left;
      }
  }
  return counts;
}

export function viewsOf(question: ListedQuestion, data: CaseData): MatrixView[] {
  const today: MatrixView = {
    name: phrase('html.today'),
    side: undefined,
    ...matrixNames(question),
    counts: countsIn(question),
    reading: question,
    key: phrase('html.matrixKey', {}),
  };
  if (!question.paired) return [today];
  const { before, after } = question.paired;
  const [all, shared, onlyChanged] = [labelsOf(question), sharedCount(question), isLarge(question)];
  const [was, changes] = [countsIn(before), differenceIn(data, question.id)];
  const rows = all.filter((label) => today.rows.includes(label) || was.has(label));
  const changedColumns = new Set([...changes.values()].flatMap((row) => [...row.keys()]));
  return [
    today,
    {
      name: phrase('html.baseline'),
      side: 'before',
      rows,
      columns: all,
      counts: was,
      reading: before,
      key: phrase('html.matrixKey', { shared }),
    },
    {
      name: phrase('html.difference'),
      side: 'change',
      rows: rows.filter((label) => !onlyChanged || changes.has(label)),
      columns: all.filter((label) => !onlyChanged || changedColumns.has(label)),
      counts: changes,
      reading: after,
      key: phrase('html.differenceKey', { shared, onlyChanged }),
    },
  ];
}
