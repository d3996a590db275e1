import { companyOf } from '../gate/pairing.ts';
import type { Answer } from '../model/answer.ts';
import type { Case } from '../model/case.ts';
import type { Question } from '../model/question.ts';
import type { Failure, Request } from '../service/wire.ts';
import { groupBy } from '../text/lists.ts';
import type { Lane } from './cache-file.ts';

/** A question as it is put. */
export interface Prompt {
  question: Question;
  /** For a server that decides questions jointly: all those of the request, this one included. */
  company: readonly Question[] | undefined;
  /** Equal for prompts that get the same answers. */
  key: string;
}

export function promptsOf({
  questions,
  wholeRequests,
}: {
  questions: readonly Question[];
  wholeRequests: boolean;
}): Prompt[] {
  const company = wholeRequests ? questions : undefined;
  const others = companyOf({ questions, wholeRequests });
  return questions.map((question) => ({ question, company, key: `${question.text}\n${others}` }));
}

export interface Want {
  prompt: Prompt;
  item: Case;
}

export interface Order {
  /** What the progress line calls this step. */
  step: string;
  /** The name to ask for. */
  model: string;
  /** The model that is expected to answer, and whose stored answers may be used. */
  served: string | undefined;
  /** Where the answers are stored; null for answers that are only looked at. */
  lane: Lane | null;
  times?: number;
  /** Put several versions of one question into one request, under ids of their own. */
  packed?: boolean;
}

/** Where the answers to a want arrive. Cases with the same state share one, so that it is paid for once. */
export interface Slot extends Want {
  draws: Answer[];
  failure?: Failure;
}

export interface PlannedRequest extends Request {
  /** One per question; undefined for a question that only keeps the others company. */
  slots: (Slot | undefined)[];
}

export interface Plan {
  order: Order;
  /** One per want. */
  slots: Slot[];
  requests: PlannedRequest[];
  hasStored: boolean;
}

/** Keeps a packed request well under the service's 64k tokens, in Chinese too. */
const PACKED_CHARACTERS = 16_000;

function jointRequests(slots: readonly Slot[], { model, times = 1 }: Order): PlannedRequest[] {
  return [...groupBy(slots, ({ prompt }) => prompt.company!)].flatMap(([questions, members]) =>
    Array.from({ length: times }, (_, round) => ({
      model,
      state: members[0]!.item.state,
      questions,
      slots: questions.map((question) =>
        members.find(({ prompt, draws }) => prompt.question === question && draws.length + round < times),
      ),
    })).filter((request) => request.slots.some(Boolean)),
  );
}

/** As few requests as carry one state's missing answers. Repeats never share a request. */
function requestsFor(slots: readonly Slot[], order: Order): PlannedRequest[] {
  if (slots[0]!.prompt.company) return jointRequests(slots, order);
  const requests: (PlannedRequest & { questions: Question[]; size: number })[] = [];
  for (const slot of slots) {
    const { question } = slot.prompt;
    const hasItsId = ({ questions }: Request): boolean => questions.some(({ id }) => id === question.id);
    for (let round = slot.draws.length; round < (order.times ?? 1); round++) {
      let request = requests.find(
        (open) => !hasItsId(open) || (order.packed && !open.slots.includes(slot) && open.size < PACKED_CHARACTERS),
      );
      if (!request) {
        request = { model: order.model, state: slot.item.state, questions: [], slots: [], size: 0 };
        requests.push(request);
      }
      request.questions.push(
        hasItsId(request) ? { ...question, id: `${question.id}__${request.slots.length}` } : question,
      );
      request.slots.push(slot);
      request.size += question.text.length;
    }
  }
  return requests;
}

export function planRequests(wants: readonly Want[], order: Order, stored: (want: Want) => readonly Answer[]): Plan {
  const known = new Map<string, Map<string, Slot>>();
  const missing: Slot[] = [];
  let hasStored = false;
  const slots = wants.map((want) => {
    const { prompt, item } = want;
    if (!known.has(prompt.key)) known.set(prompt.key, new Map());
    const byState = known.get(prompt.key)!;
    let slot = byState.get(item.digest);
    if (!slot) {
      slot = { prompt, item, draws: [...stored(want)] };
      byState.set(item.digest, slot);
      hasStored ||= slot.draws.length > 0;
      if (slot.draws.length < (order.times ?? 1)) missing.push(slot);
    }
    return slot;
  });
  const requests = [...groupBy(missing, ({ item }) => item.digest).values()].flatMap((group) =>
    requestsFor(group, order),
  );
  return { order, slots, requests, hasStored };
}
