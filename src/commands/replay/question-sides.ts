import {
  type AnsweredCall,
  decisionsOn,
  hasChanged,
  type QuestionTraffic,
  questionTraffic,
} from '../../analysis/replay/changes.ts';
import { type Asker, MOST_PROBES } from '../../answers/asker.ts';
import { expectedModel } from '../../answers/candidate.ts';
import { mixedModels, type Sent } from '../../answers/gaps.ts';
import { type Plan, type Prompt, promptOf, type Query, type Step } from '../../answers/plan.ts';
import { rememberServed } from '../../answers/served-models.ts';
import { isWithdrawn } from '../../answers/withdrawn.ts';
import { isReproduced } from '../../gate/repeats.ts';
import { isSameModel } from '../../logs/draw/differences.ts';
import { readLoggedAnswer } from '../../logs/read/logged-values.ts';
import { type Answer, REPEATS } from '../../model/answer.ts';
import { confidenceOf } from '../../model/decision.ts';
import { isMessage, type Message, message } from '../../model/message.ts';
import { type Answered, answeredWith } from '../../model/observation.ts';
import { certainAnswer } from '../../model/output.ts';
import type { Baseline } from '../../model/release.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import { isVersion } from '../../model/run.ts';
import type { Usage } from '../../service/client.ts';
import { digestOf } from '../../text/digest.ts';
import { sumOf, unique } from '../../text/lists.ts';
import type { DrawnCall } from './draw.ts';
import {
  callGaps,
  isCovered,
  type MatchedQuestion,
  matchWithBaseline,
  REQUEST_TOKENS,
  type ReplaySides,
  tokensIn,
  usageOf,
} from './sides.ts';

type SideName = 'before' | 'after';

interface PromptedQuestion extends MatchedQuestion {
  prompts: Record<SideName, Prompt>;
  /** The digest of the baseline's wording. */
  wording: string;
}

/** What a log has for the baseline's side. */
interface LoggedSide {
  answer: Answer;
  /** False where the log keeps the decision and little else. */
  isWhole: boolean;
  /** The log names the baseline's model and wording. Otherwise it only says nothing against them. */
  isKnown: boolean;
}

/** One call, put to one question. */
interface PutCall {
  call: DrawnCall;
  matched: PromptedQuestion;
  logged: LoggedSide | undefined;
}

interface PairedCall extends PutCall, AnsweredCall {
  source: 'log' | 'asked' | 'shared';
}

/** So many states that both sides refuse, as too long for one, are left out. More would be a fault. */
const MOST_REFUSED = 0.05;

const withoutEscalation = (question: RuledQuestion): RuledQuestion => ({
  ...question,
  rules: { ...question.rules, minConfidence: undefined },
});

/** The two sides of a suite of questions. */
export class QuestionSides implements ReplaySides {
  readonly gaps: Message[] = [];
  readonly notices: Message[] = [];
  fromLog = 0;
  readonly #matched: PromptedQuestion[];
  #served: string | undefined;
  #isConfirmed = false;
  #isBaselineGone: boolean;

  /** `nameOf` gives what a call may be called in a report. */
  constructor(
    private readonly asker: Asker,
    private readonly baseline: Baseline,
    private readonly nameOf: (call: DrawnCall) => string,
  ) {
    const { suite, service } = asker;
    const version = { questions: suite.questions, wholeRequests: suite.settings.reuse === 'requests' };
    this.#matched = matchWithBaseline(suite, suite.questions, baseline, this.notices).map((matched) => ({
      ...matched,
      prompts: { before: promptOf(matched.before, baseline), after: promptOf(matched.after, version) },
      wording: digestOf(matched.before.text),
    }));
    this.#served = expectedModel(asker, [baseline]);
    this.#isBaselineGone =
      baseline.endpoint !== service.endpoint || baseline.traces !== undefined || baseline.model === null;
  }

  get model(): string | null {
    return this.#served ?? null;
  }

  forecast(calls: readonly DrawnCall[]): Usage {
    const put = this.#put(calls);
    const requests = [
      this.#plan('after', put),
      this.#plan(
        'before',
        put.filter((each) => this.#needsAsking(each)),
      ),
    ].flatMap((plan) => plan.requests);
    const tokens = sumOf(
      requests,
      ({ state, questions }) => REQUEST_TOKENS + tokensIn(state) + sumOf(questions, ({ text }) => tokensIn(text)),
    );
    return usageOf(requests.length, tokens, this.asker.service.price);
  }

  async compare(calls: readonly DrawnCall[]): Promise<QuestionTraffic[] | undefined> {
    const put = this.#put(calls);
    const after = await this.#askToday(put);
    if (this.gaps.length > 0) return undefined;
    const before = await this.#askBaseline(
      put.filter((each) => this.#needsAsking(each)),
      { times: 1 },
    );
    if (this.gaps.length > 0) return undefined;
    const refused = this.#refused(put, after, before, calls);
    if (this.gaps.length > 0) return undefined;
    const paired = await this.#settled(
      put.flatMap((each) => (refused.has(each.call.digest) ? [] : this.#pair(each, before, after))),
    );
    if (this.gaps.length > 0) return undefined;

    const fromLog = paired.filter(({ source }) => source === 'log');
    this.fromLog = unique(fromLog.map(({ position }) => position)).length;
    if (fromLog.some(({ logged }) => !logged?.isKnown)) this.notices.push(message('replay.logTakenOnTrust'));
    const traffic = this.#matched.map((matched) =>
      questionTraffic(
        matched,
        paired.filter((each) => each.matched === matched),
      ),
    );
    const why = message('replay.cannotAskBaseline', { model: this.baseline.model ?? this.baseline.requestedModel });
    return isCovered(
      traffic,
      sumOf(calls, ({ digest }) => !refused.has(digest)),
      why,
      this,
    )
      ? traffic
      : undefined;
  }

  #put(calls: readonly DrawnCall[]): PutCall[] {
    return calls.flatMap((call) =>
      this.#matched.map((matched) => ({ call, matched, logged: this.#logged(call, matched) })),
    );
  }

  #logged(call: DrawnCall, { before, wording }: PromptedQuestion): LoggedSide | undefined {
    const { model, traces } = this.baseline;
    const isModel = typeof call.model === 'string' && model !== null ? isSameModel(call.model, model) : undefined;
    // An application's baseline may keep only an outline of a question.
    const isWording = call.wordings.has(before.id) && !traces ? call.wordings.get(before.id) === wording : undefined;
    const given = call.answerTo(before.id);
    if (isModel === false || isWording === false || given === undefined || given === null) return undefined;
    const read = readLoggedAnswer(before, given);
    if (isMessage(read)) return undefined;
    const { answer = certainAnswer(read.decision) } = read;
    const isWhole =
      answer === read.answer &&
      (before.rules.minConfidence === undefined || confidenceOf(before, answer) !== undefined);
    return { answer, isWhole, isKnown: isModel === true && isWording === true };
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
  #sharesAnswers(matched: PromptedQuestion): boolean {
    const { model } = this.baseline;
    return model !== null && this.#isSameRequest(matched) && (isVersion(model) || this.asker.canReuse(model));
  }

  #canAsk(matched: PromptedQuestion): boolean {
    return !this.#isBaselineGone && (!this.#isSameRequest(matched) || this.#sharesAnswers(matched));
  }

  #needsAsking({ matched, logged }: PutCall): boolean {
    return !(logged?.isKnown && logged.isWhole) && this.#canAsk(matched) && !this.#isSameRequest(matched);
  }

  #query(side: SideName, { call, matched }: PutCall): Query {
    return { prompt: matched.prompts[side], item: { id: `${call.position}`, digest: call.digest, state: call.state } };
  }

  #plan(side: SideName, put: readonly PutCall[], step: Partial<Step> = {}): Plan {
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
      put.map((each) => this.#query(side, each)),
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
  async #askToday(put: readonly PutCall[]): Promise<Plan> {
    const { service, options } = this.asker;
    let plan = this.#plan('after', put);
    if (plan.hasCached && !this.#isConfirmed && this.#served !== service.model) {
      if (options.offline) this.notices.push(message('ask.uncheckedOffline', { model: service.model }));
      else {
        const name = message('step.askingWhichVersion', { model: service.model });
        const probe = this.#plan('after', put.slice(0, MOST_PROBES * this.#matched.length), {
          name,
          served: undefined,
          cacheAs: null,
        });
        const sent = await this.asker.send(probe, true);
        if (sent.models.size === 0) this.#noteGaps(probe, sent, put);
        if (this.gaps.length > 0) return probe;
        this.#learn(sent);
        plan = this.#plan('after', put);
      }
    }
    const sent = await this.asker.send(plan);
    this.gaps.push(...mixedModels([plan.hasCached ? this.#served : undefined, ...sent.models]));
    this.#learn(sent);
    this.#noteGaps(plan, sent, put, true);
    return plan;
  }

  async #askBaseline(put: readonly PutCall[], { times }: Pick<Step, 'times'>): Promise<Plan> {
    const plan = this.#plan(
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

  /** With `isRefusalKept`, a state that the service refuses is left to `#refused`. */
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
  #refused(put: readonly PutCall[], after: Plan, before: Plan, calls: readonly DrawnCall[]): Set<string> {
    const failures = new Map(
      [...before.slots, ...after.slots].flatMap(({ item, failure }) =>
        failure?.kind === 'case' ? [[item.digest, failure] as const] : [],
      ),
    );
    if (failures.size === 0) return new Set();
    const lost = put.filter(
      (each) =>
        after.answersTo(this.#query('after', each)).length === 0 &&
        (each.logged !== undefined || before.answersTo(this.#query('before', each)).length > 0),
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

  #pair(each: PutCall, before: Plan, after: Plan): PairedCall[] {
    const { call, matched, logged } = each;
    const [now] = after.answersTo(this.#query('after', each));
    const [asked] = before.answersTo(this.#query('before', each));
    const isShared = !(logged?.isKnown && logged.isWhole) && this.#sharesAnswers(matched);
    const source = isShared ? 'shared' : asked && !(logged?.isKnown && logged.isWhole) ? 'asked' : 'log';
    const was = { shared: now, asked, log: logged?.answer }[source];
    if (!now || !was) return [];
    // A bare decision does not say whether the call was escalated.
    const side = (question: RuledQuestion, answer: Answer): Answered =>
      answeredWith(source === 'log' && !logged?.isWhole ? withoutEscalation(question) : question, [answer]);
    const { position, digest } = call;
    return [
      {
        ...each,
        position,
        digest,
        source,
        before: side(matched.before, was),
        after: side(matched.after, now),
        beforeRepeated: false,
      },
    ];
  }

  /** Asks both sides again about the calls that changed. Shared answers differ only by a setting, and need no repeat. */
  async #settled(paired: readonly PairedCall[]): Promise<readonly PairedCall[]> {
    const changed = paired.filter(
      (each) => each.source !== 'shared' && hasChanged(decisionsOn(each, each.matched.renaming)),
    );
    const after = this.#plan('after', changed, {
      name: message('step.askingAgain'),
      cacheAs: 'repeat',
      times: REPEATS,
    });
    const sent = await this.asker.send(after);
    this.gaps.push(...mixedModels([this.#served, ...sent.models]));
    this.#noteGaps(after, sent, changed);
    if (this.gaps.length > 0) return paired;
    const before = await this.#askBaseline(
      changed.filter(({ matched }) => this.#canAsk(matched)),
      { times: REPEATS },
    );
    const repeatsOf = (each: PairedCall): readonly Answer[] => before.answersTo(this.#query('before', each));
    const isTrusted = isReproduced(
      changed
        .filter(({ source }) => source === 'log')
        .map((each) => ({ archived: each.before, repeats: repeatsOf(each) })),
    );
    if (!isTrusted) this.notices.push(message('replay.logNotReproduced'));
    const withMore = ({ question, answers }: Answered, more: readonly Answer[]): Answered =>
      answeredWith(question, [...answers, ...more]);
    const repeated = new Set(changed);
    return paired.map((each) => {
      if (!repeated.has(each)) return each;
      const more = isTrusted || each.source !== 'log' ? repeatsOf(each) : [];
      return {
        ...each,
        before: withMore(each.before, more),
        after: withMore(each.after, after.answersTo(this.#query('after', each))),
        beforeRepeated: more.length >= REPEATS,
      };
    });
  }
}
