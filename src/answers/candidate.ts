import type { Answers } from '../model/answer.ts';
import { type Case, isAsked } from '../model/case.ts';
import { type Message, message } from '../model/message.ts';
import { type Reason, reason } from '../model/reason.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { isVersion, jointQuestionsText, type Provenance, type Run, setAnswers } from '../model/run.ts';
import type { Service } from '../service/service.ts';
import type { Suite } from '../suite/suite.ts';
import { isNonEmpty } from '../text/lists.ts';
import { type Asker, MOST_PROBES } from './asker.ts';
import type { QuestionTest } from './contradicted.ts';
import { gapsAfter, mixedModels } from './gaps.ts';
import { type Plan, promptOf, type Query } from './plan.ts';
import { lastServed, rememberServed } from './served-models.ts';

/** One of the suite's cases, put to one of the suite's questions. */
export interface SuiteQuery extends Query {
  item: Case;
  question: RuledQuestion;
  /** A baseline's answers to the very same request. */
  archived?: Answers;
}

/** The suite as it is now, with its answers: the side of a comparison that is being judged. */
export interface Candidate extends Provenance {
  run: Run<Case>;
  gaps: Reason[];
  notices: Message[];
  /** What the service answered, now or by way of the cache. Answers taken from a baseline are never repeated. */
  asked: SuiteQuery[];
  /** What keeps the gate from vouching for these answers. */
  doubts?: Reason[];
  /** An application's own traces of its errors, one for each cause. */
  failures?: { id: string; trace: string }[];
}

export function emptyRun(
  { settings, questions, cases }: Suite,
  { endpoint, model }: Pick<Service, 'endpoint' | 'model'>,
): Run<Case> {
  return {
    endpoint,
    requestedModel: model,
    model: null,
    wholeRequests: settings.reuse === 'requests',
    tolerance: settings.tolerance ?? 0,
    questions,
    cases,
    observations: new Map(),
  };
}

/** Every labelled question of every case that is not skipped. */
export function queriesOf(run: Run<Case>): SuiteQuery[] {
  const prompts = run.questions.map((question) => ({ question, prompt: promptOf(question, run) }));
  const queries: SuiteQuery[] = [];
  run.cases.forEach((item) => {
    prompts.forEach(({ question, prompt }) => {
      if (isAsked(item, question.id)) queries.push({ item, question, prompt, archived: undefined });
    });
  });
  return queries;
}

/** Finds a baseline's answers to the same request: the case's own, or those of another case with the same state. */
function archivedIn(baseline: Run, run: Run): (query: SuiteQuery) => Answers | undefined {
  const finders = new Map<string, (item: Case) => Answers | undefined>();
  for (const { id, text } of run.questions) {
    const same = baseline.questions.filter((old) => old.text === text);
    const old = same.find((question) => question.id === id) ?? same[0];
    const byCase = old && baseline.observations.get(old.id);
    if (!byCase) continue;
    let byState: Map<string, Answers> | undefined;
    finders.set(id, (item) => {
      const own = byCase.get(item.id);
      if (own?.item.digest === item.digest) return own.answers;
      byState ??= new Map([...byCase.values()].reverse().map((other) => [other.item.digest, other.answers]));
      return byState.get(item.digest);
    });
  }
  return ({ item, question }) => finders.get(question.id)?.(item);
}

export function expectedModel({ suite, service }: Asker, baselines: readonly Run[]): string | undefined {
  const archived = baselines.findLast(
    ({ endpoint, requestedModel }) => endpoint === service.endpoint && requestedModel === service.model,
  );
  return lastServed(suite.dir, service) ?? archived?.model ?? (isVersion(service.model) ? service.model : undefined);
}

interface DraftRun {
  run: Run<Case>;
  plan: Plan;
  queries: SuiteQuery[];
  asked: SuiteQuery[];
  /** The model whose stored answers were used, if any were. */
  reusedFrom: string | undefined;
}

/** What the run would be if `served` answers: the baselines' answers first, then the cache's, then requests. */
function draftRun(
  asker: Asker,
  baselines: readonly Run[],
  served: string | undefined,
  isContradicted: QuestionTest,
): DraftRun {
  const run = emptyRun(asker.suite, asker.service);
  const isReusable = served !== undefined && asker.canReuse(served) && !asker.options.fresh;
  const isSameService = (old: Run): boolean =>
    old.endpoint === run.endpoint && old.model === served && jointQuestionsText(old) === jointQuestionsText(run);
  const queries = queriesOf(run);
  for (const baseline of isReusable ? baselines.filter(isSameService) : []) {
    const find = archivedIn(baseline, {
      ...run,
      questions: run.questions.filter((question) => !isContradicted(question)),
    });
    queries.forEach((query) => {
      query.archived ??= find(query);
    });
  }
  const asked = queries.filter(({ archived }) => !archived);
  const name = message('step.asking');
  const plan = asker.plan(asked, { name, model: run.requestedModel, served, cacheAs: 'first', times: 1 });
  const hasReused = asked.length < queries.length || plan.hasCached;
  return { run, plan, queries, asked, reusedFrom: hasReused ? served : undefined };
}

/** A request whose only use is that its reply names the version. The spares are for states that get refused. */
function probePlan(asker: Asker, run: Run<Case>): Plan {
  const model = run.requestedModel;
  const cases = run.cases.filter(({ skip }) => !skip).slice(0, MOST_PROBES);
  const queries = run.questions
    .slice(0, 1)
    .map((question) => promptOf(question, run))
    .flatMap((prompt) => cases.map((item) => ({ prompt, item })));
  const name = message('step.askingWhichVersion', { model });
  return asker.plan(queries, { name, model, served: undefined, cacheAs: null, times: 1 });
}

/** Answers every labelled case. Stored answers stand only if the model that gave them is the one that is served now. */
export async function askCandidate(
  asker: Asker,
  baselines: readonly Run[],
  isContradicted: QuestionTest,
): Promise<Candidate> {
  const { service, suite, options } = asker;
  let served = expectedModel(asker, baselines);
  for (let isConfirmed = false; ; isConfirmed = true) {
    const { run, plan, queries, asked, reusedFrom } = draftRun(asker, baselines, served, isContradicted);
    const isAlias = reusedFrom !== undefined && !isConfirmed && reusedFrom !== service.model;
    const mustConfirm = isAlias && !options.offline;
    let sent = await asker.send(plan, mustConfirm);
    const isRefused = plan.slots.every(({ failure }) => !failure || failure.kind === 'case');
    const probe =
      mustConfirm && sent.models.size === 0 && !sent.stopped && isRefused ? probePlan(asker, run) : undefined;
    if (probe) sent = await asker.send(probe, true);

    const [answering] = sent.models;
    if (answering !== undefined && sent.models.size === 1) {
      rememberServed(suite.dir, service, answering);
      if (reusedFrom !== undefined && !isConfirmed && answering !== reusedFrom) {
        served = answering;
        continue;
      }
    }
    run.model = reusedFrom ?? answering ?? null;
    queries.forEach((query) => {
      const answers = query.archived ?? plan.answersTo(query);
      if (isNonEmpty(answers)) setAnswers(run, query.item, query.question, answers);
    });
    const gaps = [...mixedModels([reusedFrom, ...sent.models]), ...gapsAfter(plan, sent)];
    if (gaps.length === 0 && mustConfirm && sent.models.size === 0) {
      const { cause, fix } = sent.stopped ?? probe?.slots[0]?.failure ?? { cause: message('gap.notAsked') };
      gaps.push(
        reason('missing', message('gap.unknownVersion', { alias: service.model, served: reusedFrom, cause, fix })),
      );
    }
    const isUnchecked = options.offline && reusedFrom !== undefined && (isAlias || !asker.canReuse(reusedFrom));
    return {
      run,
      gaps,
      asked,
      notices: isUnchecked ? [message('ask.uncheckedOffline', { model: service.model })] : [],
    };
  }
}
