import { type Blame, smallestUndo, verdictOf } from '../analysis/blame.ts';
import { type Asker, withAsker } from '../answers/asker.ts';
import { isBroken, isFixed, isHarm } from '../gate/changes.ts';
import { type Comparison, firmCost } from '../gate/compare.ts';
import { type Edit, withoutOptions } from '../gate/edits.ts';
import type { Reason } from '../model/reason.ts';
import type { Suite } from '../suite/suite.ts';
import { groupBy } from '../text/lists.ts';
import { openSuite, runTrial, type TrialOptions } from './judge/judge-suite.ts';
import { buildReport } from './report/build.ts';
import type { Report } from './report/types.ts';
import { findBlame, suspectsOf, undoEach } from './why/blame.ts';
import { Laboratory } from './why/experiments.ts';

export interface WhyOptions extends Omit<TrialOptions, 'fresh'> {
  /** Count the requests and send none of them. */
  dryRun?: boolean;
  /** Called before the changed cases are asked. */
  onPlan?(plan: { requests: number; cases: number; edits: number }): void;
}

/** Case ids, with the question that each changed on. */
export interface Effect {
  broken: string[];
  fixed: string[];
  /** Every firm change, those that only move the cost included. */
  changes: { id: string; question: string }[];
  costChange: number;
}

export interface Explanation {
  /** What each edit does by itself. */
  edits: (Edit & Effect)[];
  /** Cases that only several edits explain. With `together`, undoing any one of them brings the cases back. */
  combinations: ({ edits: Edit[]; how: 'together' | 'unclear' } & Effect)[];
  /** The fewest edits to take back, and what that is expected to give; null where nothing could be worked out. */
  undo: {
    edits: Edit[];
    verdict: 'red' | 'tradeoff' | 'green';
    /** How many pinned cases and limits would still fail, or fail again. */
    failures: number;
    costChange: number;
    broken: number;
    fixed: number;
  } | null;
  /** What the first round of experiments takes. */
  plannedRequests: number;
  requests: number;
  /** Why some experiments have no answer. */
  missing: Reason[];
  notices: string[];
  /** Today's check. */
  report: Report;
}

function effectOf({ pairing }: Comparison, blames: readonly Blame[]): Effect {
  const idOf = ({ change }: Blame): string => pairing.today.cases[change.pair.at]!.id;
  const ids = (test: typeof isBroken): string[] => [...new Set(blames.filter(({ change }) => test(change)).map(idOf))];
  const changes = blames
    .toSorted((a, b) => Number(isHarm(b.change)) - Number(isHarm(a.change)))
    .map((blame) => ({ id: idOf(blame), question: blame.question.after.id }));
  return {
    broken: ids(isBroken),
    fixed: ids(isFixed),
    changes,
    costChange: firmCost(blames.map(({ change }) => change)),
  };
}

function conclude(
  comparison: Comparison,
  edits: Edit[],
  blames: Blame[],
): Pick<Explanation, 'edits' | 'combinations' | 'undo'> {
  const joint = groupBy(
    blames.filter(({ how }) => how !== 'each'),
    (blame) => `${blame.how} ${blame.edits.map((edit) => edits.indexOf(edit))}`,
  );
  // Bias and ECE can grow with no decision changed, and then there is no case to try the edits on.
  const drifted = comparison.questions.filter(
    ({ declines }) => declines.length > 0 && declines.every(({ changes }) => changes.length === 0),
  );
  const required = drifted.flatMap(({ after }) => {
    const own = edits.filter(({ question }) => question === after.id);
    return own.length > 0 ? own : edits.filter(({ question }) => question === null);
  });
  const forecast = smallestUndo(comparison, blames, [...new Set(required)]);
  const { undo, failures, costChange, remaining } = forecast;
  const left = effectOf(comparison, remaining);
  return {
    edits: edits.map((edit) => ({
      ...withoutOptions(edit),
      ...effectOf(
        comparison,
        blames.filter((blame) => blame.how === 'each' && blame.edits.includes(edit)),
      ),
    })),
    combinations: Array.from(joint.values(), (group) => ({
      edits: group[0]!.edits.map(withoutOptions),
      how: group[0]!.how as 'together' | 'unclear',
      ...effectOf(comparison, group),
    })),
    undo: {
      edits: undo.map(withoutOptions),
      verdict: verdictOf(forecast),
      failures,
      costChange,
      broken: left.broken.length,
      fixed: left.fixed.length,
    },
  };
}

async function explain(asker: Asker, options: WhyOptions): Promise<Explanation> {
  const trial = await runTrial(asker, options);
  const report = buildReport(trial, { ...asker.usage }, options);
  const { comparison } = trial.rulings[0]!;
  const nothing = {
    edits: [],
    combinations: [],
    undo: null,
    plannedRequests: 0,
    requests: report.requests,
    missing: [],
    notices: [],
    report,
  };
  if (!comparison || report.verdict === 'incomplete') return nothing;
  const { edits, cases } = suspectsOf(comparison);
  const laboratory = new Laboratory(asker, comparison, !trial.today.recorded);
  const first = undoEach(laboratory, cases);
  options.onPlan?.({
    requests: first.requests,
    cases: new Set(cases.map(({ change }) => change.pair.at)).size,
    edits: edits.length,
  });
  if (options.dryRun) return { ...nothing, plannedRequests: first.requests };
  const blames = await findBlame(laboratory, cases, await first.run());
  const notices = [
    ...(trial.today.recorded && blames.some(({ how }) => how === 'unclear')
      ? [
          'Recorded answers cannot be asked again, so edits to one question cannot be told apart. Run without --answers.',
        ]
      : []),
    ...(laboratory.isOldModelGone
      ? [
          `The service no longer answers with ${comparison.pairing.baseline.model}, so the model is blamed for what no other edit explains.`,
        ]
      : []),
  ];
  const done = { ...nothing, plannedRequests: first.requests, requests: asker.usage.requests, notices };
  return laboratory.gaps.length > 0
    ? { ...done, missing: laboratory.gaps }
    : { ...done, ...conclude(comparison, edits, blames) };
}

/** Finds which of several edits broke which cases, by asking the changed cases again with each edit undone. */
export async function why(suite: Suite | string = '.', options: WhyOptions = {}): Promise<Explanation> {
  return withAsker(await openSuite(suite), options, options.model === undefined ? 'follow-up' : 'experiment', (asker) =>
    explain(asker, options),
  );
}
