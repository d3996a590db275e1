import type { JSX } from 'preact';
import type { Confusion } from '../../metrics/confusion.ts';
import type { Reading } from '../../metrics/reading.ts';
import { labelName } from '../../model/question.ts';
import { own } from '../../text/json-text.ts';
import { signed } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import { widthOf } from '../layout.ts';
import type { Filter } from './filter.ts';
import { labelsOf, type Placed, positionsOf } from './labels.ts';
import { Panel, Scroller } from './parts.tsx';
import { sharedNote } from './sides.ts';

/** With more labels than this, a matrix takes the page's width and small cells. */
const MOST_ROOMY = 8;

/** Column names stand upright once they need more than this many characters across. */
const LEVEL_NAMES = 72;

export const isLarge = ({ question }: Placed): boolean => labelsOf(question).length > MOST_ROOMY;

interface View {
  name: string;
  side: Filter['side'];
  cells: Confusion;
  /** Where the size of each class comes from. */
  reading: Reading;
  key: string;
}

/** From 1 to 4, by the share of the true class. Mistakes are shaded sooner, as a tenth of a class is a lot to lose. */
function shadeOf(cases: number, of: number, isMain: boolean): number {
  const bounds = isMain ? [0.4, 0.7, 0.9] : [0.04, 0.12, 0.3];
  return 1 + bounds.filter((bound) => Math.abs(cases) >= bound * of).length;
}

interface Axes {
  /** Every label's position in the question, and the places of those that have a column. */
  positions: Map<string, number>;
  columns: Map<string, number>;
  isDense: boolean;
}

function cellsOfRow(view: View, { positions, columns, isDense }: Axes, label: string, isFirst: boolean): JSX.Element[] {
  const isChange = view.side === 'change';
  const size = own(view.reading.classes, label)?.n ?? 0;
  const row = new Map([[label, 0], ...Object.entries(own(view.cells, label) ?? {})]);
  const stops = [...row].filter(([name]) => columns.has(name)).sort(([a], [b]) => columns.get(a)! - columns.get(b)!);
  const tabStop = isFirst ? stops.find(([, cases]) => cases !== 0)![0] : undefined;
  const cells: JSX.Element[] = [];
  let next = 0;
  // Nearly all of a large matrix is empty, so a run of empty cells is one.
  const skipTo = (column: number): void => {
    if (!isDense) cells.push(...Array.from({ length: column - next }, () => <td />));
    else if (column > next) cells.push(<td colSpan={column - next} />);
    next = column + 1;
  };
  for (const [decision, cases] of stops) {
    skipTo(columns.get(decision)!);
    const isRight = decision === label;
    const isGood = isRight ? cases > 0 : cases < 0;
    const tone = isGood ? (isChange ? 'better' : 'right') : 'worse';
    cells.push(
      <td class={isRight ? 'diagonal' : undefined}>
        {cases !== 0 && (
          <button
            type="button"
            class={`${tone} shade-${shadeOf(cases, size, isRight && !isChange)}`}
            value={`${positions.get(label)},${positions.get(decision)}`}
            tabIndex={decision === tabStop ? 0 : -1}
          >
            {isChange ? signed(cases) : cases}
          </button>
        )}
      </td>,
    );
  }
  skipTo(columns.size);
  return cells;
}

/** A large difference keeps only the rows and columns that changed. */
function rowsAndColumns(placed: Placed, { side, cells }: View): [string[], string[]] {
  const all = labelsOf(placed.question);
  const labels = side === undefined ? all.slice(0, placed.question.options.length) : all;
  if (side !== 'change' || !isLarge(placed)) return [labels, labels];
  const decisions = new Set(Object.values(cells).flatMap((row) => Object.keys(row)));
  return [labels.filter((label) => own(cells, label)), labels.filter((label) => decisions.has(label))];
}

function Grid({ placed, view }: { placed: Placed; view: View }): JSX.Element {
  const { id, position, question } = placed;
  const [rows, columns] = rowsAndColumns(placed, view);
  const first = rows.find((label) => own(view.cells, label));
  if (first === undefined) return <p class="empty">No cell changed.</p>;
  const isDense = isLarge(placed);
  const axes: Axes = { positions: positionsOf(labelsOf(question)), columns: positionsOf(columns), isDense };
  const isUpright = isDense || columns.some((label) => widthOf(label) * columns.length > LEVEL_NAMES);
  const heading = (scope: 'row' | 'col', label: string): JSX.Element => {
    const description = question.type === 'choice' ? null : question.options[Number(label)]?.description;
    return (
      <th scope={scope} title={description ?? label}>
        <span>{labelName(question.type, label)}</span>
      </th>
    );
  };
  return (
    <Scroller name={`${id}: confusion matrix, ${view.name}`}>
      <table
        class={`matrix${isDense ? ' dense' : ''}${isUpright ? ' upright' : ''}`}
        data-list={JSON.stringify({ question: position, side: view.side } satisfies Filter)}
      >
        <thead>
          <tr>
            <td class="corner">{'decision →\nlabel ↓'}</td>
            {columns.map((label) => heading('col', label))}
          </tr>
        </thead>
        <tbody>
          {rows.map((label) => (
            <tr>
              {heading('row', label)}
              {cellsOfRow(view, axes, label, label === first)}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function viewsOf(placed: Placed): View[] {
  const { question } = placed;
  const { paired, confusionChange } = question;
  const key = 'Framed cells are right; shades go by share of the row.';
  const today: View = { name: 'Today', side: undefined, cells: question.confusion, reading: question, key };
  if (!paired || !confusionChange) return [today];
  const shared = sharedNote(question);
  return [
    today,
    { name: 'Baseline', side: 'before', cells: paired.before.confusion, reading: paired.before, key: key + shared },
    {
      name: 'Difference',
      side: 'change',
      cells: confusionChange,
      reading: paired.after,
      key: `Today less the baseline: + is better in a framed cell, and worse elsewhere.${isLarge(placed) ? ' Only rows and columns that changed are shown.' : ''}${shared}`,
    },
  ];
}

/** The views are switched by radio buttons and CSS, which need no script. */
export function Matrix({ placed }: { placed: Placed }): JSX.Element {
  const views = viewsOf(placed);
  return (
    <Panel
      title="Confusion"
      note={isLarge(placed) && `${count(placed.question.options.length, 'option')}; the matrix scrolls.`}
      isWide={isLarge(placed)}
    >
      <div class="views">
        {views.length > 1 && (
          <div class="switch" role="radiogroup" aria-label={`${placed.id}: which matrix`}>
            {views.map(({ name, side }) => (
              <label>
                <input type="radio" name={`view-${placed.position}`} value={side ?? 'after'} checked={!side} />
                {name}
              </label>
            ))}
          </div>
        )}
        {views.map((view) => (
          <div data-view={view.side ?? 'after'}>
            <Grid placed={placed} view={view} />
            <p class="note">
              {view.key} <span class="scripted">A cell lists its cases.</span>
            </p>
          </div>
        ))}
      </div>
    </Panel>
  );
}
