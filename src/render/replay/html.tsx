import type { JSX } from 'preact';
import type { ReplayResult } from '../../commands/replay/result.ts';
import { Capped, Panel, Section, sentenceItem, Table, type TableRow } from '../html/parts.tsx';
import { phrase, Say, say } from '../html/phrase.tsx';
import { MovesPicture } from '../traffic/moves.tsx';
import { renderTrafficPage } from '../traffic/page.tsx';
import { closingMessages, drawMessage, exampleMove, type ReplayView, replayViews } from './rows.ts';

const MOST_CLASSES = 12;
const MOST_EXAMPLES = 9;

function classRow({ isWorse, name, cells }: ReplayView['rows'][number]): TableRow {
  const title = isWorse ? (
    <strong class="bad">
      ✕ <Say text={name} />
    </strong>
  ) : (
    <Say text={name} />
  );
  return [title, ...cells.map((cell) => <Say text={cell} />)];
}

function ReplaySection({ view, position }: { view: ReplayView; position: number }): JSX.Element {
  const head = view.head.map((name) => <Say text={name} />);
  const example = (each: ReplayView['examples'][number]): JSX.Element => (
    <li>
      <Say as="span" class="note" text={exampleMove(view, each)} />
      <p>{each.text}</p>
    </li>
  );
  return (
    <Section id={`question-${position}`} title={view.id}>
      <ul class="sentences">{view.sentences.map(sentenceItem)}</ul>
      <div class="traffic-parts">
        {view.moves.length > 0 && (
          <Panel title={say('traffic.moves')}>
            <MovesPicture moves={view.moves} type={view.type} />
          </Panel>
        )}
        <Panel title={say('replay.classes')}>
          <Capped
            items={view.rows}
            most={MOST_CLASSES}
            draw={(some) => <Table name={phrase('replay.classes')} head={head} rows={some.map(classRow)} />}
          />
        </Panel>
      </div>
      {view.examples.length > 0 && (
        <Panel title={say('replay.examples')}>
          <Capped
            items={view.examples}
            most={MOST_EXAMPLES}
            draw={(some) => <ul class="examples">{some.map(example)}</ul>}
          />
        </Panel>
      )}
    </Section>
  );
}

export function replayHtml(result: ReplayResult): string {
  return renderTrafficPage({
    command: 'replay',
    language: result.language,
    verdict: result.verdict,
    summary: result.summaryMessage,
    facts: drawMessage(result) ?? '',
    reasons: [...result.worse, ...result.missing],
    findings: closingMessages(result),
    notices: result.noticeMessages,
    children: replayViews(result).map((view, position) => <ReplaySection view={view} position={position} />),
  });
}
