import type { JSX } from 'preact';
import type { BucketOutcome } from '../../messages/html-questions.ts';
import type { Bucket } from '../../metrics/calibration.ts';
import { fixed, percent, thousands } from '../../text/numbers.ts';
import { BUCKET_OUTCOMES, intervalText, type ListedQuestion, spanOf } from '../phrases.ts';
import { BottomAxis, Chart, LeftAxis, Legend, Line, Mark, scale, sideName, WIDTH } from './chart.tsx';
import { GROUP_KEYS } from './groups.ts';
import { FoldedTable, ListButton, Panel, type TableRow } from './parts.tsx';
import { phrase, Say, say } from './phrase.tsx';
import { type ChartSide, sharedCount, sidesOf } from './sides.ts';

const x = scale([0, 1], [50, WIDTH - 10]);
const y = scale([0, 1], [190, 10]);
const TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1];
const COUNTS_TOP = 246;
/** A bucket with fewer cases is drawn faint and left off the line, which it would make jagged. */
const FEW_IN_BUCKET = 5;

type FilledBucket = { [Key in keyof Bucket]: NonNullable<Bucket[Key]> };

const isFilled = (bucket: Bucket): bucket is FilledBucket => bucket.n > 0;

function Series(props: { side: ChartSide; buckets: FilledBucket[]; outcome: BucketOutcome }): JSX.Element {
  const { side, buckets, outcome } = props;
  const joined = buckets.filter(({ n }) => n >= FEW_IN_BUCKET);
  return (
    <g>
      <Line side={side} points={joined.map(({ meanProbability, observed }) => [x(meanProbability), y(observed)])} />
      {buckets.map((bucket) => {
        const { n, meanProbability, observed, interval } = bucket;
        const title = phrase('html.bucketTip', { side: sideName(side), span: spanOf(bucket), observed, n, outcome });
        return (
          <g class={n < FEW_IN_BUCKET ? 'faint' : undefined}>
            <path class={`whisker ${side}`} d={`M${x(meanProbability)} ${y(interval[0])}V${y(interval[1])}`} />
            <Mark side={side} x={x(meanProbability)} y={y(observed)} title={title} />
          </g>
        );
      })}
    </g>
  );
}

export function Reliability({ question }: { question: ListedQuestion }): JSX.Element | null {
  const { id, type, buckets, badBuckets = [] } = question;
  const outcome = BUCKET_OUTCOMES[type];
  if (!outcome) return null;
  const bad = buckets.filter(isFilled).filter((bucket) => badBuckets.some(({ from }) => from === bucket.from));
  const isYes = outcome === 'yes';
  const sides = sidesOf(question);
  const todayFirst = sides.toReversed();
  const rows = todayFirst.flatMap(({ side, reading }) =>
    reading.buckets
      .filter(isFilled)
      .map(
        (bucket): TableRow => [
          [<Say text={sideName(side)} />, ` ${spanOf(bucket)}`],
          thousands(bucket.n),
          fixed(bucket.meanProbability, 2),
          percent(bucket.observed, 0),
          intervalText(bucket.interval),
          ...(isYes ? [percent(bucket.accuracy, 0)] : []),
        ],
      ),
  );
  const observed = isYes ? [say('html.reallyYes'), '95%', say('html.accuracy')] : [say('html.rightShare'), '95%'];
  const head = [say('html.bucket'), say('html.caseTotal'), say('html.mean'), ...observed];
  const axisTitle = phrase(isYes ? 'html.yesAxis' : 'html.decisionAxis');
  const note = say('html.reliabilityKey', { outcome, few: FEW_IN_BUCKET, shared: sharedCount(question) });
  return (
    <Panel title={say('html.reliability')} note={note}>
      <Legend sides={todayFirst.map(({ side }) => side)} />
      <Chart name={phrase('html.reliabilityChart', { id })} height={COUNTS_TOP + sides.length * 16 - 10}>
        <LeftAxis x={x} y={y} ticks={TICKS} format={(tick) => percent(tick, 0)} />
        <BottomAxis x={x} y={y} ticks={TICKS} format={(tick) => fixed(tick, 1)} title={axisTitle} />
        <line class="ideal" x1={x(0)} y1={y(0)} x2={x(1)} y2={y(1)} />
        {sides.map(({ side, reading }) => (
          <Series side={side} buckets={reading.buckets.filter(isFilled)} outcome={outcome} />
        ))}
        {bad.map(({ meanProbability, observed }) => (
          <circle class="flagged" cx={x(meanProbability)} cy={y(observed)} r={8} />
        ))}
        {todayFirst.map(({ side, reading }, row) => (
          <g class={`counts ${side}`} text-anchor="middle" transform={`translate(0 ${COUNTS_TOP + row * 16})`}>
            <Say as="text" x={x(0) - 8} text-anchor="end" text={sideName(side)} />
            {reading.buckets.map(({ from, n }) => (
              <text x={x(from + 0.05)}>{n || '·'}</text>
            ))}
          </g>
        ))}
      </Chart>
      {bad.length > 0 && (
        <ul class="marked notices bad-buckets">
          {bad.map(({ from, n, meanProbability: stated, observed }) => (
            <li>
              {say('html.badBucket', { span: spanOf({ from }), stated, observed, outcome })}{' '}
              <ListButton filter={{ group: GROUP_KEYS.bucket(id, from) }}>{say('html.caseCount', { n })}</ListButton>
            </li>
          ))}
        </ul>
      )}
      <FoldedTable name={phrase('html.bucketsTable', { id })} head={head} rows={rows} />
    </Panel>
  );
}
