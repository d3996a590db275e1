import { accuracySentence } from '../commands/report/phrases.ts';
import type { Report } from '../commands/report/types.ts';
import { labelName } from '../model/question.ts';
import type { Reason } from '../model/reason.ts';
import { groupBy } from '../text/lists.ts';
import { percent } from '../text/numbers.ts';
import { plain } from '../text/strings.ts';
import { count, some } from '../text/words.ts';
import { caseRow, caseWords } from './case-rows.ts';
import { exhibitsOf, levelMeaning } from './phrases.ts';

/** Past this many, a failure names its cases by id alone. */
const MOST_DESCRIBED = 50;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

interface Test {
  name: string;
  outcome?: { tag: 'failure' | 'error' | 'skipped'; message: string; type?: string; lines?: readonly string[] };
  output?: string[];
}

interface TestSuite {
  name: string;
  tests: Test[];
}

function xmlText(text: string): string {
  return (
    plain(text)
      .replace(/[\ufffe\uffff]/g, '\ufffd')
      // Jenkins and GitLab attach the file that a test's output names this way.
      .replaceAll('[[ATTACHMENT|', '[[ ATTACHMENT|')
      .replace(/[&<>"]/g, (character) => ENTITIES[character]!)
  );
}

function testLines(classname: string, { name, outcome, output = [] }: Test): string[] {
  const body = (lines: readonly string[]): string => lines.map(xmlText).join('\n');
  const { tag, message = '', type, lines = [] } = outcome ?? {};
  return [
    `    <testcase classname="${xmlText(classname)}" name="${xmlText(name)}">`,
    ...(tag
      ? [`      <${tag} message="${xmlText(message)}"${type ? ` type="${type}"` : ''}>${body(lines)}</${tag}>`]
      : []),
    ...(output.length > 0 ? [`      <system-out>${body(output)}</system-out>`] : []),
    '    </testcase>',
  ];
}

function documentOf(suites: readonly TestSuite[]): string {
  const totals = (tests: readonly Test[]): string => {
    const having = (tag: string): number => tests.filter(({ outcome }) => outcome?.tag === tag).length;
    return `tests="${tests.length}" failures="${having('failure')}" errors="${having('error')}" skipped="${having('skipped')}"`;
  };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="jevreg" ${totals(suites.flatMap(({ tests }) => tests))}>`,
    ...suites.flatMap(({ name, tests }) => [
      `  <testsuite name="${xmlText(name)}" ${totals(tests)}>`,
      ...tests.flatMap((test) => testLines(name, test)),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n');
}

function reasonLines(report: Report, reason: Reason): string[] {
  const described = exhibitsOf(report, reason).slice(0, MOST_DESCRIBED);
  const named = new Set(described.map(({ item }) => item.id));
  const rest = reason.cases.filter((id) => !named.has(id));
  const meaning = levelMeaning(report, reason);
  return [
    reason.text,
    ...(meaning ? [meaning] : []),
    ...described.map(
      (exhibit) =>
        `- ${exhibit.item.id} (${report.run.casesFile}:${exhibit.item.line}) ${caseRow(report, exhibit).sentence}: ${caseWords(exhibit, 200)}`,
    ),
    ...(rest.length > 0 ? [`${described.length > 0 ? 'And' : 'Cases:'} ${some(rest, rest.length)}`] : []),
  ];
}

/** One test per question and class, and one for the verdict, which holds whatever belongs to no class. */
export function renderJunit(report: Report): string {
  const { verdict, summary, reasons, questions, questionIds, standing, run } = report;
  const isJudged = verdict !== 'incomplete' && verdict !== 'no-baseline';
  // Two suites in one pipeline may share a question's id.
  const prefix = run.suite === '.' ? 'jevreg' : `jevreg.${run.suite}`;
  const byClass = groupBy(reasons, ({ question, label }) => JSON.stringify([question, label]));
  const placed = new Set<Reason>();

  function classTest(id: string, label: string): Test {
    const { type, classes } = questions[id]!;
    const { n, recall, precision } = classes[label]!;
    const name = labelName(type, label);
    const own = byClass.get(JSON.stringify([id, label])) ?? [];
    const output = [`${count(n, 'case')}, recall ${percent(recall)}, precision ${percent(precision)}`];
    for (const reason of own) placed.add(reason);
    if (own[0]) {
      const lines = own.flatMap((reason) => reasonLines(report, reason));
      return { name, output, outcome: { tag: 'failure', type: own[0].kind, message: own[0].text, lines } };
    }
    if (!isJudged) return { name, output, outcome: { tag: 'skipped', message: summary } };
    return n > 0 ? { name, output } : { name, outcome: { tag: 'skipped', message: 'No case has this label.' } };
  }

  const suites = questionIds.map((id) => ({
    name: `${prefix}.${id}`,
    tests: questions[id]!.options.map(({ label }) => classTest(id, label)),
  }));
  const lines = reasons.flatMap((reason) => (placed.has(reason) ? [reason.text] : reasonLines(report, reason)));
  const overall: Test = {
    name: 'verdict',
    outcome:
      verdict === 'green'
        ? undefined
        : { tag: isJudged ? 'failure' : 'error', type: verdict, message: `${verdict}: ${summary}`, lines },
    output: [
      ...[summary, standing?.text, accuracySentence(report)].filter((line) => typeof line === 'string'),
      ...report.notices,
      ...report.skipped.map(({ id, reason }) => `Skipped ${id}: ${reason}`),
    ],
  };
  return documentOf([{ name: prefix, tests: [overall] }, ...suites]);
}

/** For a run that gave no report. */
export function renderJunitFailure(problems: readonly string[]): string {
  const outcome = { tag: 'error', type: 'not-run', message: problems[0] ?? '', lines: problems } as const;
  return documentOf([{ name: 'jevreg', tests: [{ name: 'verdict', outcome }] }]);
}
