import type { ComponentChildren, JSX } from 'preact';
import { VERDICTS, type Verdict } from '../../model/reason.ts';
import type { Filter } from './filter.ts';
import { Fold } from './fold.tsx';
import { pageJson } from './page-json.ts';
import { type Phrase, Say, say, useWords } from './phrase.tsx';

const VERDICT_MARKS: Record<Verdict, string> = {
  green: '✓',
  red: '✕',
  tradeoff: '⇄',
  review: '?',
  incomplete: '…',
  'no-baseline': '○',
};

/** A release's verdict is read from its file, so it may be one that this version does not know. */
export function Badge({ verdict, isStopped = false }: { verdict: string; isStopped?: boolean }): JSX.Element {
  const known = VERDICTS.find((name) => name === verdict);
  return (
    <span class="badge" data-verdict={isStopped ? 'red' : verdict}>
      <span aria-hidden="true">{known && VERDICT_MARKS[isStopped ? 'red' : known]}</span>{' '}
      {known ? say('html.verdictName', { verdict: known, isStopped }) : verdict}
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
      <header class="row">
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

/** Opens the list of some cases. With scripts off it reads as plain text. */
export function ListButton({ filter, children }: { filter: Filter; children: ComponentChildren }): JSX.Element {
  return (
    <button type="button" class="link" data-list={pageJson(filter)}>
      {children}
    </button>
  );
}

interface CappedProps<T> {
  items: readonly T[];
  most: number;
  draw: (items: readonly T[]) => JSX.Element;
}

/** The first `most` items, and the rest a click away. */
function Capped<T>({ items, most, draw }: CappedProps<T>): JSX.Element | null {
  if (items.length === 0) return null;
  if (items.length <= most + 1) return draw(items);
  return (
    <>
      {draw(items.slice(0, most))}
      <Fold title={say('html.more', { n: items.length - most })}>{draw(items.slice(most))}</Fold>
    </>
  );
}

export function CappedList<T>(
  props: Omit<CappedProps<T>, 'draw'> & { class: string; item: (item: T) => JSX.Element },
): JSX.Element {
  return <Capped {...props} draw={(some) => <ul class={props.class}>{some.map(props.item)}</ul>} />;
}

export function sentenceItem(text: Phrase): JSX.Element {
  return <Say as="li" text={text} />;
}

export function Sentences({
  items,
  class: look = 'sentences',
}: {
  items: readonly Phrase[];
  class?: string;
}): JSX.Element | null {
  return items.length === 0 ? null : <ul class={look}>{items.map(sentenceItem)}</ul>;
}

/** Names with their values, in two columns. */
export function Terms({ terms, isQuiet }: { terms: [name: Phrase, value: Phrase][]; isQuiet?: boolean }): JSX.Element {
  return (
    <dl class={isQuiet ? 'wording note' : 'wording'}>
      {terms.map(([name, value]) => (
        <>
          <Say as="dt" text={name} />
          <Say as="dd" class="text" text={value} />
        </>
      ))}
    </dl>
  );
}

/** What is too wide scrolls in here, by keyboard too, so that the page never does. */
export function Scroller({ name, children }: { name: Phrase; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y: a scrolling box has to take focus, and is no landmark
    <div class="scroller" role="group" {...useWords(name, 'aria-label')} tabIndex={0}>
      {children}
    </div>
  );
}

export type TableRow = [name: ComponentChildren, ...cells: ComponentChildren[]];

interface TableProps {
  name: Phrase;
  head: ComponentChildren[];
  rows: readonly TableRow[];
}

export function Table({ name, head, rows }: TableProps): JSX.Element {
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

/** The first `most` rows, and the rest a click away. */
export function LongTable({ rows, most, ...table }: TableProps & { most: number }): JSX.Element {
  return <Capped items={rows} most={most} draw={(some) => <Table {...table} rows={some} />} />;
}

/** A chart's figures, a click away. */
export function FoldedTable(table: TableProps): JSX.Element {
  return (
    <Fold title={say('html.asTable')}>
      <Table {...table} />
    </Fold>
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
