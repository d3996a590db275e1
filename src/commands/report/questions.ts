import type { ComparedQuestion } from '../../gate/compare.ts';
import { wording } from '../../gate/edits.ts';
import { findingsOf } from '../../metrics/findings.ts';
import { type Reading, readingOf } from '../../metrics/reading.ts';
import { type Scored, scoreRun } from '../../metrics/scored.ts';
import { type Case, SOURCES } from '../../model/case.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { groupBy } from '../../text/lists.ts';
import type { Trial } from '../judge/judge-suite.ts';
import { kindOfChange, underTodaysNames } from './cases.ts';
import type { CaseChange, QuestionReport } from './types.ts';

function pairedReadings(
  compared: ComparedQuestion | undefined,
  scored: readonly Scored[],
  whole: Reading,
): QuestionReport['paired'] {
  if (!compared) return null;
  const unpaired = new Set(compared.unpaired);
  const shared = compared.sides?.[1] ?? scored.filter(({ at }) => !unpaired.has(at));
  if (shared.length === 0) return null;
  const after = shared.length === whole.n ? whole : readingOf(compared.after, shared);
  return { before: compared.sides ? readingOf(underTodaysNames(compared), compared.sides[0]) : after, after };
}

type Slices = Pick<QuestionReport, 'bySource' | 'byTag'>;

function slicesOf(cases: readonly Case[], question: RuledQuestion, scored: readonly Scored[]): Slices {
  const bySource = groupBy(scored, ({ at }) => cases[at]!.source ?? null);
  const byTag = groupBy(
    scored.flatMap((item) => cases[item.at]!.tags.map((tag) => ({ tag, item }))),
    ({ tag }) => tag,
  );
  return {
    bySource: [...SOURCES, null]
      .filter((source) => bySource.has(source))
      .map((source) => ({ source, reading: readingOf(question, bySource.get(source)!) })),
    byTag: [...byTag.keys()].sort().map((tag) => ({
      tag,
      reading: readingOf(
        question,
        byTag.get(tag)!.map(({ item }) => item),
      ),
    })),
  };
}

export function questionReport({ suite, today: { run }, rulings }: Trial, position: number): QuestionReport {
  const question = run.questions[position]!;
  const compared = rulings[0]!.comparison?.questions.find((other) => other.position === position);
  const scored = scoreRun(run, position);
  const reading = readingOf(question, scored);
  const changes = groupBy(compared?.changes ?? [], kindOfChange);
  const ids = (kind: CaseChange): string[] => (changes.get(kind) ?? []).map(({ pair }) => run.cases[pair.at]!.id);
  let slices: Slices | undefined;
  const sliced = (): Slices => (slices ??= slicesOf(suite.cases, question, scored));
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
    paired: pairedReadings(compared, scored, reading),
    // Worked out when read, since the default terminal report shows neither.
    get bySource() {
      return sliced().bySource;
    },
    get byTag() {
      return sliced().byTag;
    },
  };
}
