import type { JSX } from 'preact';
import type { Label } from '../../model/label.ts';
import { OFFLINE_MODEL } from '../../model/run.ts';
import { percent } from '../../text/numbers.ts';
import { type LabelParts, partsOf } from '../label-parts.ts';
import type { ChosenLabel, QuestionKind, QuestionRow, Recap } from '../protocol.ts';
import { words } from './store.ts';

export function partsInWords({ type, isSet }: QuestionKind, parts: LabelParts): string {
  const names = parts.names.map((label) => words('question.option', { type, label }));
  return words(parts.isNegated ? 'question.noneOf' : isSet ? 'question.allOf' : 'question.anyOf', { names });
}

export function labelInWords(question: QuestionKind, label: Label | NonNullable<ChosenLabel>): string {
  return partsInWords(question, partsOf(label, question.isSet));
}

/** The person's label, and beside it what was kept from them until they chose. */
export function Reveal({ question, label, jev, actual, was, wrong }: QuestionRow): JSX.Element | null {
  if (label === undefined) return null;
  if (label === null) return <span class="chip">{words('reveal.blank')}</span>;
  const titled = (title: string, other: Label): string =>
    words('reveal.titled', { title, value: labelInWords(question, other) });
  const model = words(
    jev?.isApplication ? 'reveal.application' : jev?.model === OFFLINE_MODEL ? 'reveal.offline' : 'reveal.jev',
  );
  return (
    <>
      <bdi class="chip chosen">{labelInWords(question, label)}</bdi>
      {was !== undefined && <bdi class="chip">{titled(words('reveal.was'), was)}</bdi>}
      {jev && (
        <bdi class={jev.isRight ? 'chip good' : 'chip differs'} title={jev.model ?? undefined}>
          {jev.isRight ? words('reveal.agrees', { model }) : titled(model, jev.option)}
          {jev.probability !== undefined && ` · ${percent(jev.probability, 0)}`}
        </bdi>
      )}
      {actual !== undefined && <bdi class="chip differs">{titled(words('reveal.actual'), actual)}</bdi>}
      {wrong !== undefined && <bdi class="chip differs">{titled(words('reveal.lastCheck'), wrong)}</bdi>}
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
