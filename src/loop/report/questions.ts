import type { ComparedQuestion } from '../../gate/compare.ts';
import { wording } from '../../gate/edits.ts';
import { findingsOf } from '../../metrics/findings.ts';
import { type Reading, readingOf } from '../../metrics/reading.ts';
import { type Scored, scoreRun } from '../../metrics/scored.ts';
import { groupBy } from '../../metrics/statistics.ts';
import { SOURCES } from '../../suite/cases.ts';
import type { Trial } from '../trial.ts';
import { kindOfChange, underTodaysNames } from './cases.ts';
import type { CaseChange, QuestionReport } from './types.ts';

function pairedReadings(compared: ComparedQuestion | undefined, whole: Reading): QuestionReport['paired'] {
  if (!compared || compared.sides[1].length === 0) return null;
  const [before, after] = compared.sides;
  return {
    before: readingOf(underTodaysNames(compared), before),
    after: after.length === whole.n ? whole : readingOf(compared.after, after),
  };
}

export function questionReport({ suite, today: { run }, rulings }: Trial, position: number): QuestionReport {
  const question = run.questions[position]!;
  const compared = rulings[0]!.comparison?.questions.find((other) => other.position === position);
  const scored = scoreRun(run, position);
  const reading = readingOf(question, scored);
  const changes = groupBy(compared?.changes ?? [], kindOfChange);
  const ids = (kind: CaseChange): string[] => (changes.get(kind) ?? []).map(({ pair }) => run.cases[pair.at]!.id);
  const bySource = groupBy(scored, ({ at }) => suite.cases[at]!.source ?? null);
  const byTag = new Map<string, Scored[]>();
  for (const item of scored) {
    for (const tag of suite.cases[item.at]!.tags) byTag.get(tag)?.push(item) ?? byTag.set(tag, [item]);
  }
  const readingOfSome = (some: Scored[]): Reading =>
    some.length === scored.length ? reading : readingOf(question, some);
  return {
    type: question.type,
    instructions: wording(question.instructions),
    options: question.options.map((label, option) => ({ label, description: wording(question.descriptions[option]) })),
    rules: question.rules,
    ...reading,
    findings: findingsOf(question, reading),
    costChange: compared?.costChange ?? null,
    broken: ids('broken'),
    fixed: ids('fixed'),
    wobbles: ids('wobble'),
    moved: ids('moved'),
    escalated: ids('escalated'),
    automated: ids('automated'),
    paired: pairedReadings(compared, reading),
    bySource: [...SOURCES, null]
      .filter((source) => bySource.has(source))
      .map((source) => ({ source, reading: readingOfSome(bySource.get(source)!) })),
    byTag: [...byTag.keys()].sort().map((tag) => ({ tag, reading: readingOfSome(byTag.get(tag)!) })),
  };
}
