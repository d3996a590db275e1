import type { JSX } from 'preact';
import { own } from '../../text/json-text.ts';
import { percent } from '../../text/numbers.ts';
import { labelsOf, type Placed } from './labels.ts';
import { ListButton } from './list-button.tsx';
import { Bar, Capped, Move, Panel } from './parts.tsx';
import { earlierOf } from './sides.ts';

const MOST_FLOWS = 6;
const MOST_MISTAKES = 12;

/** A cell off the diagonal. */
interface Flow {
  label: string;
  decision: string;
  cases: number;
}

function mistakesOf({ question }: Placed): Flow[] {
  return Object.entries(question.confusion)
    .flatMap(([label, row]) => Object.entries(row).map(([decision, cases]) => ({ label, decision, cases })))
    .filter(({ label, decision }) => label !== decision)
    .sort((a, b) => b.cases - a.cases);
}

function Flows({ placed, flows, longest }: { placed: Placed; flows: readonly Flow[]; longest: number }): JSX.Element {
  const { question, position } = placed;
  const labels = labelsOf(question);
  const earlier = earlierOf(question);
  return (
    <ul class="flows">
      {flows.map(({ label, decision, cases }) => (
        <li>
          <ListButton filter={{ question: position, label: labels.indexOf(label), decision: labels.indexOf(decision) }}>
            {label} → {decision}
          </ListButton>
          <Bar share={cases / longest} />
          <span class="number">
            <Move from={earlier && String(own(own(earlier.confusion, label), decision) ?? 0)} to={String(cases)} />{' '}
            <span class="note">of {question.classes[label]!.n}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

/** What a large matrix hides. */
export function CommonMistakes({ placed }: { placed: Placed }): JSX.Element | null {
  const flows = mistakesOf(placed).slice(0, MOST_MISTAKES);
  if (flows.length === 0) return null;
  return (
    <Panel title="Commonest mistakes" note="Label → decision.">
      <Flows placed={placed} flows={flows} longest={flows[0]!.cases} />
    </Panel>
  );
}

/** The `other` column and row. */
export function OtherFlows({ placed }: { placed: Placed }): JSX.Element | null {
  const { question } = placed;
  const { other } = question.rules;
  if (other.length === 0 || question.otherRate === undefined) return null;
  const mistakes = mistakesOf(placed);
  const column = mistakes.filter(({ decision }) => other.includes(decision));
  const row = mistakes.filter(({ label, decision }) => other.includes(label) && !other.includes(decision));
  const longest = Math.max(column[0]?.cases ?? 0, row[0]?.cases ?? 0);
  const was = earlierOf(question)?.otherRate;
  const part = (title: string, flows: Flow[]): JSX.Element => (
    <>
      <h4>{title}</h4>
      {flows.length === 0 && <p class="note">No case.</p>}
      <Capped
        items={flows}
        most={MOST_FLOWS}
        draw={(some) => <Flows placed={placed} flows={some} longest={longest} />}
      />
    </>
  );
  return (
    <Panel
      title="The other row and column"
      note={
        <>
          Decisions that go to {other.join(' or ')}:{' '}
          <Move from={was === undefined ? undefined : percent(was)} to={percent(question.otherRate)} />.
        </>
      }
    >
      {part('Column: wrongly drains into it', column)}
      {part('Row: belongs there, went elsewhere', row)}
    </Panel>
  );
}
