import { type Asker, MOST_PROBES } from '../../answers/asker.ts';
import { expectedModel } from '../../answers/candidate.ts';
import { mixedModels, type Sent } from '../../answers/gaps.ts';
import type { Plan, Query, Step } from '../../answers/plan.ts';
import { rememberServed } from '../../answers/served-models.ts';
import { isWithdrawn } from '../../answers/withdrawn.ts';
import { REPEATS } from '../../model/answer.ts';
import { type Message, message } from '../../model/message.ts';
import type { Baseline } from '../../model/release.ts';
import { isVersion } from '../../model/run.ts';
import { unique } from '../../text/lists.ts';
import type { DrawnCall } from './draw.ts';
import { isFullyLogged, type PromptedQuestion, type PutCall, type SideName } from './put-calls.ts';
import { callGaps } from './sides.ts';

/** So many states that both sides refuse, as too long for one, are left out. More would be a fault. */
const MOST_REFUSED = 0.05;

export function queryOf(side: SideName, { call, matched }: PutCall): Query {
  return { prompt: matched.prompts[side], item: { id: `${call.position}`, digest: call.digest, state: call.state } };
}

/** Asks today's version and the baseline's about logged calls, and keeps track of which models answer. */
export class SideAsker {
  readonly gaps: Message[] = [];
  readonly notices: Message[] = [];
  #served: string | undefined;
  #isConfirmed = false;
  #isBaselineGone: boolean;

  /** `nameOf` gives what a call may be called in a report. */
  constructor(
    private readonly asker: Asker,
    private readonly baseline: Baseline,
    private readonly nameOf: (call: DrawnCall) => string,
  ) {
    this.#served = expectedModel(asker, [baseline]);
    this.#isBaselineGone =
      baseline.endpoint !== asker.service.endpoint || baseline.traces !== undefined || baseline.model === null;
  }

  get model(): string | null {
    return this.#served ?? null;
  }

  /** Whether both sides put the same question to a model of the same name. */
  #isSameRequest({ prompts }: PromptedQuestion): boolean {
    const model = this.#served ?? this.asker.service.model;
    return (
      prompts.before.key === prompts.after.key &&
      model === this.baseline.model &&
      this.baseline.endpoint === this.asker.service.endpoint
    );
  }

  /** A name that is no version may stand for another model now, which only the log can show. */
  sharesAnswers(matched: PromptedQuestion): boolean {
    const { model } = this.baseline;
    return model !== null && this.#isSameRequest(matched) && (isVersion(model) || this.asker.canReuse(model));
  }

  canAsk(matched: PromptedQuestion): boolean {
    return !this.#isBaselineGone && (!this.#isSameRequest(matched) || this.sharesAnswers(matched));
  }

  needsAsking(put: PutCall): boolean {
    const { matched } = put;
    return !isFullyLogged(put) && this.canAsk(matched) && !this.#isSameRequest(matched);
  }

  plan(side: SideName, put: readonly PutCall[], step: Partial<Step> = {}): Plan {
    const { model } = this.asker.service;
    const old = this.baseline.model ?? undefined;
    const own =
      side === 'after'
        ? { name: message('replay.step.asking'), model, served: this.#served }
        : {
            name: message('replay.step.askingBaseline'),
            model: old === undefined || old === this.#served ? model : old,
            served: old,
          };
    return this.asker.plan(
      put.map((each) => queryOf(side, each)),
      { ...own, cacheAs: 'first', times: 1, ...step },
    );
  }

  #learn({ models }: Sent): void {
    const [answering] = models;
    if (answering === undefined || models.size > 1) return;
    this.#served = answering;
    this.#isConfirmed = true;
    rememberServed(this.asker.suite.dir, this.asker.service, answering);
  }

  /** Stored answers stand only if the model that gave them is the one that is served now. */
  async askToday(put: readonly PutCall[]): Promise<Plan> {
    const { service, options } = this.asker;
    let plan = this.plan('after', put);
    if (plan.hasCached && !this.#isConfirmed && this.#served !== service.model) {
      if (options.offline) this.notices.push(message('ask.uncheckedOffline', { model: service.model }));
      else {
        const name = message('step.askingWhichVersion', { model: service.model });
        const probe = this.plan('after', put.slice(0, MOST_PROBES * unique(put.map(({ matched }) => matched)).length), {
          name,
          served: undefined,
          cacheAs: null,
        });
        const sent = await this.asker.send(probe, true);
        if (sent.models.size === 0) this.#noteGaps(probe, sent, put);
        if (this.gaps.length > 0) return probe;
        this.#learn(sent);
        plan = this.plan('after', put);
      }
    }
    const sent = await this.asker.send(plan);
    this.gaps.push(...mixedModels([plan.hasCached ? this.#served : undefined, ...sent.models]));
    this.#learn(sent);
    this.#noteGaps(plan, sent, put, true);
    return plan;
  }

  async repeatToday(changed: readonly PutCall[]): Promise<Plan> {
    const after = this.plan('after', changed, {
      name: message('step.askingAgain'),
      cacheAs: 'repeat',
      times: REPEATS,
    });
    const sent = await this.asker.send(after);
    this.gaps.push(...mixedModels([this.#served, ...sent.models]));
    this.#noteGaps(after, sent, changed);
    return after;
  }

  async askBaseline(put: readonly PutCall[], { times }: Pick<Step, 'times'>): Promise<Plan> {
    const plan = this.plan(
      'before',
      put,
      times === 1 ? {} : { name: message('step.askingBaseline'), times, cacheAs: 'baseline' },
    );
    const { model } = plan.step;
    const isOtherModel = this.baseline.model !== this.#served;
    const sent = await this.asker.send(plan, isOtherModel);
    if (isOtherModel && (await isWithdrawn(this.asker, plan, sent))) {
      this.#isBaselineGone = true;
      this.notices.push(message('replay.modelGone', { model }));
    } else {
      this.gaps.push(...mixedModels([plan.step.served, ...sent.models]));
      this.#noteGaps(plan, sent, put, times === 1);
    }
    return plan;
  }

  /** With `isRefusalKept`, a state that the service refuses is left to `refused`. */
  #noteGaps({ slots, step }: Plan, { stopped }: Sent, put: readonly PutCall[], isRefusalKept = false): void {
    const short = slots.filter(
      ({ answers, failure }) => answers.length < step.times && !(isRefusalKept && failure?.kind === 'case'),
    );
    if (short.length === 0) return;
    const names = new Map(put.map(({ call }) => [call.digest, call]));
    const fallback = short.find(({ failure }) => failure)?.failure ?? { cause: message('gap.notAsked') };
    const unanswered = short.flatMap(({ item, failure }) => {
      const call = names.get(item.digest);
      return call ? [{ id: this.nameOf(call), failure: stopped ?? failure ?? fallback }] : [];
    });
    this.gaps.push(...callGaps(unanswered));
  }

  /** The states that neither side can answer. One that only today's side is refused for is a gap. */
  refused(put: readonly PutCall[], after: Plan, before: Plan, calls: readonly DrawnCall[]): Set<string> {
    const failures = new Map(
      [...before.slots, ...after.slots].flatMap(({ item, failure }) =>
        failure?.kind === 'case' ? [[item.digest, failure] as const] : [],
      ),
    );
    if (failures.size === 0) return new Set();
    const lost = put.filter(
      (each) =>
        after.answersTo(queryOf('after', each)).length === 0 &&
        (each.logged !== undefined || before.answersTo(queryOf('before', each)).length > 0),
    );
    const refused = calls.filter(({ digest }) => failures.has(digest));
    const isFault = refused.length > MOST_REFUSED * calls.length;
    const described = (some: readonly DrawnCall[]): Message[] =>
      callGaps(
        some.flatMap((call) =>
          [failures.get(call.digest) ?? []].flat().map((failure) => ({ id: this.nameOf(call), failure })),
        ),
      );
    this.gaps.push(...described(isFault ? refused : lost.map(({ call }) => call)));
    if (this.gaps.length === 0)
      this.notices.push(...described(refused).map((why) => message('replay.leftOut', { why })));
    return new Set(failures.keys());
  }
}
