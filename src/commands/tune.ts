import {
  type CurvePoint,
  costCurve,
  currentValue,
  fitThreshold,
  type Tunable,
  tunableOf,
} from '../analysis/thresholds.ts';
import { withAsker } from '../answers/asker.ts';
import { type Scored, scoreRun } from '../metrics/scored.ts';
import type { Interval } from '../metrics/statistics.ts';
import { confidenceOf } from '../model/decision.ts';
import { didYouMean } from '../model/message.ts';
import type { Reason } from '../model/reason.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { OFFLINE_MODEL, type Run } from '../model/run.ts';
import { latestBaselines } from '../suite/baselines.ts';
import { InputError, shownPath } from '../suite/problems.ts';
import type { NewSetting } from '../suite/write-settings.ts';
import { sumOf } from '../text/lists.ts';
import { quote } from '../text/strings.ts';
import { answerToday, openSuite, type TrialOptions } from './judge/judge-suite.ts';
import { OFFLINE_NOTICE } from './report/build.ts';

export interface TuneOptions extends Pick<TrialOptions, 'answers' | 'concurrency' | 'offline' | 'onProgress'> {
  question?: string;
  /** For a Choice or Score whose settings have none. */
  escalationCost?: number;
  write?: boolean;
}

export interface Tuned {
  setting: Tunable;
  n: number;
  /** Only `shadow` cases are typical of production, so they are used alone where there are enough. */
  fittedOn: 'shadow' | 'all';
  current: CurvePoint;
  best: CurvePoint;
  /** Per case, from cross-validation, with its 95% interval. */
  saving: number;
  savingInterval: Interval | null;
  /** Null where the saving is within noise. */
  recommended: number | null;
  curve: CurvePoint[];
}

export interface Tuning {
  questions: Record<string, Tuned>;
  /** Questions that could not be tuned, and why. */
  untuned: { question: string; cause: string }[];
  missing: Reason[];
  notices: string[];
  /** The settings file, if it was changed. */
  written: string | null;
  requests: number;
}

const ENOUGH_SHADOW = 50;
const ENOUGH_OF_EACH = 5;
const LEAST_CASES = 20;

function whyUntunable({ type, rules }: RuledQuestion, scored: readonly Scored[]): string | undefined {
  if (type !== 'noul' && rules.escalationCost === undefined)
    return 'Say what it costs when a person takes a case: set escalationCost, or pass --escalation-cost.';
  if (scored.length < LEAST_CASES) return `It has fewer than ${LEAST_CASES} labelled cases.`;
  if (type === 'noul')
    return scored.every(({ label }) => label === scored[0]!.label) ? 'All its cases have the same label.' : undefined;
  return scored.some(({ answer }) => confidenceOf(answer) === undefined)
    ? 'The service gives no confidence for it.'
    : undefined;
}

function tuneQuestion(question: RuledQuestion, all: Scored[], { cases }: Run): Tuned {
  all.sort((a, b) => (cases[a.at]!.id < cases[b.at]!.id ? -1 : 1));
  const shadow = all.filter(({ at }) => cases[at]!.source === 'shadow');
  const yeses = sumOf(shadow, ({ label }) => label);
  const isEnough =
    shadow.length >= ENOUGH_SHADOW &&
    (question.type !== 'noul' || Math.min(yeses, shadow.length - yeses) >= ENOUGH_OF_EACH);
  const scored = isEnough ? shadow : all;
  const { best, saving, savingInterval, curve } = fitThreshold(question, scored);
  const isWorthIt = best !== currentValue(question) && savingInterval !== null && savingInterval[0] > 0;
  return {
    setting: tunableOf(question),
    n: scored.length,
    fittedOn: isEnough ? 'shadow' : 'all',
    current: costCurve(question, scored, [currentValue(question)])[0]!,
    best: costCurve(question, scored, [best])[0]!,
    saving,
    savingInterval,
    recommended: isWorthIt ? best : null,
    curve,
  };
}

/** Finds the thresholds with the lowest cost. */
export async function tune(dir: string, options: TuneOptions = {}): Promise<Tuning> {
  const suite = await openSuite(dir);
  const ids = suite.questions.map(({ id }) => id);
  if (options.question !== undefined && !ids.includes(options.question)) {
    throw new InputError({
      cause: `${quote(options.question)} names no question.`,
      fix: didYouMean(options.question, ids),
    });
  }
  return withAsker(suite, options, 'follow-up', async (asker) => {
    const { run, gaps, notices } = await answerToday(asker, options, latestBaselines(suite.dir));
    if (run.model === OFFLINE_MODEL) notices.unshift(OFFLINE_NOTICE);
    const tuning: Tuning = {
      questions: {},
      untuned: [],
      missing: gaps,
      notices,
      written: null,
      requests: asker.usage.requests,
    };
    const changes: NewSetting[] = [];
    for (const [position, given] of gaps.length > 0 ? [] : run.questions.entries()) {
      const { id, type, rules } = given;
      if (id !== (options.question ?? id)) continue;
      const escalationCost = type === 'noul' ? undefined : (rules.escalationCost ?? options.escalationCost);
      const question = { ...given, rules: { ...rules, escalationCost } };
      const scored = scoreRun(run, position);
      const cause = whyUntunable(question, scored);
      if (cause) {
        tuning.untuned.push({ question: id, cause });
        continue;
      }
      const tuned = tuneQuestion(question, scored, run);
      tuning.questions[id] = tuned;
      if (tuned.recommended === null) continue;
      changes.push({ question: id, name: tuned.setting, value: tuned.recommended });
      if (escalationCost !== rules.escalationCost)
        changes.push({ question: id, name: 'escalationCost', value: escalationCost! });
    }
    if (options.write && changes.length > 0)
      tuning.written = shownPath(await (await import('../suite/write-settings.ts')).writeSettings(suite, changes));
    return tuning;
  });
}
