import type { JSX } from 'preact';
import type { Bucket } from '../../metrics/calibration.ts';
import { fixed, percent, thousands } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import { BottomAxis, Chart, LeftAxis, Legend, Line, Mark, type Side, scale, WIDTH } from './chart.tsx';
import { range } from './figures.tsx';
import type { Placed } from './labels.ts';
import { Fold, Panel, type Row, Table } from './parts.tsx';
import { sharedNote, sidesOf } from './sides.ts';

const x = scale([0, 1], [50, WIDTH - 10]);
const y = scale([0, 1], [190, 10]);
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];
const COUNTS_TOP = 246;
/** A bucket with fewer cases is drawn faint and left off the line, which it would throw about. */
const FEW_IN_BUCKET = 5;

const span = ({ from }: Bucket): string => `${fixed(from, 1)}–${fixed(from + 0.1, 1)}`;

function Series({ side, buckets, outcome }: { side: Side; buckets: Bucket[]; outcome: string }): JSX.Element {
  const filled = buckets.filter(({ n }) => n > 0);
  const joined = filled.filter(({ n }) => n >= FEW_IN_BUCKET);
  return (
    <g>
      <Line side={side} points={joined.map(({ meanProbability, observed }) => [x(meanProbability!), y(observed!)])} />
      {filled.map((bucket) => {
        const { n, meanProbability, observed, interval } = bucket;
        const title = `${side}, ${span(bucket)}: ${percent(observed, 0)} of ${count(n, 'case')} ${outcome}`;
        return (
          <g class={n < FEW_IN_BUCKET ? 'faint' : undefined}>
            <path class={`whisker ${side}`} d={`M${x(meanProbability!)} ${y(interval![0])}V${y(interval![1])}`} />
            <Mark side={side} x={x(meanProbability!)} y={y(observed!)} title={title} />
          </g>
        );
      })}
    </g>
  );
}

export function Reliability({ placed: { id, question } }: { placed: Placed }): JSX.Element {
  const isNoul = question.type === 'noul';
  const outcome = isNoul ? 'really yes' : 'right';
  const sides = sidesOf(question);
  const todayFirst = sides.toReversed();
  const rows = todayFirst.flatMap(([side, { buckets }]) =>
    buckets
      .filter(({ n }) => n > 0)
      .map(
        (bucket): Row => [
          `${side} ${span(bucket)}`,
          thousands(bucket.n),
          fixed(bucket.meanProbability, 2),
          percent(bucket.observed, 0),
          range(bucket.interval),
          ...(isNoul ? [percent(bucket.accuracy, 0)] : []),
        ],
      ),
  );
  const head = ['Bucket', 'Cases', 'Mean', isNoul ? 'Really yes' : 'Right', '95%', ...(isNoul ? ['Accuracy'] : [])];
  return (
    <Panel
      title="Reliability"
      note={`The share ${outcome} at each probability, with 95% intervals. The diagonal is perfect; faint marks have under ${FEW_IN_BUCKET} cases.${sharedNote(question)}`}
    >
      <Legend sides={todayFirst.map(([side]) => side)} />
      <Chart name={`Reliability diagram of ${id}. Its figures follow.`} height={COUNTS_TOP + sides.length * 16 - 10}>
        <LeftAxis x={x} y={y} ticks={TICKS} format={(tick) => percent(tick, 0)} />
        <BottomAxis x={x} y={y} ticks={TICKS} format={(tick) => fixed(tick, 1)} />
        <text x={x(0.5)} y={224} text-anchor="middle">
          {isNoul ? 'probability of yes' : 'probability of the decision'}, and cases per bucket
        </text>
        <line class="ideal" x1={x(0)} y1={y(0)} x2={x(1)} y2={y(1)} />
        {sides.map(([side, { buckets }]) => (
          <Series side={side} buckets={buckets} outcome={outcome} />
        ))}
        {todayFirst.map(([side, { buckets }], row) => (
          <g class={`counts ${side}`} text-anchor="middle" transform={`translate(0 ${COUNTS_TOP + row * 16})`}>
            <text x={x(0) - 8} text-anchor="end">
              {side}
            </text>
            {buckets.map(({ from, n }) => (
              <text x={x(from + 0.05)}>{n || '·'}</text>
            ))}
          </g>
        ))}
      </Chart>
      <Fold title="As a table">
        <Table name={`${id}: buckets`} head={head} rows={rows} />
      </Fold>
    </Panel>
  );
}
