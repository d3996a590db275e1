import type { JSX } from 'preact';
import type { CaseChange, Decision } from '../../commands/report/types.ts';
import type { CaseWords } from '../../messages/html-cases.ts';
import { isRight } from '../../model/observation.ts';
import type { QuestionType } from '../../model/question.ts';
import { fixed, round } from '../../text/numbers.ts';
import { clip } from '../../text/strings.ts';
import type { CaseData, ListedAnswer, ListedCase } from './case-data.ts';
import { type CaseMatch, isWrong } from './filter.ts';
import { Fold } from './fold.tsx';

const MOST_ANSWERS = 3;
const LONG_TEXT = 320;
const TONES: Partial<Record<CaseChange, string>> = { broken: 'chip bad', fixed: 'chip good' };

export interface CaseListProps {
  data: CaseData;
  words: CaseWords;
}

function DecisionCell(props: {
  words: CaseWords;
  type: QuestionType;
  shown: Decision;
  truth: string | null;
}): JSX.Element {
  const { words, type, shown, truth } = props;
  const { decision, probability, escalated, settled } = shown;
  const option = (label: string, chance: number): string =>
    `${words('html.labelName', { type, label })}\u00a0(${fixed(round(chance), 2)})`;
  const rivals = shown.probabilities.filter((other) => other.label !== decision && round(other.probability) > 0);
  const isGood = truth !== null && isRight([truth], decision);
  return (
    <>
      <span class={isGood ? 'good' : 'bad'} role="img" aria-label={words(isGood ? 'html.right' : 'html.wrong')}>
        {isGood ? '✓' : '✕'}
      </span>{' '}
      {option(decision, probability)} {escalated && <span class="chip">{words('html.escalated')}</span>}
      {rivals.length > 0 && <small>{rivals.map((other) => option(other.label, other.probability)).join(', ')}</small>}
      {settled && (
        <small>
          {words('html.meanOfAnswers', { n: settled.answers, decision: option(settled.decision, settled.probability) })}
        </small>
      )}
    </>
  );
}

function AnswerRow({
  data,
  words,
  item,
  answer,
}: CaseListProps & { item: ListedCase; answer: ListedAnswer }): JSX.Element {
  const { question, label, after, before, change, beforeLabel } = answer;
  const { id, type } = question;
  const side = (name: string, shown: Decision | null, truth: string | null, lack: string): JSX.Element => (
    <div>
      <span class="side-name">{name} </span>
      {shown ? (
        <DecisionCell words={words} type={type} shown={shown} truth={truth} />
      ) : (
        <span class="note">{lack}</span>
      )}
    </div>
  );
  return (
    <div class="answer">
      <div>
        <span class="side-name">{words('html.label')} </span>
        {data.questions.length > 1 && <span class="was">{words('html.ofQuestion', { id })}</span>}
        <strong>{words('html.labelName', { type, label })}</strong>{' '}
        {change && <span class={TONES[change] ?? 'chip'}>{words(`html.change.${change}`)}</span>}
        {!change && isWrong(answer) && <span class="chip">{words('html.wrong')}</span>}
        {beforeLabel !== label && beforeLabel !== null && (
          <small>{words('html.wasLabelled', { type, label: beforeLabel })}</small>
        )}
      </div>
      {data.hasBaseline && side(words('html.baseline'), before, beforeLabel, words('html.notCompared'))}
      {side(words('html.today'), after, label, words(item.isSkipped ? 'html.skipped' : 'html.noAnswer'))}
    </div>
  );
}

function CaseText({ text, words }: { text: string; words: CaseWords }): JSX.Element {
  if (text.length <= LONG_TEXT) return <p class="text">{text}</p>;
  return (
    <details class="long">
      <summary>
        <span class="text">{clip(text, LONG_TEXT - 80)} </span>
        <span class="show-all">{words('html.showAll')}</span>
        <span class="show-less">{words('html.showLess')}</span>
      </summary>
      <p class="text">{text}</p>
    </details>
  );
}

function CaseItem({ data, words, item, answers }: CaseListProps & CaseMatch): JSX.Element {
  const rows = (some: ListedAnswer[]): JSX.Element[] =>
    some.map((answer) => <AnswerRow data={data} words={words} item={item} answer={answer} />);
  const chips = [item.pinned && words('html.pinned'), item.source, ...item.tags.map((tag) => `#${tag}`)];
  const rest = answers.slice(MOST_ANSWERS);
  return (
    <li class="case">
      <div>
        <p class="row case-head">
          <code class="case-id">{item.id}</code>
          <small title={`${data.casesFile}:${item.line}`}>{words('html.line', item)}</small>
          {chips.map((chip) => chip && <span class="chip">{chip}</span>)}
        </p>
        <CaseText text={item.text} words={words} />
        {item.note !== null && <p class="text note">{words('html.note', { note: item.note })}</p>}
      </div>
      <div class="answers">
        {answers.length === 0 && <p class="note">{words('html.noLabel')}</p>}
        {rows(answers.slice(0, MOST_ANSWERS))}
        {rest.length > 0 && <Fold title={words('html.moreQuestions', { n: rest.length })}>{rows(rest)}</Fold>}
      </div>
    </li>
  );
}

/** Drawn once into the file, for readers with scripts off, and again by the page's script. */
export function CaseTable({ data, words, matches }: CaseListProps & { matches: readonly CaseMatch[] }): JSX.Element {
  return (
    <div class="case-table">
      <div class="case columns" aria-hidden="true">
        <div>{words('html.case')}</div>
        <div class="answer">
          <div>{words('html.label')}</div>
          {data.hasBaseline && <div>{words('html.baseline')}</div>}
          <div>{words('html.today')}</div>
        </div>
      </div>
      <ul>
        {matches.map((match) => (
          <CaseItem key={match.item.line} data={data} words={words} {...match} />
        ))}
      </ul>
    </div>
  );
}
