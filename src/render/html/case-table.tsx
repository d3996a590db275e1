import type { JSX } from 'preact';
import type { CaseChange } from '../../commands/report/types.ts';
import { fixed } from '../../text/numbers.ts';
import { clip } from '../../text/strings.ts';
import { count } from '../../text/words.ts';
import type { CaseData, PackedAnswer, PackedCase } from './case-data.ts';
import { isWrong, type Match } from './filter.ts';
import { Fold } from './parts.tsx';

const MOST_ANSWERS = 3;
const LONG_TEXT = 320;
const TONES: Partial<Record<CaseChange, string>> = { broken: 'chip bad', fixed: 'chip good' };

interface DecidedProps {
  data: CaseData;
  names: string[];
  place: number;
  label: number;
}

function Decided({ data, names, place, label }: DecidedProps): JSX.Element {
  const [[first, ...rivals], escalated, settled] = data.decisions[place]!;
  const phrase = ([option, probability]: readonly number[]): string =>
    `${names[option!]}\u00a0(${fixed(probability!, 2)})`;
  const isRight = first![0] === label;
  return (
    <>
      <span class={isRight ? 'good' : 'bad'} role="img" aria-label={isRight ? 'right' : 'wrong'}>
        {isRight ? '✓' : '✕'}
      </span>{' '}
      {phrase(first!)} {escalated === 1 && <span class="chip">escalated</span>}
      {rivals.length > 0 && <small>{rivals.map(phrase).join(', ')}</small>}
      {settled && (
        <small>
          mean of {settled[2]} answers: {phrase(settled)}
        </small>
      )}
    </>
  );
}

function AnswerRow({ data, item, answer }: { data: CaseData; item: PackedCase; answer: PackedAnswer }): JSX.Element {
  const [question, label, after, before, change, beforeLabel = label] = answer;
  const { id, names } = data.questions[question]!;
  const side = (name: string, place: number, truth: number, lack: string): JSX.Element => (
    <div>
      <span class="side-name">{name} </span>
      {place < 0 ? <span class="note">{lack}</span> : <Decided data={data} names={names} place={place} label={truth} />}
    </div>
  );
  return (
    <div class="answer">
      <div>
        <span class="side-name">Label </span>
        {data.questions.length > 1 && <span class="was">{id}: </span>}
        <strong>{names[label]}</strong> {change !== 0 && <span class={TONES[change] ?? 'chip'}>{change}</span>}
        {change === 0 && isWrong(data, answer) && <span class="chip">wrong</span>}
        {beforeLabel !== label && beforeLabel >= 0 && <small>was labelled {names[beforeLabel]}</small>}
      </div>
      {data.hasBaseline && side('Baseline', before, beforeLabel, 'not compared')}
      {side('Today', after, label, item.isSkipped ? 'skipped' : 'no answer')}
    </div>
  );
}

function CaseText({ text }: { text: string }): JSX.Element {
  if (text.length <= LONG_TEXT) return <p class="text">{text}</p>;
  return (
    <details class="long">
      <summary>
        <span class="text">{clip(text, LONG_TEXT - 80)} </span>
      </summary>
      <p class="text">{text}</p>
    </details>
  );
}

function CaseRow({ data, match: { item, answers } }: { data: CaseData; match: Match }): JSX.Element {
  const rows = (some: PackedAnswer[]): JSX.Element[] =>
    some.map((answer) => <AnswerRow data={data} item={item} answer={answer} />);
  const chips = [item.pinned && 'pinned', item.source, ...item.tags.map((tag) => `#${data.tags[tag]}`)].filter(Boolean);
  return (
    <li class="case">
      <div>
        <p class="case-head">
          <code class="case-id">{item.id}</code>
          <small title={`${data.casesFile}:${item.line}`}>line {item.line}</small>
          {chips.map((chip) => (
            <span class="chip">{chip}</span>
          ))}
        </p>
        <CaseText text={item.text} />
        {item.note !== null && <p class="text note">Note: {item.note}</p>}
      </div>
      <div class="answers">
        {answers.length === 0 && <p class="note">No label.</p>}
        {rows(answers.slice(0, MOST_ANSWERS))}
        {answers.length > MOST_ANSWERS && (
          <Fold title={count(answers.length - MOST_ANSWERS, 'more question')}>{rows(answers.slice(MOST_ANSWERS))}</Fold>
        )}
      </div>
    </li>
  );
}

/** Drawn once into the file, for readers with scripts off, and again by the page's script. */
export function CaseTable({ data, matches }: { data: CaseData; matches: readonly Match[] }): JSX.Element {
  return (
    <div class="case-table">
      <div class="case columns" aria-hidden="true">
        <div>Case</div>
        <div class="answer">
          <div>Label</div>
          {data.hasBaseline && <div>Baseline</div>}
          <div>Today</div>
        </div>
      </div>
      <ul>
        {matches.map((match) => (
          <CaseRow key={match.item.line} data={data} match={match} />
        ))}
      </ul>
    </div>
  );
}
