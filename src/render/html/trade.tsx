import type { JSX } from 'preact';
import { className } from '../../commands/report/phrases.ts';
import type { ClassShift, Report } from '../../commands/report/types.ts';
import { signed } from '../../text/numbers.ts';
import { costPhrase, levelMeaning } from '../phrases.ts';
import { ListButton } from './list-button.tsx';
import { Bar, Capped, Move, Section } from './parts.tsx';

const MOST_CLASSES = 6;

function ShiftRow({ report, shift }: { report: Report; shift: ClassShift }): JSX.Element {
  const { question: id, label, n, rightBefore, rightAfter, broken, fixed, costChange, systematic } = shift;
  const meaning = levelMeaning(report, shift);
  const facts = [broken > 0 && `${broken} broken`, fixed > 0 && `${fixed} fixed`, meaning].filter(Boolean);
  const question = report.questionIds.indexOf(id);
  const option = report.questions[id]!.options.findIndex((other) => other.label === label);
  return (
    <li>
      <span>
        <ListButton filter={{ question, label: option, show: 'firm' }}>{className(report, id, label)}</ListButton>{' '}
        {systematic && <span class="chip">systematic</span>}
        <small title={meaning}>{facts.join(' · ')}</small>
      </span>
      <Bar share={rightAfter / n} was={rightBefore / n} />
      <span class="number">
        <Move from={String(rightBefore)} to={String(rightAfter)} /> <span class="note">of {n}</span>
      </span>
      <strong class="number">{signed(costChange)}</strong>
    </li>
  );
}

function Side({ report, name, shifts }: { report: Report; name: 'Lost' | 'Won'; shifts: ClassShift[] }): JSX.Element {
  const draw = (some: readonly ClassShift[]): JSX.Element => (
    <ul class="shifts">
      {some.map((shift) => (
        <ShiftRow report={report} shift={shift} />
      ))}
    </ul>
  );
  return (
    <div class={name === 'Lost' ? 'side lost' : 'side won'}>
      <div class="side-head">
        <h3>
          <span aria-hidden="true">{name === 'Lost' ? '▼' : '▲'}</span> {name}
        </h3>
        {shifts.length > 0 && <span class="note">cases right</span>}
        {shifts.length > 0 && <span class="note">cost</span>}
      </div>
      {shifts.length === 0 ? <p class="note">No class.</p> : <Capped items={shifts} most={MOST_CLASSES} draw={draw} />}
    </div>
  );
}

/** Losers against winners, and the net cost. */
export function Trade({ report }: { report: Report }): JSX.Element | null {
  const { losers, winners, questions } = report;
  const hasWobbles = Object.values(questions).some(({ wobbles }) => wobbles.length > 0);
  const hasShifts = losers.length + winners.length > 0;
  if (!hasShifts && !hasWobbles) return null;
  return (
    <Section id="trade" title="Lost and won" note="by true class">
      {hasShifts && (
        <>
          <Side report={report} name="Lost" shifts={losers} />
          <Side report={report} name="Won" shifts={winners} />
        </>
      )}
      <p class="total">
        {hasShifts ? `${costPhrase(report)}.` : 'No class won or lost.'}{' '}
        {hasWobbles && (
          <span class="note">
            The <ListButton filter={{ show: 'wobble' }}>wobbles</ListButton> are noise: they count among the cases
            right, but not in the cost.
          </span>
        )}
      </p>
    </Section>
  );
}
