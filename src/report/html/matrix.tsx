import type { JSX } from 'preact';
import type { Confusion } from '../../metrics/confusion.ts';
import type { Reading } from '../../metrics/reading.ts';
import { labelName } from '../../suite/question.ts';
import { own } from '../../text/json-text.ts';
import { signed } from '../../text/words.ts';
import type { Filter } from './filter.ts';
import { labelsOf, type Placed } from './labels.ts';
import { Panel, Scroller } from './parts.tsx';
import { sharedNote } from './sides.ts';

/** With more labels than this, a matrix takes the page's width and small cells. */
const MOST_ROOMY = 8;
/** Names up to this long stand level above their columns. */
const SHORT_NAME = 9;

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

interface RowProps {
  view: View;
  label: string;
  positions: Map<string, number>;
  isDense: boolean;
  isFirst: boolean;
}

function cellsOfRow({ view, label, positions, isDense, isFirst }: RowProps): JSX.Element[] {
  const row = positions.get(label)!;
  const isChange = view.side === 'change';
  const size = own(view.reading.classes, label)?.n ?? 0;
  const filled = Object.entries(own(view.cells, label) ?? {})
    .map(([decision, cases]) => [positions.get(decision)!, cases] as const)
    .sort(([a], [b]) => a - b);
  const tabStop = isFirst ? filled[0]?.[0] : undefined;
  const stops = new Map([[row, 0], ...filled]);
  const cells: JSX.Element[] = [];
  let next = 0;
  // Nearly all of a large matrix is empty, so a run of empty cells is one.
  const skipTo = (column: number): void => {
    if (!isDense) cells.push(...Array.from({ length: column - next }, () => <td />));
    else if (column > next) cells.push(<td colSpan={column - next} />);
    next = column + 1;
  };
  for (const [column, cases] of [...stops].sort(([a], [b]) => a - b)) {
    skipTo(column);
    const isRight = column === row;
    const tone = isRight === cases > 0 ? (isChange ? 'better' : 'right') : 'worse';
    cells.push(
      <td class={isRight ? 'diagonal' : undefined}>
        {cases !== 0 && (
          <button
            type="button"
            class={`${tone} shade-${shadeOf(cases, size, isRight && !isChange)}`}
            value={`${row},${column}`}
            tabIndex={column === tabStop ? 0 : -1}
          >
            {isChange ? signed(cases) : cases}
          </button>
        )}
      </td>,
    );
  }
  skipTo(positions.size);
  return cells;
}

function Grid({ placed, view }: { placed: Placed; view: View }): JSX.Element {
  const { id, position, question } = placed;
  const all = labelsOf(question);
  const labels = view.side === undefined ? all.slice(0, question.options.length) : all;
  const positions = new Map(labels.map((label, at) => [label, at]));
  const names = labels.map((label) => labelName(question.type, label));
  const descriptions = question.options.map(({ description }) => description ?? undefined);
  const isDense = isLarge(placed);
  const isUpright = isDense || names.some((name) => name.length > SHORT_NAME);
  const first = labels.find((label) => own(view.cells, label));
  if (first === undefined) return <p class="empty">No cell changed.</p>;
  return (
    <Scroller name={`${id}: confusion matrix, ${view.name}`}>
      <table
        class={`matrix${isDense ? ' dense' : ''}${isUpright ? ' upright' : ''}`}
        data-list={JSON.stringify({ question: position, side: view.side } satisfies Filter)}
      >
        <thead>
          <tr>
            <td class="corner">{'decision →\nlabel ↓'}</td>
            {names.map((name) => (
              <th scope="col">
                <span>{name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {labels.map((label, row) => (
            <tr>
              <th scope="row" title={isDense ? names[row] : descriptions[row]}>
                <span>{names[row]}</span>
              </th>
              {cellsOfRow({ view, label, positions, isDense, isFirst: label === first })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function viewsOf({ question }: Placed): View[] {
  const { paired, confusionChange } = question;
  const key = 'The framed diagonal is right. Stronger shades hold more of their row.';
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
      key: `Today less the baseline: + is better on the framed diagonal, and worse off it.${shared}`,
    },
  ];
}

/** The views are switched by radio buttons and CSS, which need no script. */
export function Matrix({ placed }: { placed: Placed }): JSX.Element {
  const views = viewsOf(placed);
  return (
    <Panel title="Confusion" isWide={isLarge(placed)}>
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
              {view.key} <span class="scripted">Choose a cell to list its cases.</span>
            </p>
          </div>
        ))}
      </div>
    </Panel>
  );
}
