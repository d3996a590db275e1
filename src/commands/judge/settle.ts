import type { Asker } from '../../answers/asker.ts';
import type { Candidate, SuiteQuery } from '../../answers/candidate.ts';
import { gapsAfter, mixedModels, type Sent, type Wanted } from '../../answers/gaps.ts';
import { type Plan, promptOf, type Query } from '../../answers/plan.ts';
import { isWithdrawn } from '../../answers/withdrawn.ts';
import { changeOf } from '../../gate/changes.ts';
import {
  archivedFor,
  type BaselineAnswers,
  canAskBaseline,
  isRestated,
  type PairedQuestion,
  type Pairing,
  pairRuns,
  sharesItsAnswers,
} from '../../gate/pairing.ts';
import { isPinInDoubt, isReproduced, isUnsure } from '../../gate/repeats.ts';
import { REPEATS } from '../../model/answer.ts';
import type { CaseFacts } from '../../model/case.ts';
import { message } from '../../model/message.ts';
import type { Observation } from '../../model/observation.ts';
import type { Baseline } from '../../model/release.ts';
import { observationOf, setAnswers } from '../../model/run.ts';
import { byId, getOrCreate, isNonEmpty } from '../../text/lists.ts';

// Asks again wherever one answer is not enough to tell a change from noise.

/**
 * A fault here leaves the run incomplete, because a missing repeat could hide a firm change. So does having no
 * service to ask, or an interrupted check would turn green offline. Only where all the candidate's answers are
 * archived does the gate go by what is stored, as it does for recorded answers.
 */
function noteGaps(candidate: Candidate, plan: Plan, sent: Sent, wanted: Wanted): void {
  if (sent.stopped?.kind === 'unavailable' && candidate.asked.length === 0)
    candidate.notices.push(message('ask.storedAnswersOnly'));
  else candidate.gaps.push(...mixedModels([plan.step.served, ...sent.models]), ...gapsAfter(plan, sent, wanted));
}

/** Repeats those of the candidate's own requests that `isWanted`. Gives whether there were any. */
async function repeatCandidate(
  asker: Asker,
  candidate: Candidate,
  isWanted: (observation: Observation, query: SuiteQuery) => boolean,
): Promise<boolean> {
  const { run, gaps, asked } = candidate;
  if (gaps.length > 0 || run.model === null) return false;
  const queries: (SuiteQuery & { observation: Observation })[] = [];
  for (const query of asked) {
    const observation = observationOf(run, query.question.id, query.item.id);
    if (observation?.answers.length === 1 && isWanted(observation, query)) queries.push({ ...query, observation });
  }
  if (queries.length === 0) return false;
  const name = message('step.askingAgain');
  const plan = asker.plan(queries, {
    name,
    model: run.requestedModel,
    served: run.model,
    cacheAs: 'repeat',
    times: REPEATS,
  });
  noteGaps(candidate, plan, await asker.send(plan), 'repeat');
  for (const query of queries)
    setAnswers(run, query.item, query.question, [query.observation.first.answer, ...plan.answersTo(query)]);
  return true;
}

/** Puts the baseline's questions to the candidate's cases, for as long as the service has the baseline's model. */
class BaselineSide {
  pairing: Pairing;
  readonly #answers: BaselineAnswers = { first: new Map(), repeats: new Map() };
  #canBeAsked: boolean;
  #hasAnswered = false;

  constructor(
    private readonly asker: Asker,
    private readonly candidate: Candidate,
    readonly baseline: Baseline,
  ) {
    this.pairing = pairRuns(candidate.run, baseline);
    this.#canBeAsked = canAskBaseline(this.pairing);
  }

  pairAgain(): void {
    this.pairing = pairRuns(this.candidate.run, this.baseline, this.#answers);
  }

  /** A case whose state changed is left out, since the baseline's state for it is not kept. */
  #queries(casesOf: (paired: PairedQuestion) => readonly CaseFacts[]): (Query & { paired: PairedQuestion })[] {
    return this.pairing.questions.flatMap((paired) => {
      const wanted = byId(casesOf(paired).filter((item) => !isRestated(this.pairing, item)));
      if (wanted.size === 0) return [];
      const prompt = promptOf(paired.before, this.baseline);
      return this.candidate.run.cases.filter(({ id }) => wanted.has(id)).map((item) => ({ paired, prompt, item }));
    });
  }

  /** Gives whether anything was learnt. */
  async ask(kind: keyof BaselineAnswers, casesOf: (paired: PairedQuestion) => readonly CaseFacts[]): Promise<boolean> {
    const { asker, candidate, baseline } = this;
    const served = baseline.model;
    const queries = this.#canBeAsked && candidate.gaps.length === 0 ? this.#queries(casesOf) : [];
    if (queries.length === 0 || served === null) return false;
    const isOtherModel = served !== candidate.run.model;
    const plan = asker.plan(queries, {
      name: message('step.askingBaseline'),
      model: isOtherModel ? served : candidate.run.requestedModel,
      served,
      ...(kind === 'first' ? { cacheAs: 'first', times: 1 } : { cacheAs: 'baseline', times: REPEATS }),
    });
    const sent = await asker.send(plan, isOtherModel);
    // A model that goes in mid-run is a fault like any other, and the next run settles it.
    if (isOtherModel && !this.#hasAnswered && (await isWithdrawn(asker, plan, sent))) {
      candidate.notices.push(message('ask.baselineModelGone', { model: served }));
      this.#canBeAsked = false;
      return false;
    }
    this.#hasAnswered ||= sent.models.has(served);
    noteGaps(candidate, plan, sent, 'baselineAnswer');
    const retests = queries.map((query) => ({
      archived: archivedFor(this.pairing, query.paired, query.item.id),
      repeats: plan.answersTo(query),
    }));
    if (!isReproduced(retests)) {
      candidate.notices.push(message('ask.baselineNotReproduced', { model: served }));
      this.#answers.repeats.clear();
      return true;
    }
    for (const query of queries) {
      const answers = plan.answersTo(query);
      if (isNonEmpty(answers) && answers.length >= plan.step.times)
        getOrCreate(this.#answers[kind], query.paired.after.id, () => new Map()).set(query.item.id, answers);
    }
    return true;
  }
}

function changedCases(paired: PairedQuestion): CaseFacts[] {
  if (paired.isUntouched) return [];
  // Shared answers differ only by a threshold, which asking again cannot settle.
  return paired.pairs.filter((pair) => !sharesItsAnswers(pair) && changeOf(paired, pair)).map(({ item }) => item);
}

/** Asks whatever settles the differences from one baseline. Gives whether anything was learnt. */
async function settleChanges(asker: Asker, candidate: Candidate, side: BaselineSide): Promise<boolean> {
  if (await side.ask('first', ({ unpaired }) => unpaired)) side.pairAgain();
  const changed = new Map(side.pairing.questions.map((paired) => [paired.after.id, byId(changedCases(paired))]));
  const hasRepeated = await repeatCandidate(
    asker,
    candidate,
    ({ item, question }) => changed.get(question.id)?.has(item.id) ?? false,
  );
  const edited = ({ isSameRequest, after }: PairedQuestion): CaseFacts[] =>
    isSameRequest ? [] : [...(changed.get(after.id)?.values() ?? [])];
  return (await side.ask('repeats', edited)) || hasRepeated;
}

/**
 * Pairs the candidate with each baseline, after asking whatever settles the differences. For a release the near-ties
 * are repeated too, so that one lucky answer does not become the standard; other runs use such repeats if cached.
 */
export async function pairAndSettle(
  asker: Asker,
  candidate: Candidate,
  baselines: readonly Baseline[],
  isRelease: boolean,
): Promise<{ baseline: Baseline; pairing: Pairing }[]> {
  await repeatCandidate(asker, candidate, isPinInDoubt);
  const sides = baselines.map((baseline) => new BaselineSide(asker, candidate, baseline));
  const settleAll = async (): Promise<void> => {
    for (const side of sides)
      if (await settleChanges(asker, candidate, side)) for (const each of sides) each.pairAgain();
  };
  await settleAll();
  const { model } = candidate.run;
  const isNearTie = ({ question, first }: Observation, query: Query): boolean =>
    isUnsure(question, first.answer) && (isRelease || (model !== null && asker.cachedRepeats(model, query) >= REPEATS));
  if ((isRelease || sides.length > 0) && (await repeatCandidate(asker, candidate, isNearTie))) {
    for (const side of sides) side.pairAgain();
    await settleAll();
  }
  return sides;
}
