import type { JSX } from 'preact';
import type { Report } from '../../commands/report/types.ts';
import type { Finding } from '../../metrics/findings.ts';
import { labelName } from '../../model/question.ts';
import { fixed, percent } from '../../text/numbers.ts';
import { count } from '../../text/words.ts';
import { Bias } from './bias.tsx';
import { CostCurve } from './cost-curve.tsx';
import { Classes, figuresOf, range, Slices } from './figures.tsx';
import { CommonMistakes, OtherFlows } from './flows.tsx';
import type { Placed } from './labels.ts';
import { isLarge, Matrix } from './matrix.tsx';
import { Capped, Fold } from './parts.tsx';
import { Reliability } from './reliability.tsx';
import { earlierOf } from './sides.ts';
import { Trend } from './trend.tsx';

const MOST_FINDINGS = 4;

function Stats({ placed: { question } }: { placed: Placed }): JSX.Element {
  const earlier = earlierOf(question);
  const asides: Record<string, string> = {
    Accuracy: `95%: ${range(question.accuracyInterval)}`,
    ECE: `chance: ${fixed(question.chanceEce)}`,
  };
  return (
    <dl class="stats">
      {figuresOf(question).map(([name, text]) => (
        <div>
          <dt>{name}</dt>
          <dd class="stat">{text(question)}</dd>
          {earlier && <dd class="note">{text(earlier) === text(question) ? 'as before' : `was ${text(earlier)}`}</dd>}
          {asides[name] && <dd class="note">{asides[name]}</dd>}
        </div>
      ))}
    </dl>
  );
}

function Wording({ placed: { question } }: { placed: Placed }): JSX.Element {
  const { type, instructions, options, rules } = question;
  const settings = (['threshold', 'minConfidence', 'escalationCost'] as const).filter(
    (key) => rules[key] !== undefined,
  );
  const entries = [
    ['instructions', instructions],
    ...options.map(({ label, description }) => [labelName(type, label), description]),
    ...settings.map((key) => [key, String(rules[key])]),
  ];
  return (
    <Fold title="The question as it is asked today">
      <dl class="wording">
        {entries.map(([name, text]) => (
          <>
            <dt>{name}</dt>
            <dd class="text">{text ?? '–'}</dd>
          </>
        ))}
      </dl>
    </Fold>
  );
}

const drawFindings = (findings: readonly Finding[]): JSX.Element => (
  <ul class="findings">
    {findings.map(({ text }) => (
      <li>{text}</li>
    ))}
  </ul>
);

interface QuestionProps {
  report: Report;
  placed: Placed;
  tags: Map<string, number>;
  isOpen: boolean;
}

export function QuestionCard({ report, placed, tags, isOpen }: QuestionProps): JSX.Element {
  const { id, position, question } = placed;
  const { type, n, accuracy, findings } = question;
  return (
    <details id={`question-${position}`} class="card question" open={isOpen}>
      <summary>
        <h2>{id}</h2>
        <span class="note">
          {type} · {count(n, 'case')}
          {n > 0 && ` · ${percent(accuracy)} right`}
        </span>
        {report.worse.some((worse) => worse.question === id) && <span class="chip bad">something got worse</span>}
      </summary>
      <Wording placed={placed} />
      {n === 0 ? (
        <p class="empty">No labelled case has an answer.</p>
      ) : (
        <>
          <Stats placed={placed} />
          {findings.length > 0 && <Capped items={findings} most={MOST_FINDINGS} draw={drawFindings} />}
          <div class="panels halves">
            <Matrix placed={placed} />
            {isLarge(placed) && type === 'choice' && <CommonMistakes placed={placed} />}
            <Classes placed={placed} />
          </div>
          <div class="panels">
            <Reliability placed={placed} />
            <OtherFlows placed={placed} />
            <Bias placed={placed} />
            <CostCurve placed={placed} />
            <Trend placed={placed} />
          </div>
          <Slices placed={placed} tags={tags} />
        </>
      )}
    </details>
  );
}
