import type { JSX } from 'preact';
import type { ClassTrend, Since } from '../../commands/report/types.ts';
import { dayOf } from '../../suite/release-entry.ts';
import { own } from '../../text/json-text.ts';
import { groupBy, type NonEmpty, unique } from '../../text/lists.ts';
import type { ListedQuestion } from '../phrases.ts';
import { editItem } from './changes.tsx';
import { Line, scale } from './chart.tsx';
import { MOST_ROWS } from './figures.tsx';
import { GROUP_KEYS } from './groups.ts';
import { CappedList, ListButton, LongTable, Panel, type TableRow } from './parts.tsx';
import { phrase, Say, say } from './phrase.tsx';
import { releaseNumber } from './trend.tsx';

const MOST_RECENT = 6;
const MOST_COLUMNS = 14;
const MOST_ITEMS = 4;

type Fallen = ClassTrend & { since: Since };

/** The cases right at every release, on a scale from none of the class to all of it. */
function Sparkline({ trend: { n, right }, releases }: { trend: ClassTrend; releases: string[] }): JSX.Element {
  const [x, y] = [scale([0, releases.length - 1], [2, 88]), scale([0, n], [20, 2])];
  const points = releases.flatMap((release, at) => {
    const count = own(right, release) ?? null;
    return count === null ? [] : [[x(at), y(count)]];
  });
  return (
    <svg class="sparkline" viewBox="0 0 90 22" aria-hidden="true">
      <Line side="today" points={points} />
    </svg>
  );
}

/** One release, with its reason and edits, and the classes that have been worse since it. */
function Fall({
  question: { id, type },
  classes,
}: {
  question: ListedQuestion;
  classes: NonEmpty<Fallen>;
}): JSX.Element {
  const [{ since }] = classes;
  const relevantEdits = since.edits.filter(({ question }) => question === null || question === id);
  return (
    <li>
      <Say as="h4" text={phrase('historyView.release', { ...since, day: dayOf(since) })} />
      {classes.map(({ label, since }) => (
        <p>
          <strong>
            {say('historyView.worseSince', {
              subject: phrase('common.label', { type, label }),
              release: since.release,
            })}
          </strong>{' '}
          {say('historyView.loss', since)}{' '}
          <ListButton filter={{ group: GROUP_KEYS.fall(id, label) }}>
            {say('html.caseCount', { n: since.cases.length })}
          </ListButton>
        </p>
      ))}
      <Say as="blockquote" text={phrase('historyView.reason', since)} />
      <CappedList
        class="edits"
        items={relevantEdits.length > 0 ? relevantEdits : since.edits}
        most={MOST_ITEMS}
        item={editItem}
      />
    </li>
  );
}

export function ClassTrends({ question }: { question: ListedQuestion }): JSX.Element | null {
  const { id, type, trend = [], classTrends = [] } = question;
  const releases = trend
    .map(({ release }) => release)
    .filter((release) => classTrends.some(({ right }) => own(right, release) !== null));
  if (releases.length < 2) return null;
  const belowBest = ({ right }: ClassTrend): number =>
    Math.max(...Object.values(right).map(Number)) - (right.today ?? 0);
  const classes = classTrends.toSorted(
    (a, b) => (b.since?.loss ?? 0) - (a.since?.loss ?? 0) || belowBest(b) - belowBest(a),
  );
  const fallen = classes.filter((each): each is Fallen => each.since !== null);
  const notable = [...releases.slice(-MOST_RECENT), ...fallen.flatMap(({ since }) => [since.best, since.release])];
  const wanted = unique(notable).slice(0, MOST_COLUMNS);
  const columns = releases.filter((release) => wanted.includes(release));
  const rows = classes.map((each): TableRow => {
    const { label, n, right, since } = each;
    const count = (release: string): JSX.Element | number | string => {
      const shown = own(right, release) ?? '–';
      const hasFallen = since?.steps.some((step) => step.release === release);
      return hasFallen ? <span class="chip bad">{`▼ ${shown}`}</span> : shown;
    };
    return [
      <ListButton filter={{ question: id, label }}>{say('common.label', { type, label })}</ListButton>,
      n,
      <Sparkline trend={each} releases={releases} />,
      ...columns.map(count),
    ];
  });
  const names = columns.map((release) => <Say text={releaseNumber(release)} />);
  const head = [say('html.label'), say('html.caseTotal'), say('html.allReleases'), ...names];
  return (
    <Panel title={say('html.classTrends')} note={say('html.classTrendsKey')}>
      <LongTable name={phrase('html.classTrendsTable', { id })} head={head} rows={rows} most={MOST_ROWS} />
      <CappedList
        class="falls"
        items={[...groupBy(fallen, ({ since }) => since.release).values()]}
        most={MOST_ITEMS}
        item={(some) => <Fall question={question} classes={some} />}
      />
    </Panel>
  );
}
