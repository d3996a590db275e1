import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pacer } from './pacer.ts';
import type { Service } from './service.ts';
import { type Failure, isFailure, type Outcome, type Request, type Transport } from './wire.ts';

/** With no valid reply for this long, the service is down. A rate limit gets longer, as some are per minute. */
const SILENCE_MS = 45_000;
const THROTTLED_SILENCE_MS = 130_000;
/** This many requests out of retries, with no valid reply between them, also means that it is down. */
const MOST_EXHAUSTED = 8;

export interface Usage {
  requests: number;
  inputTokens: number;
  dollars: number;
}

export interface Batch {
  requests: readonly Request[];
  /** Called as each request ends. A failure here is that case's own. */
  onOutcome(outcome: Outcome, position: number): void;
  onRetry(failure: Failure): void;
  signal: AbortSignal | undefined;
}

export interface Client {
  usage: Usage;
  /** Resolves to the failure that stopped the batch, if one did. */
  send(batch: Batch): Promise<Failure | undefined>;
}

function backoffMs(failure: Failure, tries: number): number {
  // A garbled reply is no sign of load, so it is asked again almost at once.
  const ceiling = Math.min(8000, (failure.kind === 'garbled' ? 25 : 250) * 2 ** (tries - 1));
  return failure.waitMs === undefined ? ceiling * (0.5 + Math.random() / 2) : failure.waitMs + Math.random() * 10;
}

function faultOf(outcome: Outcome): Failure | undefined {
  if (isFailure(outcome)) return outcome;
  const invalid = outcome.answers.find((answer) => typeof answer === 'string');
  return invalid === undefined ? undefined : { kind: 'garbled', cause: `An answer is not valid: ${invalid}.` };
}

function down({ cause, fix }: Failure): Failure {
  return {
    kind: 'down',
    cause: `The service is not answering. ${cause}`,
    fix: fix ?? 'Check baseUrl and the network, then run again.',
  };
}

export function createClient(service: Service, transport: Transport): Client {
  const pacer = new Pacer(service.concurrency, service.rate);
  const usage: Usage = { requests: 0, inputTokens: 0, dollars: 0 };

  function bill(outcome: Outcome): void {
    if (isFailure(outcome) && outcome.kind === 'unavailable') return;
    usage.requests++;
    if (isFailure(outcome)) return;
    usage.inputTokens += outcome.inputTokens;
    usage.dollars += outcome.dollars ?? (outcome.inputTokens * service.price) / 1e6;
  }

  async function send({ requests, onOutcome, onRetry, signal: userSignal }: Batch): Promise<Failure | undefined> {
    userSignal?.throwIfAborted();
    const stopper = new AbortController();
    const { signal } = stopper;
    setMaxListeners(0, signal);
    signal.addEventListener('abort', () => pacer.flush());
    const cancel = (): void => stopper.abort();
    userSignal?.addEventListener('abort', cancel);
    let answeredAt = performance.now();
    let exhausted = 0;
    let watchdog: NodeJS.Timeout | undefined;

    function answered(): void {
      answeredAt = performance.now();
      exhausted = 0;
      clearTimeout(watchdog);
      watchdog = undefined;
    }

    /** Gives up now if waiting would run past the deadline, and otherwise when the deadline comes. */
    function watch(fault: Failure, waitMs: number): void {
      const silence = fault.kind === 'throttled' ? THROTTLED_SILENCE_MS : Math.max(SILENCE_MS, 2.2 * service.timeoutMs);
      const left = answeredAt + silence - performance.now();
      clearTimeout(watchdog);
      watchdog = setTimeout(() => stopper.abort(down(fault)), waitMs > left ? 0 : left);
    }

    async function ask(request: Request): Promise<Outcome | undefined> {
      let failed = 0;
      for (let tries = 1; !signal.aborted; tries++) {
        const turn = await pacer.turn();
        const outcome = signal.aborted ? undefined : await transport(request, signal);
        const fault = outcome && faultOf(outcome);
        const waitMs = fault ? backoffMs(fault, tries) : 0;
        if (fault?.kind === 'throttled') pacer.refused(turn, waitMs);
        else pacer.done();
        if (outcome) bill(outcome);
        if (!fault || fault.kind === 'case') {
          answered();
          return outcome;
        }
        if (signal.aborted) break;
        if (!['passing', 'garbled', 'throttled'].includes(fault.kind)) stopper.abort(fault);
        // Being throttled is the run's doing and not this case's, so it uses up no retry.
        else if (fault.kind !== 'throttled' && ++failed > service.retries) {
          if (++exhausted >= MOST_EXHAUSTED) stopper.abort(down(fault));
          return outcome;
        } else {
          onRetry(fault);
          watch(fault, waitMs);
          await sleep(Math.min(waitMs, THROTTLED_SILENCE_MS), undefined, { signal }).catch(() => {});
        }
      }
      return undefined;
    }

    let next = 0;
    async function work(): Promise<void> {
      while (next < requests.length && !signal.aborted) {
        const position = next++;
        const outcome = await ask(requests[position]!);
        if (outcome) onOutcome(outcome, position);
      }
    }

    try {
      await Promise.all(Array.from({ length: Math.min(service.concurrency, requests.length) }, work));
      userSignal?.throwIfAborted();
      return signal.reason;
    } finally {
      clearTimeout(watchdog);
      userSignal?.removeEventListener('abort', cancel);
      stopper.abort();
    }
  }

  return { usage, send };
}
