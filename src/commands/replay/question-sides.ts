import {
  type AnsweredCall,
  decisionsOn,
  hasChanged,
  type QuestionTraffic,
  questionTraffic,
} from '../../analysis/replay/changes.ts';
import type { Asker } from '../../answers/asker.ts';
import { noConfidence } from '../../answers/gaps.ts';
import { type Plan, promptOf } from '../../answers/plan.ts';
import { isReproduced } from '../../gate/repeats.ts';
import { type Answer, REPEATS } from '../../model/answer.ts';
import { type Message, message } from '../../model/message.ts';
import { type Answered, answeredWith } from '../../model/observation.ts';
import type { Baseline } from '../../model/release.ts';
import type { RuledQuestion } from '../../model/rules.ts';
import type { Usage } from '../../service/client.ts';
import { digestOf } from '../../text/digest.ts';
import { sumOf, unique } from '../../text/lists.ts';
import type { DrawnCall } from './draw.ts';
import { isFullyLogged, type PromptedQuestion, type PutCall, putCalls } from './put-calls.ts';
import { queryOf, SideAsker } from './side-asker.ts';
import {
  callGaps,
  isCovered,
  matchWithBaseline,
  noteUnmatched,
  REQUEST_TOKENS,
  type ReplaySides,
  tokensIn,
  usageOf,
} from './sides.ts';

interface PairedCall extends PutCall, AnsweredCall {
  source: 'log' | 'asked' | 'shared';
}

const withoutEscalation = (question: RuledQuestion): RuledQuestion => ({
  ...question,
  rules: { ...question.rules, minConfidence: undefined },
});

/** The two sides of a suite of questions. */
export class QuestionSides implements ReplaySides {
  readonly gaps: Message[];
  readonly notices: Message[];
  fromLog = 0;
  readonly #matched: PromptedQuestion[];
  readonly #asking: SideAsker;

  /** `nameOf` gives what a call may be called in a report. */
  constructor(
    private readonly asker: Asker,
    private readonly baseline: Baseline,
    private readonly nameOf: (call: DrawnCall) => string,
  ) {
    const { suite } = asker;
    this.#asking = new SideAsker(asker, baseline, nameOf);
    this.gaps = this.#asking.gaps;
    this.notices = this.#asking.notices;
    const version = { questions: suite.questions, wholeRequests: suite.settings.reuse === 'requests' };
    this.#matched = matchWithBaseline(suite, suite.questions, baseline).map((matched) => ({
      ...matched,
      prompts: { before: promptOf(matched.before, baseline), after: promptOf(matched.after, version) },
      wording: digestOf(matched.before.text),
    }));
    noteUnmatched(suite.questions, baseline, this.#matched, this);
  }

  get model(): string | null {
    return this.#asking.model;
  }

  forecast(calls: readonly DrawnCall[]): Usage {
    const put = putCalls(calls, this.#matched, this.baseline);
    const requests = [
      this.#asking.plan('after', put),
      this.#asking.plan(
        'before',
        put.filter((each) => this.#asking.needsAsking(each)),
      ),
    ].flatMap((plan) => plan.requests);
    const tokens = sumOf(
      requests,
      ({ state, questions }) => REQUEST_TOKENS + tokensIn(state) + sumOf(questions, ({ text }) => tokensIn(text)),
    );
    return usageOf(requests.length, tokens, this.asker.service.price);
  }

  async compare(calls: readonly DrawnCall[]): Promise<QuestionTraffic[] | undefined> {
    if (this.gaps.length > 0) return undefined;
    const put = putCalls(calls, this.#matched, this.baseline);
    const after = await this.#asking.askToday(put);
    if (this.gaps.length > 0) return undefined;
    const before = await this.#asking.askBaseline(
      put.filter((each) => this.#asking.needsAsking(each)),
      { times: 1 },
    );
    if (this.gaps.length > 0) return undefined;
    const refused = this.#asking.refused(put, after, before, calls);
    if (this.gaps.length > 0) return undefined;
    const firsts = put.flatMap((each) => (refused.has(each.call.digest) ? [] : this.#pair(each, before, after)));
    const unusable = firsts.flatMap(({ call, after: { question, first } }) => {
      const failure = noConfidence(question, first);
      return failure ? [{ id: this.nameOf(call), failure }] : [];
    });
    this.gaps.push(...callGaps(unusable));
    if (this.gaps.length > 0) return undefined;
    const paired = await this.#settled(firsts);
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

  #pair(each: PutCall, before: Plan, after: Plan): PairedCall[] {
    const { call, matched, logged } = each;
    const [now] = after.answersTo(queryOf('after', each));
    const [asked] = before.answersTo(queryOf('before', each));
    const isShared = !isFullyLogged(each) && this.#asking.sharesAnswers(matched);
    const source = isShared ? 'shared' : asked && !isFullyLogged(each) ? 'asked' : 'log';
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
    const after = await this.#asking.repeatToday(changed);
    if (this.gaps.length > 0) return paired;
    const before = await this.#asking.askBaseline(
      changed.filter(({ matched }) => this.#asking.canAsk(matched)),
      { times: REPEATS },
    );
    const repeatsOf = (each: PairedCall): readonly Answer[] => before.answersTo(queryOf('before', each));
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
        after: withMore(each.after, after.answersTo(queryOf('after', each))),
        beforeRepeated: more.length >= REPEATS,
      };
    });
  }
}
