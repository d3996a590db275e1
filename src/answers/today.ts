import { companyOf } from '../gate/pairing.ts';
import type { Provenance } from '../gate/review.ts';
import type { Draws } from '../model/answer.ts';
import type { Case } from '../model/case.ts';
import { type Reason, reason } from '../model/reason.ts';
import { type AnsweredCase, isVersion, type Run } from '../model/run.ts';
import type { Service } from '../service/service.ts';
import type { Suite } from '../suite/suite.ts';
import { type Asker, MOST_PROBES } from './asker.ts';
import { gapsAfter, mixedModels } from './gaps.ts';
import { type Plan, promptsOf, type Want } from './plan.ts';
import { lastServed, rememberServed } from './served-models.ts';

/** A case and a question, by their positions in today's run. */
export interface Cell {
  at: number;
  position: number;
}

/** Today's side of the comparison. Its cases are in the suite's order. */
export interface Today extends Provenance {
  run: Run;
  gaps: Reason[];
  notices: string[];
  /** The answers that came from the service, today or by way of the cache. Only these are ever repeated. */
  asked: Cell[];
}

export function emptyRun({ settings, questions, cases }: Suite, { endpoint, model }: Service): Run {
  return {
    endpoint,
    requestedModel: model,
    model: null,
    wholeRequests: settings.reuse === 'requests',
    tolerance: settings.tolerance ?? 0,
    questions,
    cases: cases.map(({ id, digest, labels, source, pinned, skip }) => ({
      id,
      digest,
      labels,
      source,
      pinned,
      skip,
      answers: questions.map(() => undefined),
    })),
  };
}

/** Visits every labelled question of every case that is not skipped. */
export function eachCell({ cases }: Suite, visit: (item: Case, at: number, position: number) => void): void {
  cases.forEach((item, at) => {
    if (item.skip) return;
    for (let position = 0; position < item.labels.length; position++)
      if (item.labels[position] !== undefined) visit(item, at, position);
  });
}

/** Finds a baseline's answer to the same request: the case's own, or that of another case with the same state. */
function archivedIn(baseline: Run, today: Run): (item: Case, position: number) => Draws | undefined {
  const positions = today.questions.map(({ id, text }) => {
    const same = baseline.questions.filter((old) => old.text === text);
    return baseline.questions.indexOf(same.find((old) => old.id === id) ?? same[0]!);
  });
  const byState = new Map<string, AnsweredCase['answers']>();
  const twins = new Map<string, AnsweredCase['answers']>();
  for (const { id, digest, answers } of baseline.cases) {
    const known = byState.get(digest);
    if (known) twins.set(`${digest}${id}`, answers);
    byState.set(digest, known?.map((draws, old) => draws ?? answers[old]) ?? answers);
  }
  return ({ id, digest }, position) => {
    const old = positions[position]!;
    if (old < 0) return undefined;
    return (twins.size > 0 ? twins.get(`${digest}${id}`)?.[old] : undefined) ?? byState.get(digest)?.[old];
  };
}

function expectedModel({ suite, service }: Asker, baselines: readonly Run[]): string | undefined {
  const archived = baselines.findLast(
    ({ endpoint, requestedModel }) => endpoint === service.endpoint && requestedModel === service.model,
  );
  return lastServed(suite.dir, service) ?? archived?.model ?? (isVersion(service.model) ? service.model : undefined);
}

interface Draft {
  run: Run;
  plan: Plan;
  asked: Cell[];
  hasReused: boolean;
}

/** What today's run would be if `served` answers: the baselines' answers first, then the store's, then requests. */
function draftRun(asker: Asker, baselines: readonly Run[], served: string | undefined): Draft {
  const run = emptyRun(asker.suite, asker.service);
  const isReusable = served !== undefined && asker.keeps(served) && !asker.options.fresh;
  const archives = baselines
    .filter(
      (old) => isReusable && old.endpoint === run.endpoint && old.model === served && companyOf(old) === companyOf(run),
    )
    .map((old) => archivedIn(old, run));
  const prompts = promptsOf(run);
  const wants: Want[] = [];
  const asked: Cell[] = [];
  let hasArchived = false;
  eachCell(asker.suite, (item, at, position) => {
    let draws: Draws | undefined;
    for (let next = 0; !draws && next < archives.length; next++) draws = archives[next]!(item, position);
    run.cases[at]!.answers[position] = draws;
    if (draws) hasArchived = true;
    else {
      wants.push({ prompt: prompts[position]!, item });
      asked.push({ at, position });
    }
  });
  const plan = asker.plan(wants, { step: 'Asking', model: run.requestedModel, served, lane: 'first' });
  return { run, plan, asked, hasReused: hasArchived || plan.hasStored };
}

/** A request whose only use is that its reply names the version. The spares are for states that get refused. */
function probePlan(asker: Asker, run: Run): Plan {
  const [prompt] = promptsOf(run);
  const wants = asker.suite.cases
    .filter(({ skip }) => !skip)
    .slice(0, MOST_PROBES)
    .map((item) => ({ prompt: prompt!, item }));
  return asker.plan(wants, {
    step: `Asking which version ${run.requestedModel} is`,
    model: run.requestedModel,
    served: undefined,
    lane: null,
  });
}

export async function askToday(asker: Asker, baselines: readonly Run[]): Promise<Today> {
  const { service, suite, options } = asker;
  let served = expectedModel(asker, baselines);
  for (let isConfirmed = false; ; isConfirmed = true) {
    const { run, plan, asked, hasReused } = draftRun(asker, baselines, served);
    const isAlias = hasReused && !isConfirmed && served !== service.model;
    const mustConfirm = isAlias && !options.offline;
    let sent = await asker.send(plan, mustConfirm);
    const isRefused = plan.slots.every(({ failure }) => !failure || failure.kind === 'case');
    const probe =
      mustConfirm && sent.models.size === 0 && !sent.stopped && isRefused ? probePlan(asker, run) : undefined;
    if (probe) sent = await asker.send(probe, true);
    const models = [...sent.models];
    if (models.length === 1) rememberServed(suite.dir, service, models[0]!);
    if (hasReused && !isConfirmed && models.length === 1 && models[0] !== served) {
      served = models[0];
      continue;
    }
    if (hasReused) models.unshift(served!);
    run.model = models[0] ?? null;
    asked.forEach(({ at, position }, want) => {
      const { draws } = plan.slots[want]!;
      if (draws.length > 0) run.cases[at]!.answers[position] = draws;
    });
    const gaps = [...mixedModels(models), ...gapsAfter(plan, sent)];
    if (gaps.length === 0 && mustConfirm && sent.models.size === 0) {
      const { cause, fix = '' } = sent.stopped ?? probe!.slots[0]!.failure!;
      const text = `${service.model} can move, and jevreg could not learn which version it is today. ${cause} ${fix} A pinned model (model: ${served}) needs no request.`;
      gaps.push(reason('missing', text));
    }
    const isUnchecked = options.offline && hasReused && (isAlias || !asker.keeps(served!));
    const notices = isUnchecked
      ? [`With --offline, a change behind ${service.model} since these answers were stored would go unnoticed.`]
      : [];
    return { run, gaps, notices, asked };
  }
}
