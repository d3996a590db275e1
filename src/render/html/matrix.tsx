import type { JSX } from 'preact';
import type { Confusion } from '../../metrics/confusion.ts';
import type { Reading } from '../../metrics/reading.ts';
import type { Message } from '../../model/message.ts';
import { TYPES } from '../../model/types/index.ts';
import { own } from '../../text/json-text.ts';
import { signed } from '../../text/numbers.ts';
import { widthOf } from '../layout.ts';
import type { ListedQuestion } from '../phrases.ts';
import type { Filter } from './filter.ts';
import { pageJson } from './page-json.ts';
import { Panel, Scroller } from './parts.tsx';
import { phrase, Say, say, useWords } from './phrase.tsx';
import { labelsOf, sharedCount } from './sides.ts';

/** With more labels than this, a matrix takes the page's width and small cells. */
const MOST_ROOMY = 8;

/** Column names stand upright once they need more than this many characters across. */
const MOST_NAMES_WIDTH = 72;

export const isLarge = (question: ListedQuestion): boolean => labelsOf(question).length > MOST_ROOMY;

interface MatrixView {
  name: Message;
  side: Filter['side'];
  cells: Confusion;
  /** Where the size of each class comes from. */
  reading: Reading;
  key: Message;
}

/** A row or a column, with its place among the question's labels. */
interface MatrixLine {
  label: string;
  place: number;
}

/** From 1 to 4, by the share of the true class. Mistakes are shaded sooner, as a tenth of a class is a lot to lose. */
function shadeOf(cases: number, of: number, isMain: boolean): number {
  const bounds = isMain ? [0.4, 0.7, 0.9] : [0.04, 0.12, 0.3];
  return 1 + bounds.filter((bound) => Math.abs(cases) >= bound * of).length;
}

function cellsOfRow(
  view: MatrixView,
  row: MatrixLine,
  columns: MatrixLine[],
  { isDense, isFirst }: { isDense: boolean; isFirst: boolean },
): JSX.Element[] {
  const isChange = view.side === 'change';
  const size = own(view.reading.classes, row.label)?.n ?? 0;
  const counts = new Map(Object.entries(own(view.cells, row.label) ?? {}));
  const tabStop = isFirst && columns.find(({ label }) => counts.has(label));
  const cells: JSX.Element[] = [];
  let next = 0;
  // Nearly all of a large matrix is empty, so a run of empty cells is one.
  const skipTo = (at: number): void => {
    if (!isDense) cells.push(...Array.from({ length: at - next }, () => <td />));
    else if (at > next) cells.push(<td colSpan={at - next} />);
    next = at + 1;
  };
  columns.forEach((column, at) => {
    const [cases, isDiagonal] = [counts.get(column.label), column.place === row.place];
    if (!cases && !isDiagonal) return;
    skipTo(at);
    const isGood = cases && (isDiagonal ? cases > 0 : cases < 0);
    const tone = isGood ? (isChange ? 'better' : 'right') : 'worse';
    cells.push(
      <td class={isDiagonal ? 'diagonal' : undefined}>
        {cases && (
          <button
            type="button"
            class={`${tone} shade-${shadeOf(cases, size, isDiagonal && !isChange)}`}
            value={`${row.place},${column.place}`}
            tabIndex={column === tabStop ? 0 : -1}
          >
            {isChange ? signed(cases) : cases}
          </button>
        )}
      </td>,
    );
  });
  skipTo(columns.length);
  return cells;
}

/** A large difference keeps only the rows and columns that changed. */
function rowsAndColumns(question: ListedQuestion, { side, cells }: MatrixView): [MatrixLine[], MatrixLine[]] {
  const all = labelsOf(question).map((label, place) => ({ label, place }));
  const lines = side === undefined ? all.slice(0, question.options.length) : all;
  if (side !== 'change' || !isLarge(question)) return [lines, lines];
  const decisions = new Set(Object.values(cells).flatMap((row) => Object.keys(row)));
  return [lines.filter(({ label }) => own(cells, label)), lines.filter(({ label }) => decisions.has(label))];
}

function Grid({ question, view }: { question: ListedQuestion; view: MatrixView }): JSX.Element {
  const { id, type, options } = question;
  const [rows, columns] = rowsAndColumns(question, view);
  const first = rows.find(({ label }) => own(view.cells, label));
  if (first === undefined) return <p class="well empty">{say('html.noCellChanged')}</p>;
  const isDense = isLarge(question);
  const isUpright = isDense || columns.some(({ label }) => widthOf(label) * columns.length > MOST_NAMES_WIDTH);
  // A name may be cut short, so its tooltip repeats it. Other labels are short, and theirs says what they mean.
  const isNamed = TYPES[type].options === 'named';
  const meaningOf = (label: string): string => options.find((option) => option.label === label)?.description ?? label;
  const heading = (scope: 'row' | 'col', { label }: MatrixLine): JSX.Element => (
    <th scope={scope} title={isNamed ? label : meaningOf(label)}>
      <Say as="span" class="clipped" text={isNamed ? label : phrase('common.label', { type, label })} />
    </th>
  );
  return (
    <Scroller name={phrase('html.matrixTable', { id, view: view.name })}>
      <table
        class={`matrix${isDense ? ' dense' : ''}${isUpright ? ' upright' : ''}`}
        data-list={pageJson({ question: id, side: view.side } satisfies Filter)}
      >
        <thead>
          <tr>
            <Say as="td" class="corner" text={phrase('html.matrixCorner')} />
            {columns.map((column) => heading('col', column))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {heading('row', row)}
              {cellsOfRow(view, row, columns, { isDense, isFirst: row === first })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

function viewsOf(question: ListedQuestion): MatrixView[] {
  const { paired, confusion, confusionChange } = question;
  const today: MatrixView = {
    name: phrase('html.today'),
    side: undefined,
    cells: confusion,
    reading: question,
    key: phrase('html.matrixKey', {}),
  };
  if (!paired || !confusionChange) return [today];
  const { before, after } = paired;
  const shared = sharedCount(question);
  const baselineKey = phrase('html.matrixKey', { shared });
  const differenceKey = phrase('html.differenceKey', { shared, onlyChanged: isLarge(question) });
  return [
    today,
    { name: phrase('html.baseline'), side: 'before', cells: before.confusion, reading: before, key: baselineKey },
    { name: phrase('html.difference'), side: 'change', cells: confusionChange, reading: after, key: differenceKey },
  ];
}

/** The views are switched by radio buttons and CSS, which need no script. `group` is the name of those buttons. */
export function Matrix({ question, group }: { question: ListedQuestion; group: string }): JSX.Element {
  const views = viewsOf(question);
  const groupName = useWords(phrase('html.whichMatrix', { id: question.id }), 'aria-label');
  const note = isLarge(question) && say('html.matrixScrolls', { n: question.options.length });
  return (
    <Panel title={say('html.confusion')} note={note} isWide={isLarge(question)}>
      <div class="views">
        {views.length > 1 && (
          <div class="switch" role="radiogroup" {...groupName}>
            {views.map(({ name, side }) => (
              <label>
                <input type="radio" name={group} value={side ?? 'after'} checked={!side} />
                <Say text={name} />
              </label>
            ))}
          </div>
        )}
        {views.map((view) => (
          <div data-view={view.side ?? 'after'}>
            <Grid question={question} view={view} />
            <p class="note">
              <Say text={view.key} /> <span class="scripted">{say('html.cellListsCases')}</span>
            </p>
          </div>
        ))}
      </div>
    </Panel>
  );
}
