import type { JSX } from 'preact';
import { signed } from '../../text/numbers.ts';
import { fit } from '../layout.ts';
import type { ListedQuestion } from '../phrases.ts';
import { BottomAxis, Chart, Legend, Mark, scale, sideName, WIDTH } from './chart.tsx';
import { Panel } from './parts.tsx';
import { phrase, Say, say } from './phrase.tsx';
import { sharedCount, sidesOf } from './sides.ts';

const ROW = 54;
/** How many columns of a level's description fit across the chart. */
const MEANING_WIDTH = 54;
const FEW_IN_LEVEL = 5;

export function Bias({ question }: { question: ListedQuestion }): JSX.Element | null {
  const { id, type, options, levels } = question;
  if (!levels) return null;
  const sides = sidesOf(question);
  const all = sides.flatMap(({ side, reading: { levels = [] } }) =>
    levels.flatMap(({ bias, ...level }) => (bias === null ? [] : [{ ...level, side, bias }])),
  );
  // The interval of a few cases may be wider than the whole scale, so it is cut at the edge.
  const ends = all.flatMap(({ n, bias, interval }) => (interval && n >= FEW_IN_LEVEL ? interval : [bias * 1.25]));
  const reach = Math.max(0.5, ...ends.map(Math.abs));
  const x = scale([-reach, reach], [64, WIDTH - 88]).clamp(true);
  const bottom = levels.length * ROW + 4;
  const rows = levels.map(({ label }) => {
    const readings = all.filter((level) => level.label === label);
    const meaning = options.find((option) => option.label === label)?.description ?? '';
    return { label, meaning, readings, figures: readings.map(({ bias }) => signed(bias)).join(' → ') || '–' };
  });
  return (
    <Panel title={say('html.bias')} note={say('html.biasKey', { shared: sharedCount(question) })}>
      <Legend sides={sides.map(({ side }) => side).toReversed()} />
      <Chart name={phrase('html.biasChart', { id, levels: rows })} height={bottom + 40}>
        <BottomAxis x={x} y={scale([0, 1], [0, bottom])} ticks={x.ticks(5)} format={signed} />
        <g text-anchor="middle" transform={`translate(0 ${bottom + 34})`}>
          <Say as="text" x={x(-reach / 2)} text={phrase('html.tooLow')} />
          <Say as="text" x={x(reach / 2)} text={phrase('html.tooHigh')} />
        </g>
        <line class="ideal" x1={x(0)} x2={x(0)} y2={bottom} />
        {rows.map(({ label, meaning, readings, figures }, row) => (
          <g transform={`translate(0 ${row * ROW + 4})`}>
            <line class="grid" x2={WIDTH} y1={ROW} y2={ROW} />
            <Say as="text" class="strong" y={15} text={phrase('common.label', { type, label })} />
            <text class="level-meaning" x={48} y={15}>
              <title>{meaning}</title>
              {fit(meaning, MEANING_WIDTH)}
            </text>
            <Say
              as="text"
              y={39}
              text={phrase('html.caseCount', readings.find(({ side }) => side === 'today') ?? { n: 0 })}
            />
            <text class="strong" x={WIDTH} y={39} text-anchor="end">
              {figures}
            </text>
            {readings.map(({ side, bias, interval }) => {
              const y = sides.length === 1 ? 35 : side === 'today' ? 41 : 29;
              const title = phrase('html.biasTip', { side: sideName(side), bias, interval });
              return (
                <>
                  {interval && <path class={`whisker ${side}`} d={`M${x(interval[0])} ${y}H${x(interval[1])}`} />}
                  <Mark side={side} x={x(bias)} y={y} title={title} />
                </>
              );
            })}
          </g>
        ))}
      </Chart>
    </Panel>
  );
}
