import { message } from '../model/message.ts';
import { isObject } from '../text/json-text.ts';
import { readReply, requestText, type Transport, UNNAMED_MODEL } from './wire.ts';

export const FUNCTION_ENDPOINT = 'function';

/** The body of `POST /v1/systemone`, typed loosely so that it can go straight to the official SDK. */
export interface AskRequest {
  model: string;
  // biome-ignore lint/suspicious/noExplicitAny: the user's own JSON, which only they can type
  state: any;
  // biome-ignore lint/suspicious/noExplicitAny: likewise
  questions: Record<string, any>;
}

export interface AskContext {
  /** The request as text, with key order and long numbers intact. */
  body: string;
  signal: AbortSignal;
}

export interface AskReply {
  model?: string;
  /** In the wire format, by question id. */
  answers: object;
}

/** Answers in place of HTTP. If it throws, that case has no answer. */
export type Ask = (request: AskRequest, context: AskContext) => AskReply | PromiseLike<AskReply>;

export function functionTransport(ask: Ask): Transport {
  return async (request, signal) => {
    const body = requestText(request);
    try {
      const reply: unknown = await ask(JSON.parse(body), { body, signal });
      return readReply(request.questions, isObject(reply) ? { ...reply, model: reply.model ?? UNNAMED_MODEL } : reply);
    } catch (error) {
      const detail = String((isObject(error) ? error.message : undefined) ?? error);
      return { kind: 'case', cause: message('service.functionThrew', { detail }) };
    }
  };
}
