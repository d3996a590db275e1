import type { JSX } from 'preact';
import type { QuestionType } from '../../model/question.ts';
import type { ClassMove } from '../../model/traffic.ts';
import { groupBy, sumOf } from '../../text/lists.ts';
import { thousands } from '../../text/numbers.ts';
import { FoldedTable, Scroller } from '../html/parts.tsx';
import { type Phrase, phrase, Say, say } from '../html/phrase.tsx';
import { fit } from '../layout.ts';

const MOST_DRAWN = 12;
const MOST_LISTED = 200;
const [WIDTH, LEFT, RIGHT, NODE] = [560, 170, 390, 6];
/** The bands' thickness together, the room that a class's name needs, and the gap between classes. */
const [THICKNESS, LINE, GAP] = [130, 18, 8];
/** A band shows its count only if it is at least this thick. */
const ROOM_FOR_COUNT = 12;

interface MoveBand extends ClassMove {
  thickness: number;
  /** Its top at each end. */
  top: Record<'from' | 'to', number>;
}

interface MoveEnd {
  label: string;
  n: number;
  top: number;
  thickness: number;
}

/** Stacks the classes of one end, and gives each band its place there. */
function stack(bands: readonly MoveBand[], end: 'from' | 'to'): { ends: MoveEnd[]; height: number } {
  let height = 0;
  const ends = Array.from(
    groupBy(bands, (band) => band[end]),
    ([label, own]) => {
      const thickness = sumOf(own, (band) => band.thickness);
      const room = Math.max(LINE, thickness);
      const top = height + (room - thickness) / 2;
      let next = top;
      for (const band of own) {
        band.top[end] = next;
        next += band.thickness;
      }
      height += room + GAP;
      return { label, n: sumOf(own, ({ n }) => n), top, thickness };
    },
  );
  return { ends, height: height - GAP };
}

function bandPath({ top, thickness }: MoveBand): string {
  const [from, to] = [top.from, top.to].map((at) => (at + thickness / 2).toFixed(1));
  const middle = (LEFT + RIGHT) / 2;
  return `M${LEFT + NODE},${from}C${middle},${from} ${middle},${to} ${RIGHT - NODE},${to}`;
}

/** The picture of the moves: the classes that calls left, those that they went to, and a band for each move. */
export function MovesPicture({ moves, type }: { moves: readonly ClassMove[]; type: QuestionType }): JSX.Element | null {
  const sorted = moves.toSorted((a, b) => b.n - a.n);
  const drawn = sorted.slice(0, MOST_DRAWN);
  if (drawn.length === 0) return null;
  const scale = Math.min(THICKNESS, 40 * drawn.length) / sumOf(drawn, ({ n }) => n);
  const bands = drawn.map((move) => ({ ...move, thickness: Math.max(1.5, move.n * scale), top: { from: 0, to: 0 } }));
  const [left, right] = [stack(bands, 'from'), stack(bands, 'to')];
  const name = (label: string): Phrase => phrase('common.label', { type, label });
  const end = ({ label, n, top, thickness }: MoveEnd, isLeft: boolean): JSX.Element => (
    <>
      <rect x={isLeft ? LEFT : RIGHT - NODE} y={top.toFixed(1)} width={NODE} height={thickness.toFixed(1)} />
      <Say
        as="text"
        x={isLeft ? LEFT - 8 : RIGHT + 8}
        y={(top + thickness / 2).toFixed(1)}
        text-anchor={isLeft ? 'end' : 'start'}
        text={(words) => `${fit(words('common.label', { type, label }), 17)} · ${thousands(n)}`}
      />
    </>
  );
  const title = phrase('traffic.moves');
  return (
    <>
      <Scroller name={title}>
        <svg
          class="moves"
          viewBox={`0 -2 ${WIDTH} ${Math.ceil(Math.max(left.height, right.height)) + 4}`}
          aria-hidden="true"
        >
          {bands.map((band) => (
            <path d={bandPath(band)} stroke-width={band.thickness.toFixed(1)}>
              <Say
                as="title"
                text={(words) =>
                  `${[band.from, band.to].map((label) => words('common.label', { type, label })).join(' → ')} · ${thousands(band.n)}`
                }
              />
            </path>
          ))}
          {bands
            .filter(({ thickness }) => thickness >= ROOM_FOR_COUNT)
            .map(({ top, thickness, n }) => (
              <text x={LEFT + NODE + 6} y={(top.from + thickness / 2).toFixed(1)} class="count">
                {thousands(n)}
              </text>
            ))}
          {left.ends.map((each) => end(each, true))}
          {right.ends.map((each) => end(each, false))}
        </svg>
      </Scroller>
      {sorted.length > drawn.length && (
        <p class="note">{say('traffic.largestMoves', { shown: drawn.length, total: sorted.length })}</p>
      )}
      <FoldedTable
        name={title}
        head={[say('traffic.from'), say('traffic.to'), say('traffic.calls')]}
        rows={sorted
          .slice(0, MOST_LISTED)
          .map(({ from, to, n }) => [<Say text={name(from)} />, <Say text={name(to)} />, thousands(n)])}
      />
    </>
  );
}
