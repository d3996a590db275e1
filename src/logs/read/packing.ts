import type { Question } from '../../model/question.ts';
import type { CallSummary, LinePlace, QuestionSummary } from './call.ts';

// A summary travels between threads and waits on disk as a row of 32-bit integers. Only this file knows their order.

const [ID, SECOND_ID, CONTENT, LIKENESS, FLAGS, PLACE, ERROR_PLACE, QUESTIONS] = [0, 4, 8, 12, 16, 20, 32, 44];
const [HAS_STATE, HAS_ANSWERS, HAS_ERROR, IS_FAILED_ATTEMPT] = [1, 2, 4, 8];

const get = (rows: DataView, at: number): number => rows.getInt32(at, true);
const set = (rows: DataView, at: number, value: number): void => rows.setInt32(at, value, true);

function getPlace(rows: DataView, at: number): LinePlace {
  return { block: get(rows, at), offset: get(rows, at + 4), length: get(rows, at + 8) };
}

function setPlace(rows: DataView, at: number, { block, offset, length }: LinePlace): void {
  set(rows, at, block);
  set(rows, at + 4, offset);
  set(rows, at + 8, length);
}

/** An option's number is its place in the question, counted from 1, or 0 for none. It fits in a byte. */
const numberOf = ({ order }: Question, option: string | undefined): number =>
  option === undefined ? 0 : (order.get(option) ?? -1) + 1;

export const secondIdHashIn = (rows: DataView, row: number): number => get(rows, row + SECOND_ID);

/** False for a line with no state, and for one with a state and an error but no answers, which may be a later report. */
export function isSurelyCall(rows: DataView, row: number): boolean {
  const flags = get(rows, row + FLAGS);
  return flags === HAS_STATE || (flags & (HAS_ANSWERS | IS_FAILED_ATTEMPT)) !== 0;
}

export class SummaryPacking {
  readonly rowBytes: number;
  readonly #slots: Map<string, { question: Question; at: number; unpacked: Map<number, QuestionSummary> }>;

  constructor(questions: readonly Question[]) {
    this.rowBytes = QUESTIONS + 4 * questions.length;
    this.#slots = new Map(
      questions.map((question, slot) => [question.id, { question, at: QUESTIONS + 4 * slot, unpacked: new Map() }]),
    );
  }

  /** Writes into a row of zeros. */
  pack(call: CallSummary, rows: DataView, row: number): void {
    set(rows, row + ID, call.idHash);
    set(rows, row + SECOND_ID, call.secondIdHash);
    set(rows, row + CONTENT, call.contentHash);
    set(rows, row + LIKENESS, call.likeness);
    const content = (call.hasState ? HAS_STATE : 0) | (call.hasAnswers ? HAS_ANSWERS : 0);
    const failure = (call.errorPlace ? HAS_ERROR : 0) | (call.isFailedAttempt ? IS_FAILED_ATTEMPT : 0);
    set(rows, row + FLAGS, content | failure);
    setPlace(rows, row + PLACE, call.place);
    if (call.errorPlace) setPlace(rows, row + ERROR_PLACE, call.errorPlace);
    for (const { question: id, decision, actual, isNearTie } of call.questions) {
      const slot = this.#slots.get(id);
      if (!slot) continue;
      const { question, at } = slot;
      set(rows, row + at, numberOf(question, decision) | (numberOf(question, actual) << 8) | (Number(isNearTie) << 16));
    }
  }

  unpack(rows: DataView, row: number): CallSummary {
    const questions: QuestionSummary[] = [];
    for (const { question, at, unpacked } of this.#slots.values()) {
      const packed = get(rows, row + at);
      if (packed === 0) continue;
      let summary = unpacked.get(packed);
      if (!summary) {
        const [decision, actual] = [packed & 255, (packed >> 8) & 255].map((number) => question.options[number - 1]);
        summary = { question: question.id, decision, actual, isNearTie: packed >> 16 === 1 };
        unpacked.set(packed, summary);
      }
      questions.push(summary);
    }
    const flags = get(rows, row + FLAGS);
    return {
      idHash: get(rows, row + ID),
      secondIdHash: get(rows, row + SECOND_ID),
      contentHash: get(rows, row + CONTENT),
      likeness: get(rows, row + LIKENESS),
      hasState: (flags & HAS_STATE) !== 0,
      hasAnswers: (flags & HAS_ANSWERS) !== 0,
      isFailedAttempt: (flags & IS_FAILED_ATTEMPT) !== 0,
      place: getPlace(rows, row + PLACE),
      errorPlace: flags & HAS_ERROR ? getPlace(rows, row + ERROR_PLACE) : undefined,
      questions,
    };
  }
}
