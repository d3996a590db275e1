import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { types } from 'node:util';
import { translatorOf } from '../../messages/entry.ts';
import { RECORDER } from '../../messages/recorder.ts';
import type { Language } from '../../model/message.ts';
import { caseLine } from '../../suite/case-lines.ts';
import {
  copyRequest,
  type FetchInput,
  failedCall,
  readRequest,
  readResponse,
  type SentRequest,
  withoutKey,
} from './exchange.ts';
import { createLogWriter } from './log-writer.ts';

export type CallId = string | number | bigint;

export interface RecorderOptions {
  /** The shadow log. It is made if need be, and holds states unmasked. */
  file: string;
  /** What really makes the calls. Default: the global `fetch`. */
  fetch?(input: FetchInput, init?: RequestInit): Promise<Response>;
  /** Told whenever a line is lost. Default: one process warning. */
  onError?(error: Error): void;
  /** The language of that warning, and of the `error` of a failed call. Default: English. */
  lang?: Language;
}

/** Nothing here throws or rejects because of the log. */
export interface Recorder {
  /** For the SDK's `fetch` option. It sends and returns exactly what it would without the recorder. */
  fetch(input: FetchInput, init?: RequestInit): Promise<Response>;
  /** Logs the calls made inside `call` under your own id. Other calls get the service's request id. */
  withId<T>(id: CallId, call: () => T): T;
  /** Logs what the incumbent system or a person decided, by question id. */
  actual(id: CallId, values: Readonly<Record<string, string | number | boolean | null | undefined>>): void;
  /** Logs that something went wrong later: a complaint, a reopened ticket. */
  error(id: CallId, text: string | Error): void;
  /** Waits until everything so far is in the file. Call it before `process.exit()`. */
  flush(): Promise<void>;
}

/** Appends each call to Jev to a shadow log, for `jevreg sample`. */
export function createRecorder(options: RecorderOptions): Recorder {
  const file = resolve(options.file);
  const words = translatorOf(RECORDER, options.lang ?? 'en');
  const currentId = new AsyncLocalStorage<CallId>();
  const unfinished = new Set<Promise<void>>();
  /** Some versions of Node cancel a response's body when its clone is collected. */
  const clones = new WeakMap<Response, Response>();
  let hasWarned = false;

  function report(thrown: unknown): void {
    try {
      const error = types.isNativeError(thrown) ? thrown : new Error(String(thrown));
      if (options.onError) Promise.resolve(options.onError(error)).catch(() => {});
      else if (!hasWarned) process.emitWarning(words('recorder.couldNotRecord', { file, cause: error.message }));
      hasWarned = true;
    } catch {
      // A fault in the handler must not reach the production call either.
    }
  }

  const append = createLogWriter(file, report, words);

  function inBackground(work: () => Promise<void>): void {
    const done: Promise<void> = work()
      .catch(report)
      .finally(() => unfinished.delete(done));
    unfinished.add(done);
  }

  function record(sent: SentRequest, reply: Promise<Response>): void {
    const time = JSON.stringify(new Date());
    const ownId = currentId.getStore();
    inBackground(async () => {
      const ending = await reply
        .then((response) => {
          const clone = response.clone();
          clones.set(response, clone);
          return readResponse(clone, words);
        })
        .catch((error) => failedCall(error, words));
      await setImmediate();
      const request = await readRequest(sent, words);
      if (!request) return;
      const line = caseLine({
        id: JSON.stringify(String(ownId ?? ending.requestId ?? randomUUID())),
        time,
        state: request.state,
        model: ending.answers && (ending.model ?? request.model),
        answers: ending.answers,
        error: JSON.stringify(ending.error),
        retryable: ending.retryable ? 'true' : undefined,
      });
      await append(withoutKey(line, sent));
    });
  }

  function recordOutcome(id: CallId, outcome: () => object): void {
    inBackground(async () => append(JSON.stringify({ id: String(id), time: new Date(), ...outcome() })));
  }

  return {
    async fetch(input, init) {
      let sent: SentRequest | undefined;
      try {
        sent = copyRequest(input, init);
      } catch {
        // `fetch` refuses the same request, in its own words.
      }
      const reply = Promise.resolve((options.fetch ?? globalThis.fetch)(input, init));
      if (sent) record(sent, reply);
      return reply;
    },
    withId: (id, call) => currentId.run(id, call),
    actual: (id, actual) => recordOutcome(id, () => ({ actual })),
    error: (id, text) => recordOutcome(id, () => ({ error: (text instanceof Error ? text.message : text) || 'error' })),
    async flush() {
      await Promise.all(unfinished);
    },
  };
}
