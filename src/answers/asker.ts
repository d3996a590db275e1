import { isVersion, OFFLINE_ENDPOINT } from '../model/run.ts';
import type { Client, Usage } from '../service/client.ts';
import { type Ask, FUNCTION_ENDPOINT } from '../service/own-function.ts';
import { lacksKey, type Service, serviceOf } from '../service/service.ts';
import { type Failure, isFailure, type Outcome } from '../service/wire.ts';
import { loadDotEnv } from '../suite/environment.ts';
import { InputError } from '../suite/problems.ts';
import type { Suite } from '../suite/suite.ts';
import { type Access, Store, type StoredAnswers } from './cache.ts';
import { type Order, type Plan, type PlannedRequest, type Prompt, planRequests, type Want } from './plan.ts';

export interface Progress {
  step: string;
  /** Requests that have ended, of this step's total, which is 0 for a step that only waits. */
  done: number;
  total: number;
  /** The fault that a request is about to be tried again for. */
  trouble?: string;
}

export interface AskOptions {
  /** Ask this model in place of the settings'. */
  model?: string;
  concurrency?: number;
  /** Reuse no stored answer. */
  fresh?: boolean;
  /** Send no request. */
  offline?: boolean;
  /** Answers in place of HTTP. */
  ask?: Ask;
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

/**
 * Answers that do not keep, from a service that names no version, are held from a `check` to the `accept` or `why`
 * that follows it, and no longer.
 */
export type Purpose = 'check' | 'follow-up' | 'experiment';
const HELD_MS = 12 * 60 * 60 * 1000;

export interface Sent {
  /** The models that answered. */
  models: Set<string>;
  /** What ended the step early. */
  stopped: Failure | undefined;
}

/** How many refused states are tried in the search for one reply. */
export const MOST_PROBES = 8;

/** Thrown before the first request, after a wait for another command whose answers this one may be able to use. */
const START_AGAIN = Symbol('start again');

/** Gets answers for one command: from the store where the rules allow, and otherwise from the service. */
export class Asker {
  readonly service: Service;
  readonly suite: Suite;
  readonly options: AskOptions;
  readonly #kept: Store;
  readonly #held: Store;
  readonly #opened = new Map<Prompt, { model: string; answers: StoredAnswers }>();
  #client: Client | undefined;
  #endClaim: (() => void) | undefined;

  constructor(suite: Suite, options: AskOptions, purpose: Purpose) {
    if (options.fresh && options.offline) {
      throw new InputError({ cause: '--fresh asks again, and --offline forbids asking.', fix: 'Use one of them.' });
    }
    const { model = suite.settings.model, concurrency = suite.settings.concurrency } = options;
    // Again, since another suite may have been loaded in between.
    loadDotEnv(suite.dir);
    const service = serviceOf({ ...suite.settings, model, concurrency }, suite.settingsFile);
    this.service = options.ask
      ? { ...service, endpoint: FUNCTION_ENDPOINT, rate: suite.settings.rate ?? Number.POSITIVE_INFINITY }
      : service;
    this.suite = suite;
    this.options = options;
    const reading: Access = options.fresh ? 'write' : 'read-write';
    const held: Access =
      purpose === 'experiment' || options.ask ? 'none' : purpose === 'check' && !options.offline ? 'write' : reading;
    this.#kept = new Store(suite.dir, 'answers', reading);
    this.#held = new Store(suite.dir, 'last-check', held);
    if (held !== 'none') this.#held.clear(held === 'write' ? undefined : HELD_MS);
  }

  get usage(): Usage {
    return this.#client?.usage ?? { requests: 0, inputTokens: 0, dollars: 0 };
  }

  /** Whether the disk refused an answer, so that the next run has to ask for it again. */
  get hasUnsaved(): boolean {
    return this.#kept.hasUnsaved;
  }

  /** Whether this model's answers are good for later runs. A function can change with no new version to show it. */
  keeps(model: string): boolean {
    const { reuse = 'auto' } = this.suite.settings;
    return reuse === 'auto' ? isVersion(model) && !this.options.ask : reuse !== 'never';
  }

  plan(wants: readonly Want[], order: Order): Plan {
    const { served, lane } = order;
    return planRequests(wants, order, ({ prompt, item }) =>
      served && lane ? this.#stored(served, prompt).get(item.digest, lane) : [],
    );
  }

  /** How many repeats of this answer are stored. */
  repeatsOf(model: string, prompt: Prompt, digest: string): number {
    return this.#stored(model, prompt).get(digest, 'repeat').length;
  }

  /** Fills the plan's slots. With `confirm`, the rest is sent only once a first reply names the expected model. */
  async send({ order, requests }: Plan, confirm = false): Promise<Sent> {
    const sent: Sent = { models: new Set(), stopped: undefined };
    if (requests.length === 0) return sent;
    const client = await this.#connect();
    const { signal } = this.options;
    const onProgress = this.options.offline || lacksKey(this.service) ? undefined : this.options.onProgress;
    const progress: Progress = { step: order.step, done: 0, total: requests.length };
    const sendSome = async (some: PlannedRequest[]): Promise<void> => {
      sent.stopped = await client.send({
        requests: some,
        signal,
        onRetry: ({ cause }) => onProgress?.({ ...progress, trouble: cause }),
        onOutcome: (outcome, position) => {
          this.#receive(some[position]!, outcome, order);
          if (!isFailure(outcome)) sent.models.add(outcome.model);
          progress.done++;
          onProgress?.({ ...progress });
        },
      });
    };
    onProgress?.({ ...progress });
    let next = 0;
    while (confirm && sent.models.size === 0 && !sent.stopped && next < Math.min(MOST_PROBES, requests.length)) {
      await sendSome([requests[next]!]);
      // Only a refusal of that one state makes another worth trying.
      if (requests[next++]!.slots.find(Boolean)!.failure?.kind !== 'case') break;
    }
    if (!sent.stopped && (!confirm || sent.models.has(order.served!))) await sendSome(requests.slice(next));
    return sent;
  }

  /** Forgets the last check's answers that do not keep, once they are archived. */
  forgetHeld(): void {
    this.#held.clear();
  }

  close(): void {
    const digests = this.#client ? this.suite.cases.map(({ digest }) => digest) : [];
    for (const store of [this.#kept, this.#held]) store.close(digests);
    this.#endClaim?.();
  }

  async #connect(): Promise<Client> {
    if (!this.#client) {
      const [{ createClient }, { openTransport }] = await Promise.all([
        import('../service/client.ts'),
        import('../service/transport.ts'),
      ]);
      await this.#claim();
      this.#client = createClient(this.service, await openTransport(this.service, this.options));
    }
    return this.#client;
  }

  async #claim(): Promise<void> {
    const { offline, ask, onProgress, signal } = this.options;
    if (offline || ask || this.service.endpoint === OFFLINE_ENDPOINT) return;
    const { claimAsking, untilUnclaimed } = await import('../service/claim.ts');
    this.#endClaim = claimAsking(this.suite.dir);
    if (this.#endClaim) return;
    onProgress?.({ step: 'Waiting for another jevreg command to finish asking', done: 0, total: 0 });
    await untilUnclaimed(this.suite.dir, signal);
    throw START_AGAIN;
  }

  #stored(model: string, prompt: Prompt): StoredAnswers {
    const last = this.#opened.get(prompt);
    if (last?.model === model) return last.answers;
    const answers = (this.keeps(model) ? this.#kept : this.#held).open(
      `${this.service.endpoint}\n${model}\n${prompt.key}`,
      prompt.question,
    );
    this.#opened.set(prompt, { model, answers });
    return answers;
  }

  #receive({ slots }: PlannedRequest, outcome: Outcome, { lane }: Order): void {
    slots.forEach((slot, position) => {
      if (!slot) return;
      const answer = isFailure(outcome) ? undefined : outcome.answers[position]!;
      if (isFailure(outcome)) slot.failure = outcome;
      else if (typeof answer === 'string') slot.failure = invalidAnswer(slot.prompt.question.id, answer);
      else {
        slot.draws.push(answer!);
        if (lane) this.#stored(outcome.model, slot.prompt).add(slot.item.digest, lane, answer!);
      }
    });
  }
}

export function invalidAnswer(question: string, problem: string): Failure {
  return { kind: 'garbled', cause: `The answer to ${question} is not valid: ${problem}.` };
}

/** Runs `work` with an asker, and tidies the store afterwards. */
export async function withAsker<T>(
  suite: Suite,
  options: AskOptions,
  purpose: Purpose,
  work: (asker: Asker) => Promise<T>,
): Promise<T> {
  for (;;) {
    const asker = new Asker(suite, options, purpose);
    try {
      return await work(asker);
    } catch (error) {
      if (error !== START_AGAIN) throw error;
    } finally {
      asker.close();
    }
  }
}
