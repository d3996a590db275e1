import type { ComponentChildren, JSX } from 'preact';
import type { Verdict } from '../../model/reason.ts';

const VERDICT_MARKS: Record<Verdict, [mark: string, word: string]> = {
  green: ['✓', 'Green'],
  red: ['✕', 'Red'],
  tradeoff: ['⇄', 'Trade-off'],
  review: ['?', 'Review'],
  incomplete: ['…', 'Incomplete'],
  'no-baseline': ['○', 'No baseline'],
};

export const verdictWord = (verdict: Verdict): string => VERDICT_MARKS[verdict][1];

/** A release's verdict is read from its file, so it may be one that this version does not know. */
export function Badge({ verdict }: { verdict: string }): JSX.Element {
  const [mark, word] = VERDICT_MARKS[verdict as Verdict] ?? ['', verdict];
  return (
    <span class="badge" data-verdict={verdict}>
      <span aria-hidden="true">{mark}</span> {word}
    </span>
  );
}

interface Titled {
  title: ComponentChildren;
  note?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ id, title, note, children }: Titled & { id: string }): JSX.Element {
  return (
    <section id={id} class="card">
      <header>
        <h2>{title}</h2>
        {note && <p class="note">{note}</p>}
      </header>
      {children}
    </section>
  );
}

/** One reading within a question. */
export function Panel({ title, note, isWide, children }: Titled & { isWide?: boolean }): JSX.Element {
  return (
    <div class={isWide ? 'panel wide' : 'panel'}>
      <h3>{title}</h3>
      {note && <p class="note">{note}</p>}
      {children}
    </div>
  );
}

export function Fold({ title, children }: Titled): JSX.Element {
  return (
    <details class="fold">
      <summary>{title}</summary>
      {children}
    </details>
  );
}

/** The first `most` items, and the rest a click away. */
export function Capped<T>(props: {
  items: readonly T[];
  most: number;
  draw: (items: readonly T[]) => JSX.Element;
}): JSX.Element {
  const { items, most, draw } = props;
  if (items.length <= most + 1) return draw(items);
  return (
    <>
      {draw(items.slice(0, most))}
      <Fold title={`${items.length - most} more`}>{draw(items.slice(most))}</Fold>
    </>
  );
}

/** What is too wide scrolls in here, by keyboard too, so that the page never does. */
export function Scroller({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y: a scrolling box has to take focus, and is no landmark
    <div class="scroller" role="group" aria-label={name} tabIndex={0}>
      {children}
    </div>
  );
}

export type Row = [name: ComponentChildren, ...cells: ComponentChildren[]];

export function Table({ name, head, rows }: { name: string; head: string[]; rows: Row[] }): JSX.Element {
  return (
    <Scroller name={name}>
      <table class="figures">
        <thead>
          <tr>
            {head.map((cell) => (
              <th scope="col">{cell}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([first, ...cells]) => (
            <tr>
              <th scope="row">{first}</th>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

/** `17 → 11`, or the one figure where there is no other. */
export function Move({ from, to }: { from?: string; to: string }): JSX.Element {
  return (
    <span class="move">
      {from !== undefined && from !== to && (
        <>
          <span class="was">{from} →</span>{' '}
        </>
      )}
      {to}
    </span>
  );
}

/** A share as a bar, with a tick where it stood before. SVG, since the page's policy allows no inline style. */
export function Bar({ share, was }: { share: number; was?: number }): JSX.Element {
  const at = (value: number): string => `${(value * 100).toFixed(1)}%`;
  return (
    <svg class="bar" aria-hidden="true">
      <rect class="track" y="25%" width="100%" height="50%" rx="2" />
      <rect class="fill" y="25%" width={at(share)} height="50%" rx="2" />
      {was !== undefined && <line x1={at(was)} x2={at(was)} y2="100%" />}
    </svg>
  );
}
