import type { JSX } from 'preact';
import { OFFLINE_MODEL } from '../../model/run.ts';
import { percent } from '../../text/numbers.ts';
import type { Recap, Row, ShownQuestion } from '../protocol.ts';
import { nameOf } from './options.ts';
import { say } from './strings.ts';

/** The person's label, and beside it what was kept from them until they chose. */
export function Reveal({ row, question }: { row: Row; question: ShownQuestion }): JSX.Element | null {
  const { label, jev, actual, was } = row;
  if (label === undefined) return null;
  if (label === null) return <span class="chip">{say.blank}</span>;
  const agrees = jev?.option === label;
  return (
    <>
      <bdi class="chip chosen">{nameOf(question, label)}</bdi>
      {was !== undefined && <bdi class="chip">{`${say.was}: ${nameOf(question, was)}`}</bdi>}
      {jev && (
        <bdi class={agrees ? 'chip agrees' : 'chip differs'} title={jev.model ?? undefined}>
          {jev.model === OFFLINE_MODEL ? say.offline : say.jev}
          {agrees ? ` ${say.agrees}` : `: ${nameOf(question, jev.option)}`}
          {jev.probability !== undefined && ` · ${percent(jev.probability, 0)}`}
        </bdi>
      )}
      {actual !== undefined && actual !== label && (
        <bdi class="chip differs">{`${say.actual}: ${nameOf(question, actual)}`}</bdi>
      )}
    </>
  );
}

export function RecapLine({ recap, questions }: { recap: Recap; questions: ShownQuestion[] }): JSX.Element {
  return (
    <p class="recap">
      <span class="saved">
        {say.saved} <bdi>{recap.id}</bdi>
      </span>
      {recap.rows.map((row) => {
        const question = questions[row.question];
        return (
          question && (
            <span key={row.question} class="chips">
              <bdi class="id">{question.id}</bdi>
              <Reveal row={row} question={question} />
            </span>
          )
        );
      })}
      {recap.source && <bdi class="source">{[say.sources[recap.source], recap.error].filter(Boolean).join(': ')}</bdi>}
    </p>
  );
}
