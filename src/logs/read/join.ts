import type { CallSummary } from './call.ts';
import { hashRepeat, idKey } from './hashes.ts';
import { isSurelyCall, type SummaryPacking, secondIdHashIn } from './packing.ts';
import type { Spool } from './spool.ts';
import { PARTITIONS, SummaryStore } from './summary-store.ts';

const MOST_LATER_LINES = 100;

/** Lays a later line's `actual`, `outputs` and `error` over an earlier one's. */
function overlay(onto: CallSummary, later: CallSummary): void {
  onto.errorPlace = later.errorPlace ?? onto.errorPlace;
  // Only the last few can be needed, and a log may give one id to countless lines.
  const isFirst = onto.laterPlaces.length + later.laterPlaces.length === 0;
  onto.laterPlaces = isFirst
    ? [later.place]
    : [...onto.laterPlaces, later.place, ...later.laterPlaces].slice(-MOST_LATER_LINES);
  const questions = [...onto.questions];
  for (const given of later.questions) {
    const { question, actual } = given;
    const at = questions.findIndex((each) => each.question === question);
    const earlier = at < 0 ? undefined : questions[at];
    if (!earlier) questions.push(given);
    else
      questions[at] = {
        question,
        decision: earlier.decision ?? given.decision,
        actual: actual ?? earlier.actual,
        isNearTie: earlier.isNearTie,
        isEscalated: earlier.isEscalated,
        isUnreadable: earlier.isUnreadable || given.isUnreadable,
        isUnlisted: earlier.isUnlisted,
      };
  }
  onto.questions = questions;
}

/** Joins calls with the `actual` and `error` that other lines give for the same id, in whatever order they came. */
export class Join {
  readonly #calls: SummaryStore;
  /** One of these that has a state counts as a call if no call has its id. */
  readonly #outcomes: SummaryStore;

  constructor(
    private readonly packing: SummaryPacking,
    readonly spool: Spool,
  ) {
    this.#calls = new SummaryStore(packing, spool);
    this.#outcomes = new SummaryStore(packing, spool);
  }

  add(rows: DataView): void {
    for (let row = 0; row < rows.byteLength; row += this.packing.rowBytes)
      (isSurelyCall(rows, row) ? this.#calls : this.#outcomes).add(rows, row, secondIdHashIn(rows, row));
  }

  /** Gives the number of ids that match no call. */
  eachCall(visit: (call: CallSummary) => void): number {
    let unmatched = 0;
    for (let partition = 0; partition < PARTITIONS; partition++) {
      const outcomes = this.#outcomesById(partition);
      const repeats = new Map<number, number>();
      this.#calls.each(partition, (call) => {
        // Identical lines must each get their own place in a draw.
        if (call.mayRepeat) {
          const n = repeats.get(call.contentHash) ?? 0;
          repeats.set(call.contentHash, n + 1);
          if (n > 0) call.contentHash = hashRepeat(call.contentHash, n);
        }
        const found = outcomes.size > 0 ? outcomes.get(idKey(call)) : undefined;
        if (found) {
          found.isMatched = true;
          overlay(call, found.outcome);
        }
        visit(call);
      });
      for (const { outcome, isMatched } of outcomes.values()) {
        if (isMatched) continue;
        if (outcome.hasState) visit(outcome);
        else unmatched++;
      }
    }
    return unmatched;
  }

  #outcomesById(partition: number): Map<number, { outcome: CallSummary; isMatched: boolean }> {
    const outcomes = new Map<number, { outcome: CallSummary; isMatched: boolean }>();
    this.#outcomes.each(partition, (later) => {
      const found = outcomes.get(idKey(later));
      if (!found) return void outcomes.set(idKey(later), { outcome: later, isMatched: false });
      overlay(found.outcome, later);
      const { errorPlace, questions, hasState, place, laterPlaces } = found.outcome;
      if (later.hasState && !hasState)
        found.outcome = { ...later, errorPlace, questions, laterPlaces: [place, ...laterPlaces] };
    });
    return outcomes;
  }
}
