import { accuracySentence, className, setSentences, settingSentences } from '../commands/report/phrases.ts';
import type { ClassShift, Report } from '../commands/report/types.ts';
import type { Verdict } from '../model/reason.ts';
import type { Release } from '../model/release.ts';
import { markdownText } from '../text/markdown.ts';
import { fixed, percent, signed, thousands } from '../text/numbers.ts';
import { clip, plain } from '../text/strings.ts';
import { count } from '../text/words.ts';
import { caseRow, caseWords, exhibitsWith, firstShowing } from './case-rows.ts';
import { type Block, editItem, folded, joined, list, type Room, section, table, text } from './markdown-parts.ts';
import { nextSteps } from './next-steps.ts';
import { costPhrase, type Exhibit, exhibitsOf, levelMeaning, usagePhrase } from './phrases.ts';

/** GitHub refuses a comment of over 65,536 characters. The rest is left for whoever posts it. */
const MOST_BYTES = 64_000;
const ALL = Number.POSITIVE_INFINITY;

/** The fullest of these that fits is used. The last fits whatever the report holds. */
const ROOMS: Room[] = [
  { items: 30, cases: 25, notices: ALL, characters: 1000 },
  { items: 15, cases: 8, notices: ALL, characters: 500 },
  { items: 8, cases: 3, notices: ALL, characters: 300 },
  { items: 8, cases: 3, notices: 100, characters: 300 },
  { items: 3, cases: 2, notices: 20, characters: 160 },
  { items: 1, cases: 1, notices: 10, characters: 60 },
];

const MARKS: Record<Verdict, string> = {
  green: '🟢',
  red: '🔴',
  tradeoff: '🟡',
  review: '🟡',
  incomplete: '🟣',
  'no-baseline': '🔵',
};

function verdictBlocks(report: Report, room: Room): Block[] {
  const { verdict, summary, standing, notices, skipped } = report;
  // The summary already gives the cost.
  const reasons = report.reasons.filter(({ kind }) => kind !== 'cost');
  const accuracy = accuracySentence(report);
  const isOverruled = standing?.allowed === false && verdict === 'green';
  const word = `${verdict.toUpperCase()}${isOverruled ? ' against the target, but stopped' : ''}`;
  const isAccepted = standing?.allowed && verdict !== 'green';
  return [
    `## ${isOverruled ? MARKS.red : MARKS[verdict]} jevreg: ${word}${isAccepted ? ', accepted' : ''}`,
    `**${summary}**${accuracy ? ` ${text(accuracy, room)}` : ''}`,
    standing?.text && `> ${standing.allowed ? '✅' : '⛔'} ${text(standing.text, room)}`,
    list(reasons, room.items, (reason) => {
      const meaning = levelMeaning(report, reason);
      return `${text(reason.text, room)}${meaning ? `<br><i>${text(clip(meaning, 200), room)}</i>` : ''}`;
    }),
    ...notices.slice(0, room.notices).map((notice) => `> ⚠️ ${text(notice, room)}`),
    notices.length > room.notices && `> ⚠️ … and ${count(notices.length - room.notices, 'more notice')}`,
    folded(
      `⚠️ ${count(skipped.length, 'case')} skipped`,
      list(skipped, room.notices, ({ id, reason }) => text(`${id}: ${reason}`, room)),
      skipped.length > room.notices && '`jevreg check --verbose` lists them all.',
    ),
  ];
}

function releaseItem({ release, parents, verdict, forced, reason, costChange, record }: Release, room: Room): string {
  const how =
    parents.length === 0 ? 'a first baseline, compared with nothing' : `${verdict}, cost ${signed(costChange)}`;
  const given = [...record.lost.map((lost) => `Lost: ${lost}`), ...record.review.map((it) => `Not vouched for: ${it}`)];
  return joined([
    `<b>${text(release, room)}</b> (${forced ? '**forced**: ' : ''}${text(how, room)}). ${reason === null ? 'No reason given.' : `Reason: ${text(reason, room)}`}`,
    list(given, room.items, (line) => text(line, room)),
  ]).replace(/\n+/g, '\n  ');
}

function tradeBlocks(report: Report, room: Room): Block[] {
  const shifts = (heading: string, classes: readonly ClassShift[]): Block =>
    table([heading, 'Right before:', 'Right now:', 'Of:', 'Cost:', 'Size'], classes, room.items, (shift) => [
      text(className(report, shift.question, shift.label), room),
      ...[shift.rightBefore, shift.rightAfter, shift.n].map(thousands),
      signed(shift.costChange),
      shift.systematic ? '**systematic**' : 'a case or two',
    ]);
  const tables = [shifts('Lost', report.losers), shifts('Won', report.winners)];
  return [...tables, tables.some(Boolean) && `${costPhrase(report)}.`];
}

function caseTable(report: Report, exhibits: readonly Exhibit[], room: Room): Block {
  return table(['Case', 'Line:', 'Label', 'Before', 'Now', 'Text'], exhibits, room.cases, (exhibit) => {
    const { label, before, after } = caseRow(report, exhibit);
    const { id, line } = exhibit.item;
    const cells = [id, String(line), `${exhibit.question}: ${label}`, before ?? '–', after, caseWords(exhibit, 200)];
    return cells.map((cell) => text(cell, room));
  });
}

interface Groups {
  behind: { heading: string; exhibits: Exhibit[] }[];
  others: [title: string, exhibits: Exhibit[]][];
}

function groupsOf(report: Report): Groups {
  const isNew = firstShowing();
  const behind = report.reasons
    .map((reason) => ({
      heading:
        reason.question && reason.label ? className(report, reason.question, reason.label) : 'Other changes in cost',
      exhibits: exhibitsOf(report, reason).filter(isNew),
    }))
    .filter(({ exhibits }) => exhibits.length > 0);
  const titles = { broken: 'Also broken', fixed: 'Fixed', wobble: 'Set aside as noise' } as const;
  const others = Object.entries(titles).map(([change, title]): Groups['others'][number] => [
    behind.length === 0 && change === 'broken' ? 'Broken' : title,
    exhibitsWith(report, change as keyof typeof titles).filter(isNew),
  ]);
  return { behind, others };
}

function caseBlocks(report: Report, { behind, others }: Groups, room: Room): Block[] {
  return [
    ...behind
      .slice(0, room.items)
      .flatMap(({ heading, exhibits }) => [`<b>${text(heading, room)}</b>`, caseTable(report, exhibits, room)]),
    behind.length > room.items && `… and ${count(behind.length - room.items, 'more class', 'more classes')}`,
    ...others.map(([title, exhibits]) =>
      folded(`${title}: ${count(exhibits.length, 'case')}`, caseTable(report, exhibits, room)),
    ),
  ];
}

function figureBlocks({ questions, questionIds }: Report, room: Room): Block[] {
  const answered = questionIds.filter((id) => questions[id]!.n > 0);
  const findings = answered.flatMap((id) => questions[id]!.findings.map((finding) => `${id}: ${finding.text}`));
  const headings = ['Question', 'Cases:', 'Accuracy:', '95% interval:', 'Was:', 'ECE (chance):', 'Broken:', 'Fixed:'];
  return [
    table(headings, answered, room.items, (id) => {
      const { n, accuracy, accuracyInterval, paired, ece, chanceEce, broken, fixed: mended } = questions[id]!;
      return [
        text(id, room),
        thousands(n),
        percent(accuracy),
        accuracyInterval!.map((bound) => percent(bound, 0)).join('–'),
        // With unpaired cases, the baseline's accuracy is of another set.
        percent(paired?.after.n === n ? paired.before.accuracy : null),
        `${fixed(ece)} (${fixed(chanceEce)})`,
        ...[broken, mended].map(({ length }) => (paired ? thousands(length) : '–')),
      ];
    }),
    folded(
      `What the figures suggest: ${count(findings.length, 'finding')}`,
      list(findings, room.items, (finding) => text(finding, room)),
    ),
  ];
}

function draft(report: Report, groups: Groups, room: Room): string {
  const { baseline, run } = report;
  const changes = [...settingSentences(report), ...setSentences(report, room.cases)];
  const steps = nextSteps(report).map(({ command, purpose }) => plain(clip(`${command}  # ${purpose}`, 1000)));
  const facts = [
    run.suite !== '.' && run.suite,
    count(report.caseCount, 'case'),
    report.model,
    usagePhrase(report),
    baseline && `baseline ${baseline.release} (${baseline.date.slice(0, 10)})`,
    run.against !== null && `against ${run.against}`,
  ];
  return joined([
    ...verdictBlocks(report, room),
    section(
      `Accepted since ${text(run.against ?? '', room)}`,
      list(report.acceptedSince.toReversed(), room.items, (release) => releaseItem(release, room)),
    ),
    section('Lost and won', ...tradeBlocks(report, room)),
    section(
      'What changed',
      list(report.edits, room.items, (edit) => editItem(edit, room)),
      list(changes, room.items, (change) => text(change, room)),
    ),
    section('Cases', ...caseBlocks(report, groups, room)),
    section('Figures', ...figureBlocks(report, room)),
    section('Next', steps.length > 0 && ['```sh', ...steps, '```'].join('\n')),
    `<sub>${facts.flatMap((fact) => (fact ? [text(fact, room)] : [])).join(' · ')}</sub>`,
  ]);
}

/** The report as a pull request comment or a job summary. */
export function renderMarkdown(report: Report): string {
  const groups = groupsOf(report);
  let markdown = '';
  for (const room of ROOMS) {
    markdown = draft(report, groups, room);
    if (Buffer.byteLength(markdown) <= MOST_BYTES) break;
  }
  return `${markdown}\n`;
}

/** For a run that gave no report. */
export function renderMarkdownFailure(problems: readonly string[]): string {
  const items = list(problems, 12, (problem) => markdownText(clip(problem, 400)));
  return `${joined([`## ${MARKS.red} jevreg could not run`, '**Nothing was judged.**', items])}\n`;
}
