import type { JSX } from 'preact';
import { signed } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import { BottomAxis, Chart, Legend, Mark, scale, WIDTH } from './chart.tsx';
import type { Placed } from './labels.ts';
import { Panel } from './parts.tsx';
import { sharedNote, sidesOf } from './sides.ts';

const ROW = 40;
const FEW_IN_LEVEL = 5;

export function Bias({ placed: { id, question } }: { placed: Placed }): JSX.Element | null {
  if (!question.levels) return null;
  const sides = sidesOf(question);
  const all = sides.flatMap(([, { levels = [] }]) => levels);
  // The interval of a few cases may be wider than the whole scale, so it is cut at the edge.
  const ends = all.flatMap(({ n, bias, interval }) => (n < FEW_IN_LEVEL ? [(bias ?? 0) * 1.25] : interval!));
  const reach = Math.max(0.5, ...ends.map(Math.abs));
  const x = scale([-reach, reach], [64, WIDTH - 88]).clamp(true);
  const bottom = question.levels.length * ROW + 4;
  const rows = question.levels.map(({ label }) => {
    const readings = sides.flatMap(([side, { levels = [] }]) => {
      const level = levels.find((other) => other.label === label && other.bias !== null);
      return level ? [{ side, ...level }] : [];
    });
    return { label, readings, text: readings.map(({ bias }) => signed(bias!)).join(' → ') || '–' };
  });
  const name = `Bias of ${id}: ${rows.map(({ label, text }) => `level ${label} ${text}`).join('; ')}.`;
  return (
    <Panel
      title="Bias per level"
      note={`The mean score less the true level, with 95% intervals.${sharedNote(question)}`}
    >
      <Legend sides={sides.map(([side]) => side).toReversed()} />
      <Chart name={name} height={bottom + 40}>
        <BottomAxis x={x} y={scale([0, 1], [0, bottom])} ticks={x.ticks(5)} format={signed} />
        <g text-anchor="middle" transform={`translate(0 ${bottom + 34})`}>
          <text x={x(-reach / 2)}>← too low</text>
          <text x={x(reach / 2)}>too high →</text>
        </g>
        <line class="ideal" x1={x(0)} x2={x(0)} y2={bottom} />
        {rows.map(({ label, readings, text }, row) => (
          <g transform={`translate(0 ${row * ROW + 4})`}>
            <line class="grid" x2={WIDTH} y1={ROW} y2={ROW} />
            <text class="strong" y={17}>
              level {label}
            </text>
            <text y={31}>{count(readings.find(({ side }) => side === 'today')?.n ?? 0, 'case')}</text>
            <text class="strong" x={WIDTH} y={24} text-anchor="end">
              {text}
            </text>
            {readings.map(({ side, bias, interval }) => {
              const y = sides.length === 1 ? 20 : side === 'today' ? 26 : 14;
              const within = interval ? ` (${signed(interval[0])} to ${signed(interval[1])})` : '';
              return (
                <>
                  {interval && <path class={`whisker ${side}`} d={`M${x(interval[0])} ${y}H${x(interval[1])}`} />}
                  <Mark side={side} x={x(bias!)} y={y} title={`${side}: ${signed(bias!)}${within}`} />
                </>
              );
            })}
          </g>
        ))}
      </Chart>
    </Panel>
  );
}
