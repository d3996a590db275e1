import { type Answer, REPEATS } from '../model/answer.ts';
import { withRealOptions } from '../model/masked-options.ts';
import { isMessage, message } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { isVersion, OFFLINE_MODEL, observationsOf, type Run } from '../model/run.ts';
import type { TracedCall, TracedQuestion } from '../model/trace.ts';
import { type Failure, isFailure, type RequestExtras, type ServiceReply } from '../service/wire.ts';
import { digestOf } from '../text/digest.ts';
import type { JsonText } from '../text/json-text.ts';
import { getOrCreate, isNonEmpty, shortlist } from '../text/lists.ts';
import type { Asker } from './asker.ts';
import type { CallCache } from './call-cache.ts';
import { invalidAnswer } from './gaps.ts';
import { lastServed, rememberServed } from './served-models.ts';

/** A call of the application's, with its questions read. */
export interface OpenCall extends Pick<TracedCall, 'digest' | 'state' | 'privateState' | 'requestedModel'> {
  /** Undefined for a call during import. */
  caseId: string | undefined;
  stateText: JsonText;
  extras: RequestExtras | undefined;
  asked: Omit<TracedQuestion, 'answers'>[];
  /** Told whenever a request for it leaves. */
  onSent(): void;
}

/** Says whether a question is to be asked again, given its first answer. */
export type RepeatWhere = (question: Question, first: Answer) => boolean;

/** The answers of one model to one question about one state. Every call that asks the same shares it. */
interface SharedAnswers {
  key: string;
  answers: readonly Answer[];
  /** A baseline's answers are never added to. */
  isArchived: boolean;
  /** Set while a request for it is out. */
  pending?: Promise<unknown>;
}

interface OpenQuestion extends Omit<TracedQuestion, 'answers'> {
  shared: SharedAnswers;
}

/** What one model has answered, wherever that is stored. */
interface ModelStore {
  /** By key, and also by key and case id: of two cases that ask the same, only one may have had repeats. */
  archived: Map<string, TracedQuestion>;
  cache: CallCache | undefined;
  shared: Map<string, SharedAnswers>;
}

/** Answers an application's calls question by question: from a baseline, then the cache, and then the service. */
export class CallAnswers {
  /** Aliases whose stored answers were used with no request to confirm their version. */
  readonly unchecked = new Set<string>();
  readonly #stores = new Map<string, ModelStore>();
  /** The model that answers, by the one that is asked for. */
  readonly #served = new Map<string, string>();
  readonly #learning = new Map<string, Promise<unknown>>();
  readonly #isJoint: boolean;
  readonly #baselines: readonly Run[];

  constructor(
    private readonly asker: Asker,
    baselines: readonly Run[],
    private readonly isCached = true,
  ) {
    this.#isJoint = asker.suite.settings.reuse === 'requests';
    this.#baselines = baselines.filter(
      ({ endpoint, wholeRequests }) => endpoint === asker.service.endpoint && wholeRequests === this.#isJoint,
    );
  }

  /** The application's own model is asked, unless `--model` or `model: offline` overrides it. */
  modelFor(named: string): string {
    const { options, service } = this.asker;
    return options.model !== undefined || service.model === OFFLINE_MODEL ? service.model : named;
  }

  async answer(call: OpenCall, repeatWhere?: RepeatWhere): Promise<TracedCall | Failure> {
    const model = this.#served.get(call.requestedModel) ?? (await this.#learnModel(call));
    if (typeof model !== 'string') return model;
    const open = this.#open(call, model);
    const wanted = ({ question, shared: { answers, isArchived } }: OpenQuestion): number =>
      !isArchived && answers[0] && repeatWhere?.(question, answers[0]) ? 1 + REPEATS : 1;
    for (;;) {
      const short = open.filter((each) => each.shared.answers.length < wanted(each));
      if (short.length === 0) break;
      const pending = short.flatMap(({ shared }) => shared.pending ?? []);
      if (pending.length > 0) await Promise.all(pending);
      else {
        const failure = await this.#askAll(call, model, short, wanted);
        if (failure) return failure;
      }
    }
    const { archived } = this.#storeOf(model);
    const asked = open.flatMap((each): TracedQuestion[] => {
      const { question, wording, shared } = each;
      // Repeats that an earlier command made are left out, so that the cache's history cannot change a decision.
      const own = archived.get(`${shared.key} ${call.caseId}`);
      const answers = own
        ? withRealOptions(own, question).answers
        : shared.answers.slice(0, shared.isArchived ? undefined : wanted(each));
      return isNonEmpty(answers) ? [{ question, wording, answers }] : [];
    });
    return {
      digest: call.digest,
      state: call.state,
      privateState: call.privateState,
      stateText: call.stateText,
      requestedModel: call.requestedModel,
      model,
      asked,
    };
  }

  /** One request for the first answers, or one for each round of repeats. */
  async #askAll(
    call: OpenCall,
    model: string,
    short: OpenQuestion[],
    wanted: (each: OpenQuestion) => number,
  ): Promise<Failure | undefined> {
    const rounds = Array.from({ length: REPEATS }, (_, round) =>
      short.filter((each) => each.shared.answers.length + round < wanted(each)),
    ).filter(isNonEmpty);
    const pending = Promise.all(
      rounds.map(async (round) => {
        const reply = await this.#send(call, round);
        if (isFailure(reply)) return reply;
        if (reply.model === model) return this.#receive(reply, round);
        rememberServed(this.asker.suite.dir, { ...this.asker.service, model: call.requestedModel }, reply.model);
        return {
          kind: 'case',
          cause: message('gap.mixedModels', { models: shortlist([model, reply.model]) }),
        } as const;
      }),
    );
    for (const { shared } of short) shared.pending = pending;
    try {
      return (await pending).find((failure) => failure !== undefined);
    } finally {
      for (const { shared } of short) shared.pending = undefined;
    }
  }

  #send(call: OpenCall, some: readonly { question: Question }[]): Promise<ServiceReply | Failure> {
    const { requestedModel: model, stateText: state, extras, onSent } = call;
    const questions = (this.#isJoint ? call.asked : some).map(({ question }) => question);
    return this.asker.ask({ model, state, questions, extras, onSent });
  }

  #receive(reply: ServiceReply, open: readonly OpenQuestion[]): Failure | undefined {
    for (const { question, shared } of open) {
      const answer = reply.answers.get(question.id) ?? message('answer.missing');
      if (isMessage(answer)) return invalidAnswer(question.id, answer);
      shared.answers = [...shared.answers, answer];
      this.#storeOf(reply.model).cache?.set(shared.key, question, shared.answers);
    }
    return undefined;
  }

  /** Stored answers stand only if the model that gave them is served now, so an alias's first call goes alone. */
  async #learnModel(call: OpenCall): Promise<string | Failure> {
    const { requestedModel } = call;
    while (this.#learning.has(requestedModel)) await this.#learning.get(requestedModel);
    const known = this.#served.get(requestedModel);
    if (known !== undefined) return known;
    const learning = this.#probe(call).finally(() => this.#learning.delete(requestedModel));
    this.#learning.set(requestedModel, learning);
    return learning;
  }

  async #probe(call: OpenCall): Promise<string | Failure> {
    const { requestedModel } = call;
    const { suite, options } = this.asker;
    const service = { ...this.asker.service, model: requestedModel };
    const expected = lastServed(suite.dir, service) ?? this.#archivedModel(requestedModel);
    const isPinned = expected === requestedModel && (isVersion(expected) || this.asker.canReuse(expected));
    if (expected !== undefined && (isPinned || options.offline)) {
      if (!isPinned) this.unchecked.add(requestedModel);
      this.#served.set(requestedModel, expected);
      return expected;
    }
    const missing =
      expected === undefined
        ? call.asked
        : this.#open(call, expected).filter(({ shared }) => shared.answers.length === 0);
    const reply = await this.#send(call, missing.length > 0 ? missing : call.asked.slice(0, 1));
    if (isFailure(reply)) {
      if (expected === undefined || missing.length > 0) return reply;
      const { cause, fix } = reply;
      return {
        kind: reply.kind,
        cause: message('gap.unknownVersion', { alias: requestedModel, served: expected, cause, fix }),
      };
    }
    rememberServed(suite.dir, service, reply.model);
    this.#served.set(requestedModel, reply.model);
    const answered = this.#open(call, reply.model).filter(
      ({ question, shared }) => shared.answers.length === 0 && reply.answers.has(question.id),
    );
    return this.#receive(reply, answered) ?? reply.model;
  }

  #archivedModel(requested: string): string | undefined {
    for (const { traces, requestedModel, model } of this.#baselines.toReversed()) {
      if (!traces && requestedModel === requested) return model ?? undefined;
      for (const { calls } of traces?.values() ?? [])
        for (const call of calls) if (call.requestedModel === requested) return call.model;
    }
    return undefined;
  }

  /** Two states may mask alike, so a call with a private state finds its answers only in the cache. */
  #keyOf(call: Pick<TracedCall, 'digest' | 'state' | 'privateState'>, wording: string): string {
    return (this.#isJoint ? call.digest : call.state) + wording + (call.privateState ?? '');
  }

  #open(call: OpenCall, model: string): OpenQuestion[] {
    const store = this.#storeOf(model);
    return call.asked.map(({ question, wording }) => {
      const key = this.#keyOf(call, wording);
      const shared = getOrCreate(store.shared, key, () => {
        const archived = store.archived.get(key);
        const answers = archived ? withRealOptions(archived, question).answers : store.cache?.get(key, question);
        return { key, answers: answers ?? [], isArchived: archived !== undefined };
      });
      return { question, wording, shared };
    });
  }

  #storeOf(model: string): ModelStore {
    return getOrCreate(this.#stores, model, () => {
      const isReusable = this.asker.canReuse(model) && !this.asker.options.fresh;
      // The latest baseline comes last, so its answers replace those of one that `--against` names.
      const archived = new Map(isReusable ? this.#baselines.flatMap((run) => this.#archivedIn(run, model)) : []);
      return { archived, cache: this.isCached ? this.asker.callCache(model) : undefined, shared: new Map() };
    });
  }

  /** A suite that was just given `run` still has the answers of its plain baseline. */
  #archivedIn(run: Run, model: string): [string, TracedQuestion][] {
    if (run.traces) {
      const entries: [string, TracedQuestion][] = [];
      for (const [id, { calls }] of run.traces) {
        for (const call of calls.filter((each) => each.model === model))
          for (const asked of call.asked) {
            const key = this.#keyOf(call, asked.wording);
            entries.push([key, asked], [`${key} ${id}`, asked]);
          }
      }
      return entries;
    }
    if (run.model !== model || this.#isJoint) return [];
    return run.questions.flatMap((question) => {
      const wording = digestOf(question.text);
      return observationsOf(run, question.id).map(({ item, answers }): [string, TracedQuestion] => [
        item.digest + wording,
        { question, wording, answers },
      ]);
    });
  }
}
