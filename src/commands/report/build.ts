import { join } from 'node:path';
import { isFirm } from '../../gate/changes.ts';
import { type Comparison, firmCost } from '../../gate/compare.ts';
import { SOURCES } from '../../model/case.ts';
import { isVersion, OFFLINE_MODEL } from '../../model/run.ts';
import type { Usage } from '../../service/client.ts';
import { CASES_FILE } from '../../suite/files.ts';
import { shownPath } from '../../suite/problems.ts';
import { groupBy } from '../../text/lists.ts';
import { round } from '../../text/numbers.ts';
import { count, some } from '../../text/words.ts';
import type { Trial, TrialOptions } from '../judge/judge-suite.ts';
import { caseReports } from './cases.ts';
import { questionReport } from './questions.ts';
import { summaryOf } from './summary.ts';
import type { ClassShift, Report, Worse } from './types.ts';

const SYSTEMATIC_CASES = 3;

export const OFFLINE_NOTICE = 'These answers come from the built-in offline model, which is not Jev.';

function worseOf(comparison: Comparison | undefined): Worse[] {
  return (comparison?.questions ?? []).flatMap(({ after, declines }) =>
    declines.map(({ kind, label }) => ({
      question: after.id,
      label: label === null ? null : after.options[label]!,
      kind,
    })),
  );
}

function classShifts(comparison: Comparison | undefined): ClassShift[] {
  return (comparison?.questions ?? []).flatMap(({ after, classes }) =>
    classes.map(({ label, n, rightBefore, rightAfter, broken, fixed, cost }) => ({
      question: after.id,
      label: after.options[label]!,
      n,
      rightBefore,
      rightAfter,
      broken: broken.length,
      fixed: fixed.length,
      costChange: round(cost, 6),
      systematic: Math.abs(broken.length - fixed.length) >= SYSTEMATIC_CASES,
    })),
  );
}

/** Positive for a loser: by cases lost on net, or by cost where those are level. */
const lossOf = ({ broken, fixed, costChange }: ClassShift): number => broken - fixed || costChange;

function costBySource(comparison: Comparison | undefined): Report['costChangeBySource'] {
  const firm = comparison?.questions.flatMap(({ changes }) => changes.filter(isFirm)) ?? [];
  const groups = groupBy(firm, ({ pair }) => comparison!.pairing.today.cases[pair.at]!.source ?? null);
  return [...SOURCES, null]
    .filter((source) => groups.has(source))
    .map((source) => ({ source, costChange: firmCost(groups.get(source)!) }));
}

/** Disagreement cases were picked where the old version failed, so gains on them can hide a loss in production. */
function flattery(costChange: number | null, bySource: Report['costChangeBySource']): string[] {
  const shadow = bySource.find(({ source }) => source === 'shadow')?.costChange ?? 0;
  return shadow > 0 && costChange! <= 0
    ? [`On shadow cases, which stand for production, the cost rose by ${round(shadow)}.`]
    : [];
}

function noticesOf({ suite, today: { run, notices }, rulings }: Trial): string[] {
  const unlabelled = run.questions.filter((_, position) =>
    run.cases.every(({ labels, skip }) => skip || labels[position] === undefined),
  );
  const bare = run.cases.filter(({ labels }) => labels.every((label) => label === undefined)).map(({ id }) => id);
  const all = [
    run.model === OFFLINE_MODEL && OFFLINE_NOTICE,
    run.model !== null && !isVersion(run.model) && `${run.model} names no version, so every run counts as an edit.`,
    rulings.length > 1 &&
      `Merged branches left ${rulings.length} latest baselines (${some(rulings.map(({ baseline, verdict }) => `${baseline!.release}: ${verdict}`))}). The worst verdict stands.`,
    suite.leftOut.length > 0 && `Left out, because jevreg does not cover box questions: ${some(suite.leftOut)}.`,
    unlabelled.length > 0 && `Not tested, because no case has a label for it: ${some(unlabelled.map(({ id }) => id))}.`,
    bare.length > 0 && `Not asked, for want of any label: ${count(bare.length, 'case')} (${some(bare, 3)}).`,
    ...rulings[0]!.excused.map(({ text }) => `Not held against this run, as the baseline was no better: ${text}`),
    ...notices,
  ];
  return [...new Set(all.filter((notice) => notice !== false))];
}

export function buildReport(trial: Trial, usage: Usage, options: TrialOptions & { full?: boolean }): Report {
  const { suite, today, rulings } = trial;
  const { verdict, reasons, baseline, comparison } = rulings[0]!;
  const { model, requestedModel, endpoint, questions } = today.run;
  const shifts = classShifts(comparison);
  const costChangeBySource = costBySource(comparison);
  const facts = {
    verdict,
    reasons,
    edits: comparison?.edits ?? [],
    costChange: comparison?.costChange ?? null,
    worse: worseOf(verdict === 'incomplete' ? undefined : comparison),
    winners: shifts.filter((shift) => lossOf(shift) < 0).sort((a, b) => a.costChange - b.costChange),
  };
  return {
    ...{ verdict, summary: summaryOf(facts) },
    ...facts,
    losers: shifts.filter((shift) => lossOf(shift) > 0).sort((a, b) => b.costChange - a.costChange),
    costChangeBySource,
    model,
    requestedModel,
    endpoint,
    ...usage,
    baseline: baseline
      ? { release: baseline.release, date: baseline.date, model: baseline.model, reason: baseline.reason }
      : null,
    baselines: rulings.flatMap((ruling) =>
      ruling.baseline ? [{ release: ruling.baseline.release, verdict: ruling.verdict }] : [],
    ),
    accepted: trial.archivedAs?.release ?? null,
    acceptedSince: trial.target?.since ?? [],
    standing: null,
    settingChanges: comparison?.settingChanges ?? [],
    setChanges: comparison?.setChanges ?? null,
    notices: [...flattery(facts.costChange, costChangeBySource), ...noticesOf(trial)],
    skipped: suite.cases.filter(({ skip }) => skip).map(({ id, skip }) => ({ id, reason: skip! })),
    caseCount: suite.cases.length,
    questionIds: questions.map(({ id }) => id),
    questions: Object.fromEntries(questions.map(({ id }, position) => [id, questionReport(trial, position)])),
    cases: caseReports(trial, options.full ?? false),
    run: {
      suite: shownPath(suite.dir),
      casesFile: shownPath(join(suite.dir, CASES_FILE)),
      answers: options.answers ?? null,
      model: options.model ?? null,
      against: options.against ?? null,
      fresh: options.fresh ?? false,
    },
  };
}
