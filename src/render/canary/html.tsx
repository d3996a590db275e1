import type { JSX } from 'preact';
import type { CanaryResult } from '../../commands/canary/result.ts';
import { Bar, LongTable, Panel, Section, Table, type TableRow } from '../html/parts.tsx';
import { phrase, Say, say } from '../html/phrase.tsx';
import { MovesPicture } from '../traffic/moves.tsx';
import { renderTrafficPage } from '../traffic/page.tsx';
import { type CanaryView, canaryViews, markedText, otherFindings, readMessage, type ShownShare } from './rows.ts';

const MOST_CLASSES = 12;

function ShareCell(shown: ShownShare): JSX.Element {
  const Tag = shown.mark ? 'strong' : 'span';
  return <Tag class={shown.mark === 'worse' ? 'move bad' : 'move'}>{markedText(shown)}</Tag>;
}

function ClassTable({ classes, hasActual }: CanaryView): JSX.Element {
  const longest = Math.max(
    0.01,
    ...classes.flatMap(({ share: { pair } }) => [pair.before.share ?? 0, pair.after.share ?? 0]),
  );
  const head = [say('canary.class'), say('canary.measure', { kind: 'share' })];
  if (hasActual) head.push(say('canary.measure', { kind: 'agreement' }));
  const row = ({ name, share, agreement }: CanaryView['classes'][number]): TableRow => [
    <Say text={name} />,
    <>
      <Bar share={(share.pair.after.share ?? 0) / longest} was={(share.pair.before.share ?? 0) / longest} />{' '}
      <ShareCell {...share} />
    </>,
    ...(hasActual ? [<ShareCell {...agreement} />] : []),
  ];
  return <LongTable name={phrase('canary.classes')} head={head} rows={classes.map(row)} most={MOST_CLASSES} />;
}

function QuestionSection({ view, position }: { view: CanaryView; position: number }): JSX.Element {
  const { id, question, figures, classes, pictures } = view;
  return (
    <Section id={`question-${position}`} title={id}>
      <div class="traffic-parts">
        {classes.length > 0 && (
          <Panel title={say('canary.classes')} note={say('canary.barNote')}>
            <ClassTable {...view} />
          </Panel>
        )}
        {pictures.map(({ title, note, moves }) => (
          <Panel title={<Say text={title} />} note={<Say text={note} />}>
            <MovesPicture moves={moves} type={question.type} />
          </Panel>
        ))}
        {figures.length > 0 && (
          <Panel title={say('canary.overall')}>
            <Table
              name={phrase('canary.overall')}
              head={[say('canary.figure'), say('canary.beforeAndAfter')]}
              rows={figures.map(({ name, pair, mark }) => [<Say text={name} />, <ShareCell pair={pair} mark={mark} />])}
            />
          </Panel>
        )}
      </div>
    </Section>
  );
}

export function canaryHtml(result: CanaryResult): string {
  return renderTrafficPage({
    command: 'canary',
    language: result.language,
    verdict: result.verdict,
    summary: result.summaryMessage,
    facts: readMessage(result),
    reasons: result.worse,
    findings: otherFindings(result),
    notices: result.noticeMessages,
    children: canaryViews(result).map((view, position) => <QuestionSection view={view} position={position} />),
  });
}
