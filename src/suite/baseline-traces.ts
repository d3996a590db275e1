import { type Answer, answerText, readAnswer } from '../model/answer.ts';
import { withMaskedOptions } from '../model/masked-options.ts';
import { isMessage } from '../model/message.ts';
import { isMasked } from '../model/output.ts';
import type { Question } from '../model/question.ts';
import { readQuestion } from '../model/question-text.ts';
import type { Run } from '../model/run.ts';
import { outlineOf, type Trace, type TracedCall, type TracedQuestion } from '../model/trace.ts';
import { labelledNames } from '../model/traced-run.ts';
import { type JsonText, members, objectText } from '../text/json-text.ts';
import { getOrCreate, isNonEmpty } from '../text/lists.ts';
import { maskJson, maskText } from '../text/mask/mask.ts';

// In an application's baseline, a case's line has its outputs and each call's digest and answers, and a wording has a
// line of its own. One that only a single case was asked may hold that case's data, so only its outline is kept.
// The same goes for one that holds a personal detail.

interface StoredCall
  extends Pick<TracedCall, 'digest' | 'state'>,
    Partial<Pick<TracedCall, 'model' | 'requestedModel'>> {
  asked: [id: string, wording: string, answers: unknown[]][];
}

export interface StoredTrace {
  outputs: [name: string, value: string][];
  calls: StoredCall[];
}

const isPublic = ({ text, options }: Question): boolean => !options.some(isMasked) && maskJson(text) === text;

export const WORDING_LINE = '{"wording"';

/** The traces with no personal detail in an option or a question's id, unless a label names it. */
export function withoutDetails(run: Run): Run['traces'] {
  if (!run.traces) return undefined;
  const named = labelledNames(run);
  const known = new Map<string, string>();
  const masked = (name: string): string => getOrCreate(known, name, () => (named.has(name) ? name : maskText(name)));
  const stored = (asked: TracedQuestion): TracedQuestion => {
    const { question, ...rest } = withMaskedOptions(asked, (option) => masked(option) !== option);
    return { ...rest, question: { ...question, id: masked(question.id) } };
  };
  return new Map(
    Array.from(run.traces, ([id, { outputs, calls }]) => [
      id,
      { outputs, calls: calls.map((call) => ({ ...call, asked: call.asked.map(stored) })) },
    ]),
  );
}

/** The text to store for each wording, by its digest. */
export function storedWordings({ traces, cases }: Run): Map<string, JsonText> {
  const uses = new Map<string, { asked: TracedQuestion; inputs: Set<string> }>();
  for (const { id, digest } of cases) {
    for (const asked of traces?.get(id)?.calls.flatMap((call) => call.asked) ?? [])
      getOrCreate(uses, asked.wording, () => ({ asked, inputs: new Set() })).inputs.add(digest);
  }
  return new Map(
    Array.from(uses, ([wording, { asked, inputs }]) => [
      wording,
      inputs.size > 1 && isPublic(asked.question) ? asked.question.text : outlineOf(asked),
    ]),
  );
}

export function wordingLines(wordings: ReadonlyMap<string, JsonText>): string[] {
  return Array.from(wordings, ([wording, text]) =>
    objectText([
      ['wording', JSON.stringify(wording)],
      ['definition', text],
    ]),
  );
}

/** The members `outputs` and `calls`, with no braces around them. */
export function traceText({ outputs, calls }: Trace, run: Run): JsonText {
  const callText = ({ digest, state, model, requestedModel, asked }: TracedCall): JsonText => {
    const facts = JSON.stringify({
      digest,
      state,
      model: model === run.model ? undefined : model,
      requestedModel: requestedModel === run.requestedModel ? undefined : requestedModel,
    });
    const questions = asked.map(
      ({ question, wording, answers }) =>
        `[${JSON.stringify(question.id)},"${wording}",[${answers.map((answer) => answerText(question, answer))}]]`,
    );
    return `${facts.slice(0, -1)},"asked":[${questions}]}`;
  };
  return `"outputs":${JSON.stringify([...outputs])},"calls":[${calls.map(callText)}]`;
}

/** Reads the traces of one baseline, whose wordings come before its cases. */
export class TraceReader {
  readonly #wordings = new Map<string, JsonText>();
  readonly #questions = new Map<string, Question>();

  constructor(
    private readonly run: Pick<Run, 'model' | 'requestedModel'>,
    private readonly damaged: () => Error,
  ) {}

  addWording(line: string): void {
    const fields = new Map(members(line));
    const [wording, definition] = [fields.get('wording'), fields.get('definition')];
    if (wording === undefined || definition === undefined) throw this.damaged();
    this.#wordings.set(JSON.parse(wording), definition);
  }

  read({ outputs, calls }: StoredTrace): Trace {
    return {
      outputs: new Map(outputs),
      calls: calls.map(
        ({
          digest,
          state,
          asked,
          requestedModel = this.run.requestedModel,
          model = this.run.model ?? requestedModel,
        }) => ({
          digest,
          state,
          model,
          requestedModel,
          asked: asked.map(([id, wording, stored]) => this.#readAsked(id, wording, stored)),
        }),
      ),
    };
  }

  #readAsked(id: string, wording: string, stored: unknown[]): TracedQuestion {
    const text = this.#wordings.get(wording);
    if (text === undefined) throw this.damaged();
    const question = getOrCreate(this.#questions, wording + id, () => readQuestion(id, text));
    const answers = stored.map((given): Answer => {
      const answer = readAnswer(question, given);
      if (isMessage(answer)) throw this.damaged();
      return answer;
    });
    if (!isNonEmpty(answers)) throw this.damaged();
    return { question, wording, answers };
  }
}
