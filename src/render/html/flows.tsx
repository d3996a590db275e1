import type { JSX } from 'preact';
import { own } from '../../text/json-text.ts';
import { sumOf } from '../../text/lists.ts';
import { percent } from '../../text/numbers.ts';
import { earlierOf, type ListedQuestion } from '../phrases.ts';
import { Bar, CappedList, ListButton, Move, Panel } from './parts.tsx';
import { Around, phrase, say } from './phrase.tsx';

const MOST_FLOWS = 6;
const MOST_MISTAKES = 12;

/** A cell off the diagonal. */
interface Flow {
  label: string;
  decision: string;
  cases: number;
  classSize: number;
}

function mistakesOf({ confusion }: ListedQuestion): Flow[] {
  return Object.entries(confusion)
    .flatMap(([label, row]) => {
      const classSize = sumOf(Object.values(row), Number);
      return Object.entries(row).map(([decision, cases]) => ({ label, decision, cases, classSize }));
    })
    .filter(({ label, decision }) => label !== decision)
    .sort((a, b) => b.cases - a.cases);
}

function Flows(props: { question: ListedQuestion; flows: Flow[]; most: number; longest: number }): JSX.Element {
  const { question, flows, most, longest } = props;
  const earlier = earlierOf(question);
  const item = ({ label, decision, cases, classSize }: Flow): JSX.Element => (
    <li>
      <ListButton filter={{ question: question.id, label, decision }}>
        {label} → {decision}
      </ListButton>
      <Bar share={cases / longest} />
      <span class="number">
        <Move from={earlier && String(own(own(earlier.confusion, label), decision) ?? 0)} to={String(cases)} />{' '}
        <span class="note">{say('html.outOf', { n: classSize })}</span>
      </span>
    </li>
  );
  return <CappedList class="flows" items={flows} most={most} item={item} />;
}

/** The largest cells off the diagonal, which are hard to spot in a large matrix. */
export function CommonMistakes({ question }: { question: ListedQuestion }): JSX.Element | null {
  const flows = mistakesOf(question).slice(0, MOST_MISTAKES);
  if (!flows[0]) return null;
  return (
    <Panel title={say('html.commonMistakes')} note={say('html.labelToDecision')}>
      <Flows question={question} flows={flows} most={MOST_MISTAKES} longest={flows[0].cases} />
    </Panel>
  );
}

/** The `other` column and row. */
export function OtherFlows({ question }: { question: ListedQuestion }): JSX.Element | null {
  const { other } = question.rules;
  if (other.length === 0 || question.otherRate === undefined) return null;
  const mistakes = mistakesOf(question);
  const column = mistakes.filter(({ decision }) => other.includes(decision));
  const row = mistakes.filter(({ label, decision }) => other.includes(label) && !other.includes(decision));
  const longest = Math.max(column[0]?.cases ?? 0, row[0]?.cases ?? 0);
  const was = earlierOf(question)?.otherRate;
  const part = (title: JSX.Element, flows: Flow[]): JSX.Element => (
    <>
      <h4>{title}</h4>
      {flows.length === 0 && <p class="note">{say('html.noCase')}</p>}
      <Flows question={question} flows={flows} most={MOST_FLOWS} longest={longest} />
    </>
  );
  const note = (
    <Around sentence={(slot) => phrase('html.goToOther', { other, slot })}>
      <Move from={was === undefined ? undefined : percent(was)} to={percent(question.otherRate)} />
    </Around>
  );
  return (
    <Panel title={say('html.otherFlows')} note={note}>
      {part(say('html.otherColumn'), column)}
      {part(say('html.otherRow'), row)}
    </Panel>
  );
}
