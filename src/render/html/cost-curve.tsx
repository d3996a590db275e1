import type { JSX } from 'preact';
import { TYPES } from '../../model/types/index.ts';
import { fixed, percent, round } from '../../text/numbers.ts';
import type { ListedQuestion } from '../phrases.ts';
import { BottomAxis, Chart, LeftAxis, Line, scale, WIDTH } from './chart.tsx';
import { FoldedTable, Panel, type TableRow } from './parts.tsx';
import { Around, phrase, Say, say } from './phrase.tsx';

const x = scale([0, 1], [40, WIDTH - 10]);

export function CostCurve({ question }: { question: ListedQuestion }): JSX.Element | null {
  const { id, costCurve: curve, rules, type } = question;
  const setting = TYPES[type].cutOff;
  if (!curve || !setting) return null;
  const escalates = setting === 'minConfidence';
  const current = rules[setting] ?? 0;
  const y = scale([0, Math.max(0.01, ...curve.map(({ cost }) => cost))], [190, 24]).nice(4);
  const head = [setting, say('html.costPerCase'), ...(escalates ? [say('html.escalatedShare')] : [])];
  const rows = curve
    .filter((_, step) => step % 5 === 0)
    .map(
      ({ value, cost, escalated }): TableRow => [
        fixed(value, 2),
        fixed(cost),
        ...(escalates ? [percent(escalated)] : []),
      ],
    );
  const note = (
    <Around sentence={(slot) => phrase('html.costCurveKey', { setting, slot })}>
      <code>jevreg tune</code>
    </Around>
  );
  const today = phrase('html.currentValue', { value: current });
  return (
    <Panel title={say('html.costCurve')} note={note}>
      <Chart name={phrase('html.costCurveChart', { id, setting })} height={230}>
        <LeftAxis x={x} y={y} ticks={y.ticks(4)} format={(tick) => String(round(tick, 3))} />
        <BottomAxis x={x} y={y} ticks={x.ticks(5)} format={(tick) => fixed(tick, 1)} title={setting} />
        <line class="ideal" x1={x(current)} x2={x(current)} y1={18} y2={190} />
        <Say
          as="text"
          class="strong"
          x={x(current)}
          y={12}
          text-anchor={current > 0.85 ? 'end' : 'middle'}
          text={today}
        />
        <Line side="today" points={curve.map(({ value, cost }) => [x(value), y(cost)])} />
      </Chart>
      <FoldedTable name={phrase('html.costCurveTable', { id })} head={head} rows={rows} />
    </Panel>
  );
}
