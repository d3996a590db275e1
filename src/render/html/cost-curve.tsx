import type { JSX } from 'preact';
import { fixed, percent, round } from '../../text/numbers.ts';
import { BottomAxis, Chart, LeftAxis, Line, scale, WIDTH } from './chart.tsx';
import type { Placed } from './labels.ts';
import { Fold, Panel, type Row, Table } from './parts.tsx';

const x = scale([0, 1], [40, WIDTH - 10]);

export function CostCurve({ placed: { id, question } }: { placed: Placed }): JSX.Element | null {
  const { costCurve: curve, rules, type } = question;
  if (!curve) return null;
  const isNoul = type === 'noul';
  const setting = isNoul ? 'threshold' : 'minConfidence';
  const current = rules[setting] ?? 0;
  const y = scale([0, Math.max(0.01, ...curve.map(({ cost }) => cost))], [190, 24]).nice(4);
  const rows = curve
    .filter((_, step) => step % 5 === 0)
    .map(({ value, cost, escalated }): Row => [fixed(value, 2), fixed(cost), ...(isNoul ? [] : [percent(escalated)])]);
  return (
    <Panel
      title="Cost curve"
      note={
        <>
          The cost per case at each {setting}. <code>jevreg tune</code> tests whether another would pay.
        </>
      }
    >
      <Chart name={`Cost per case of ${id} at each ${setting}. Its figures follow.`} height={230}>
        <LeftAxis x={x} y={y} ticks={y.ticks(4)} format={(tick) => String(round(tick, 3))} />
        <BottomAxis x={x} y={y} ticks={x.ticks(5)} format={(tick) => fixed(tick, 1)} />
        <text x={x(0.5)} y={224} text-anchor="middle">
          {setting}
        </text>
        <line class="ideal" x1={x(current)} x2={x(current)} y1={18} y2={190} />
        <text class="strong" x={x(current)} y={12} text-anchor={current > 0.85 ? 'end' : 'middle'}>
          today: {current}
        </text>
        <Line side="today" points={curve.map(({ value, cost }) => [x(value), y(cost)])} />
      </Chart>
      <Fold title="As a table">
        <Table
          name={`${id}: cost curve`}
          head={[setting, 'Cost per case', ...(isNoul ? [] : ['Escalated'])]}
          rows={rows}
        />
      </Fold>
    </Panel>
  );
}
