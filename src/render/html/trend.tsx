import type { JSX } from 'preact';
import type { TrendPoint } from '../../analysis/history.ts';
import { fixed, percent, thousands } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import { Chart, Line, Mark, scale, WIDTH } from './chart.tsx';
import { costText } from './figures.tsx';
import type { Placed } from './labels.ts';
import { Fold, Panel, type Row, Table } from './parts.tsx';

const ROW = 54;
const MOST_MARKS = 30;
const MOST_NAMES = 5;

interface Measure {
  name: string;
  key: 'accuracy' | 'ece' | 'otherRate' | 'cost';
  format: (value: number | null) => string;
  /** The least that a row's height stands for, so that a trifle does not look like a cliff. */
  leastSpan: number;
}

const MEASURES: Measure[] = [
  { name: 'Accuracy', key: 'accuracy', format: percent, leastSpan: 0.05 },
  { name: 'ECE', key: 'ece', format: fixed, leastSpan: 0.05 },
  { name: 'Other rate', key: 'otherRate', format: percent, leastSpan: 0.05 },
  { name: 'Cost', key: 'cost', format: costText, leastSpan: 10 },
];

const acrossOf = (points: TrendPoint[]): ((at: number) => number) => scale([0, points.length - 1], [116, WIDTH - 48]);

function Track({ measure, points }: { measure: Measure; points: TrendPoint[] }): JSX.Element {
  const { name, key, format, leastSpan } = measure;
  const values = points.map((point) => point[key]!);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const slack = Math.max(0, leastSpan - (high - low)) / 2;
  const [x, y] = [acrossOf(points), scale([low - slack, high + slack], [ROW - 12, 12])];
  const last = values.length - 1;
  return (
    <>
      <line class="grid" x2={WIDTH} y1={ROW} y2={ROW} />
      <text class="strong" y={ROW / 2 + 4}>
        {name}
      </text>
      <text x={x(0) - 9} y={y(values[0]!) + 4} text-anchor="end">
        {format(values[0]!)}
      </text>
      <text class="strong" x={x(last) + 9} y={y(values[last]!) + 4}>
        {format(values[last]!)}
      </text>
      <Line side="today" points={values.map((value, at) => [x(at), y(value)])} />
      {values.length <= MOST_MARKS &&
        values.map((value, at) => (
          <Mark side="today" x={x(at)} y={y(value)} title={`${points[at]!.release}: ${format(value)}`} />
        ))}
    </>
  );
}

export function Trend({ placed: { id, question } }: { placed: Placed }): JSX.Element | null {
  const { trend = [], rules } = question;
  const points = trend.filter(({ n }) => n > 0);
  if (points.length < 2) return null;
  const measures = MEASURES.filter(
    ({ key }) => points[0]![key] !== null && (key !== 'otherRate' || rules.other.length > 0),
  );
  const x = acrossOf(points);
  const stride = Math.ceil(points.length / MOST_NAMES);
  const bottom = measures.length * ROW;
  const rows = trend
    .toReversed()
    .map(
      (point): Row => [
        point.release,
        point.date.slice(0, 10),
        point.model ?? '–',
        thousands(point.n),
        ...measures.map(({ key, format }) => format(point[key])),
      ],
    );
  return (
    <Panel
      title="Across releases"
      note={`By today's labels and costs, on the ${count(points[0]!.n, 'case')} that the releases share.`}
    >
      <Chart name={`Figures of ${id} across releases. They follow as a table.`} height={bottom + 22}>
        {measures.map((measure, row) => (
          <g transform={`translate(0 ${row * ROW})`}>
            <Track measure={measure} points={points} />
          </g>
        ))}
        {points.map(
          ({ release }, at) =>
            (points.length - 1 - at) % stride === 0 && (
              <text x={x(at)} y={bottom + 17} text-anchor="middle">
                {release.split('-')[0]}
              </text>
            ),
        )}
      </Chart>
      <Fold title="As a table">
        <Table
          name={`${id}: releases`}
          head={['Release', 'Date', 'Model', 'Cases', ...measures.map(({ name }) => name)]}
          rows={rows}
        />
      </Fold>
    </Panel>
  );
}
