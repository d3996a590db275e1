import type { ComponentChildren, JSX } from 'preact';
import type { QuestionReport, Report } from '../../commands/report/types.ts';
import type { Reading } from '../../metrics/reading.ts';
import type { Interval } from '../../metrics/statistics.ts';
import { labelName } from '../../model/question.ts';
import { own } from '../../text/json-text.ts';
import { fixed, percent, round, thousands } from '../../text/numbers.ts';
import type { Placed } from './labels.ts';
import { ListButton } from './list-button.tsx';
import { Capped, Move, Panel, type Row, Section, Table } from './parts.tsx';
import { earlierOf } from './sides.ts';

const MOST_ROWS = 10;

export const range = (interval: Interval | null): string =>
  interval ? `${Math.round(interval[0] * 100)}–${Math.round(interval[1] * 100)}%` : '–';

export const costText = (cost: number | null): string => (cost === null ? '–' : String(round(cost, 1)));

type Figure = [name: string, text: (reading: Reading) => string];

/** The figures that a question of this type, with these rules, has. */
export function figuresOf({ type, rules, automatic }: QuestionReport): Figure[] {
  const ofType: Record<QuestionReport['type'], Figure> = {
    noul: ['AUROC', ({ auroc = null }) => fixed(auroc)],
    choice: ['Other rate', ({ otherRate = null }) => percent(otherRate)],
    score: ['MAE', ({ mae = null }) => fixed(mae, 2)],
  };
  const escalation: Figure[] = [
    ['Automatic', (reading) => percent(reading.automatic?.share ?? null)],
    ['Right when automatic', (reading) => percent(reading.automatic?.accuracy ?? null)],
  ];
  return [
    ['Accuracy', ({ accuracy }) => percent(accuracy)],
    ['ECE', ({ ece }) => fixed(ece)],
    ['Brier', ({ brier }) => fixed(brier)],
    ...(type === 'choice' && rules.other.length === 0 ? [] : [ofType[type]]),
    ['Cost', ({ cost }) => costText(cost)],
    ...(automatic ? escalation : []),
  ];
}

export function Overview({ report, questions }: { report: Report; questions: Placed[] }): JSX.Element {
  const rows = questions.map(({ id, position, question }): Row => {
    const earlier = earlierOf(question);
    const move = (text: Figure[1]): JSX.Element => <Move from={earlier && text(earlier)} to={text(question)} />;
    const listed = (show: 'broken' | 'fixed' | 'wobble', { length }: string[]): ComponentChildren =>
      length === 0 ? (
        <span class="was">{question.paired ? 0 : '–'}</span>
      ) : (
        <ListButton filter={{ question: position, show }}>{length}</ListButton>
      );
    const { broken, fixed: mended, wobbles } = question;
    return [
      <>
        <a href={`#question-${position}`}>{id}</a> <span class="note">{question.type}</span>
      </>,
      thousands(question.n),
      move(({ accuracy }) => percent(accuracy)),
      range(question.accuracyInterval),
      move(({ ece }) => fixed(ece)),
      move(({ cost }) => costText(cost)),
      ...(report.baseline ? [listed('broken', broken), listed('fixed', mended), listed('wobble', wobbles)] : []),
    ];
  });
  const changes = report.baseline ? ['Broken', 'Fixed', 'Wobbles'] : [];
  return (
    <Section id="questions" title="Questions" note={report.baseline && 'baseline → today'}>
      <Table
        name="Figures per question"
        head={['Question', 'Cases', 'Accuracy', '95% interval', 'ECE', 'Cost', ...changes]}
        rows={rows}
      />
    </Section>
  );
}

function LongTable({ name, head, rows }: { name: string; head: string[]; rows: Row[] }): JSX.Element {
  return <Capped items={rows} most={MOST_ROWS} draw={(some) => <Table name={name} head={head} rows={[...some]} />} />;
}

export function Classes({ placed: { id, position, question } }: { placed: Placed }): JSX.Element {
  const { type, options, classes } = question;
  const earlier = earlierOf(question);
  const isLong = options.length > MOST_ROWS + 1;
  const f1At = (option: number): number => classes[options[option]!.label]!.f1 ?? 2;
  const order = isLong ? [...options.keys()].sort((a, b) => f1At(a) - f1At(b)) : [...options.keys()];
  const rows = order.map((option): Row => {
    const { label } = options[option]!;
    const [now, was] = [classes[label]!, own(earlier?.classes, label)];
    return [
      <ListButton filter={{ question: position, label: option }}>{labelName(type, label)}</ListButton>,
      thousands(now.n),
      <Move from={was && percent(was.recall, 0)} to={percent(now.recall, 0)} />,
      <Move from={was && percent(was.precision, 0)} to={percent(now.precision, 0)} />,
      <Move from={was && fixed(was.f1, 2)} to={fixed(now.f1, 2)} />,
    ];
  });
  return (
    <Panel title="Classes" note={isLong && 'The lowest F1 first.'}>
      <LongTable name={`${id}: classes`} head={['Label', 'Cases', 'Recall', 'Precision', 'F1']} rows={rows} />
    </Panel>
  );
}

export function Slices({ placed, tags }: { placed: Placed; tags: Map<string, number> }): JSX.Element | null {
  const { id, position, question } = placed;
  const [accuracy, ...others] = figuresOf(question);
  const cells = (reading: Reading): string[] => [
    thousands(reading.n),
    accuracy![1](reading),
    range(reading.accuracyInterval),
    ...others.map(([, text]) => text(reading)),
  ];
  const sources = question.bySource.some(({ source }) => source !== null) ? question.bySource : [];
  const rows = [
    ...sources.map(
      ({ source, reading }): Row => [
        <ListButton filter={{ question: position, source: source ?? '' }}>{source ?? 'no source'}</ListButton>,
        ...cells(reading),
      ],
    ),
    ...question.byTag.map(
      ({ tag, reading }): Row => [
        <ListButton filter={{ question: position, tag: tags.get(tag) }}>#{tag}</ListButton>,
        ...cells(reading),
      ],
    ),
  ];
  if (rows.length === 0) return null;
  const head = ['Source or #tag', 'Cases', 'Accuracy', '95% interval', ...others.map(([name]) => name)];
  return (
    <Panel title="By source and tag" note={sources.length > 0 && 'Only shadow cases stand for production.'}>
      <LongTable name={`${id}: by source and tag`} head={head} rows={rows} />
    </Panel>
  );
}
