import type { JSX } from 'preact';
import { OFFLINE_MODEL } from '../../model/run.ts';
import { percent } from '../../text/numbers.ts';
import type { QuestionRow, Recap } from '../protocol.ts';
import { words } from './store.ts';

/** The person's label, and beside it what was kept from them until they chose. */
export function Reveal({ question: { type }, label, jev, actual, was }: QuestionRow): JSX.Element | null {
  if (label === undefined) return null;
  if (label === null) return <span class="chip">{words('reveal.blank')}</span>;
  const titled = (title: string, option: string): string =>
    words('reveal.titled', { title, value: words('question.option', { type, label: option }) });
  const model = words(jev?.model === OFFLINE_MODEL ? 'reveal.offline' : 'reveal.jev');
  const agrees = jev?.option === label;
  return (
    <>
      <bdi class="chip chosen">{words('question.option', { type, label })}</bdi>
      {was !== undefined && <bdi class="chip">{titled(words('reveal.was'), was)}</bdi>}
      {jev && (
        <bdi class={agrees ? 'chip good' : 'chip differs'} title={jev.model ?? undefined}>
          {agrees ? words('reveal.agrees', { model }) : titled(model, jev.option)}
          {jev.probability !== undefined && ` · ${percent(jev.probability, 0)}`}
        </bdi>
      )}
      {actual !== undefined && actual !== label && (
        <bdi class="chip differs">{titled(words('reveal.actual'), actual)}</bdi>
      )}
    </>
  );
}

export function RecapLine({ id, rows, source, error }: Recap): JSX.Element {
  const title = source && words(`source.${source}`);
  return (
    <p class="recap row wrap">
      <span class="chip good">
        {words('reveal.saved')} <bdi>{id}</bdi>
      </span>
      {rows.map((row) => (
        <span key={row.question.id} class="row wrap">
          <bdi class="id">{row.question.id}</bdi>
          <Reveal {...row} />
        </span>
      ))}
      {title && <bdi class="hint clip">{error ? words('reveal.titled', { title, value: error }) : title}</bdi>}
    </p>
  );
}
