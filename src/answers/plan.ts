import type { Answer } from '../model/answer.ts';
import type { Case } from '../model/case.ts';
import type { Message } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { jointQuestionsText } from '../model/run.ts';
import type { Failure, ServiceRequest } from '../service/wire.ts';
import { getOrCreate, groupBy, type NonEmpty } from '../text/lists.ts';
import type { AnswerKind } from './cache.ts';

/** A question as it is put. */
export interface Prompt {
  question: Question;
  /** For a server that decides questions jointly: all those of the request, this one included. */
  askedWith: readonly Question[] | undefined;
  /** Equal for prompts that get the same answers. */
  key: string;
}

export function promptOf(
  question: Question,
  version: { questions: readonly Question[]; wholeRequests: boolean },
): Prompt {
  const askedWith = version.wholeRequests ? version.questions : undefined;
  return { question, askedWith, key: `${question.text}\n${jointQuestionsText(version)}` };
}

/** One case to be put to one question. */
export interface Query {
  prompt: Prompt;
  item: Pick<Case, 'id' | 'digest' | 'state'>;
}

/** How a batch of queries is to be asked. */
export interface Step {
  /** What the progress line calls it. */
  name: Message;
  /** The model to ask for. */
  model: string;
  /** The model that is expected to answer, and whose cached answers may be used. */
  served: string | undefined;
  /** What the answers are cached as; null for answers that are only looked at. */
  cacheAs: AnswerKind | null;
  /** How many answers each query needs. */
  times: number;
  /** Put several versions of one question into one request, under ids of their own. */
  packed?: boolean;
}

/** Where the answers to a query arrive. Cases with the same state share one, so that it is paid for once. */
export interface Slot extends Query {
  answers: Answer[];
  failure?: Failure;
}

export interface PlannedRequest extends ServiceRequest {
  /** By the id that each question has in this request. A question that is only asked along has no slot. */
  slots: Map<string, Slot>;
}

export interface Plan {
  step: Step;
  slots: Slot[];
  requests: PlannedRequest[];
  /** Whether any answer came from the cache. */
  hasCached: boolean;
  answersTo(query: Query): readonly Answer[];
}

/** Keeps a packed request well under the service's 64k tokens, in Chinese too. */
const PACKED_CHARACTERS = 16_000;

function jointRequests(slots: NonEmpty<Slot>, { model, times }: Step): PlannedRequest[] {
  const { state } = slots[0].item;
  return [...groupBy(slots, ({ prompt }) => prompt.askedWith)].flatMap(([questions = [], members]) =>
    Array.from({ length: times }, (_, round) => {
      const open = members.filter(({ answers }) => answers.length + round < times);
      return { model, state, questions, slots: new Map(open.map((slot) => [slot.prompt.question.id, slot])) };
    }).filter((request) => request.slots.size > 0),
  );
}

/** As few requests as carry one state's missing answers. Repeats never share a request. */
function requestsFor(slots: NonEmpty<Slot>, step: Step): PlannedRequest[] {
  if (slots[0].prompt.askedWith) return jointRequests(slots, step);
  const requests: (PlannedRequest & { questions: Question[]; size: number })[] = [];
  for (const slot of slots) {
    const { question } = slot.prompt;
    for (let round = slot.answers.length; round < step.times; round++) {
      let request = requests.find(
        (open) =>
          !open.slots.has(question.id) ||
          (step.packed && open.size < PACKED_CHARACTERS && ![...open.slots.values()].includes(slot)),
      );
      if (!request) {
        request = { model: step.model, state: slot.item.state, questions: [], slots: new Map(), size: 0 };
        requests.push(request);
      }
      const asked = request.slots.has(question.id)
        ? { ...question, id: `${question.id}__${request.slots.size}` }
        : question;
      request.questions.push(asked);
      request.slots.set(asked.id, slot);
      request.size += question.text.length;
    }
  }
  return requests;
}

export function planRequests(queries: readonly Query[], step: Step, cached: (query: Query) => readonly Answer[]): Plan {
  const known = new Map<string, Map<string, Slot>>();
  const slots: Slot[] = [];
  for (const query of queries) {
    const { prompt, item } = query;
    const byState = getOrCreate(known, prompt.key, () => new Map());
    if (byState.has(item.digest)) continue;
    const slot = { prompt, item, answers: [...cached(query)] };
    byState.set(item.digest, slot);
    slots.push(slot);
  }
  const missing = slots.filter(({ answers }) => answers.length < step.times);
  return {
    step,
    slots,
    requests: [...groupBy(missing, ({ item }) => item.digest).values()].flatMap((group) => requestsFor(group, step)),
    hasCached: slots.some(({ answers }) => answers.length > 0),
    answersTo: ({ prompt, item }) => known.get(prompt.key)?.get(item.digest)?.answers ?? [],
  };
}
