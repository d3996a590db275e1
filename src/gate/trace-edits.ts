import { message } from '../model/message.ts';
import { isOutput } from '../model/output.ts';
import type { RuledQuestion } from '../model/rules.ts';
import {
  differingOutputs,
  hasSameAnswer,
  hasWording,
  instructionsDigest,
  type QuestionPair,
  questionCount,
  sharedQuestions,
  type TracedQuestion,
} from '../model/trace.ts';
import { askedIn } from '../model/traced-run.ts';
import { getOrCreate, groupBy, unique } from '../text/lists.ts';
import { type Edit, questionEdits, suiteEdits, wordingChanges } from './edits.ts';
import { matchOptions } from './options.ts';
import { isRestated, type Pairing } from './pairing.ts';
import type { TracePair } from './trace-pairs.ts';

// An application's code is never read, so its edits are worked out from the calls that it makes.

/** What differs in one case, apart from its answers. */
export interface TraceDifferences {
  /** On the same answers, it returns something else or asks about other things. */
  isCode: boolean;
  isState: boolean;
  isModel: boolean;
  reworded: QuestionPair[];
}

const optionsKey = ({ question }: TracedQuestion): string => JSON.stringify(question.options.toSorted());

/** By case id, for the cases in which anything differs. */
export function differencesOf(pairing: Pairing): Map<string, TraceDifferences> {
  const found = new Map<string, TraceDifferences>();
  const pairs = [...pairing.tracePairs.values()].filter(
    ({ isIdentical, before, after }) => !isIdentical || differingOutputs(before.outputs, after.outputs).length > 0,
  );
  if (pairs.length === 0) return found;
  const [earlier, later] = [askedIn(pairing.baseline), askedIn(pairing.candidate)];
  const [oldWordings, newWordings] = [earlier, later].map((all) => new Set(all.map(({ wording }) => wording)));
  const optionsFromData = new Set(
    [...groupBy(earlier, ({ question }) => question.id)].flatMap(([id, all]) =>
      new Set(all.map(optionsKey)).size > 1 ? [id] : [],
    ),
  );

  function differences({ before, shared, rerun }: TracePair): TraceDifferences {
    const all = rerun ? sharedQuestions(before, rerun) : shared;
    // Once an answer has moved, later calls may follow another branch, and only a wording that is wholly new is an edit.
    const moved = rerun ? undefined : all.find((pair) => !hasSameAnswer(pair));
    const isOnPath = ({ after }: QuestionPair): boolean => !moved || after.position <= moved.after.position;
    const changed = all.filter(
      (pair) =>
        pair.before.wording !== pair.after.wording &&
        (isOnPath(pair) || (!newWordings?.has(pair.before.wording) && !oldWordings?.has(pair.after.wording))),
    );
    const reworded = changed.filter(
      (pair) => !optionsFromData.has(pair.after.question.id) || optionsKey(pair.before) === optionsKey(pair.after),
    );
    const isBorrowedForWording = rerun?.borrowed.some((id) => reworded.some(({ after }) => after.question.id === id));
    const isOtherOutcome =
      rerun !== undefined &&
      !isBorrowedForWording &&
      (differingOutputs(before.outputs, rerun.outputs).length > 0 ||
        rerun.borrowed.length > 0 ||
        questionCount(rerun) !== questionCount(before));
    return {
      isCode: isOtherOutcome || reworded.length < changed.length,
      isState: all.some((pair) => isOnPath(pair) && pair.before.call.state !== pair.after.call.state),
      isModel: shared.some((pair) => pair.before.call.model !== pair.after.call.model),
      reworded,
    };
  }

  for (const pair of pairs) {
    const isOtherInput = isRestated(pairing, pair.item);
    found.set(
      pair.item.id,
      isOtherInput ? { isCode: false, isState: true, isModel: false, reworded: [] } : differences(pair),
    );
  }
  return found;
}

/** Of a wording that only one case had, the baseline keeps too little to show the old words. */
function rewordings(id: string, pairs: readonly QuestionPair[]): Edit[] {
  const whole = pairs.find(({ before, after }) => hasWording(before) && hasWording(after));
  if (whole) {
    const [before, after] = [whole.before.question, whole.after.question];
    return wordingChanges({ before, after, match: matchOptions(before, after, () => []) });
  }
  const parts = pairs.map(({ before, after }) =>
    instructionsDigest(before) === instructionsDigest(after) ? 'criteria' : 'instructions',
  );
  return unique(parts).map((part) => ({ question: id, part, kind: 'reworded', before: null, after: null }));
}

function wordingEditsIn(differences: readonly TraceDifferences[]): Edit[] {
  const byId = new Map<string, QuestionPair[]>();
  for (const pair of differences.flatMap(({ reworded }) => reworded))
    getOrCreate(byId, pair.after.question.id, () => []).push(pair);
  return [...byId].flatMap(([id, pairs]) => rewordings(id, pairs));
}

/** Every edit, where either side is an application. */
export function traceEdits(pairing: Pairing, differences = differencesOf(pairing)): Edit[] {
  const { candidate, baseline, questions, tracePairs } = pairing;
  const all = [...differences.values()];
  const counted = (part: string, n: number): Edit[] =>
    n === 0 ? [] : [{ question: null, part, kind: 'changed', before: null, after: message('edit.cases', { n }) }];
  const shared = suiteEdits(pairing).filter(({ part }) => part !== 'state');
  const otherModel = shared.some(({ part }) => part === 'model')
    ? undefined
    : [...differences]
        .flatMap(([id, { isModel }]) => (isModel ? (tracePairs.get(id)?.shared ?? []) : []))
        .find(({ before, after }) => before.call.model !== after.call.model);
  if (otherModel)
    shared.push({
      question: null,
      part: 'model',
      kind: 'changed',
      before: otherModel.before.call.model,
      after: otherModel.after.call.model,
    });
  if (!candidate.traces !== !baseline.traces)
    shared.push({
      question: null,
      part: 'run',
      kind: candidate.traces ? 'added' : 'removed',
      before: null,
      after: null,
    });
  // The calls show a labelled question's wording, which may differ from case to case.
  const comparedWith = (before: RuledQuestion, after: RuledQuestion): RuledQuestion =>
    isOutput(after) || tracePairs.size === 0 ? before : { ...before, text: after.text };
  return [
    ...shared,
    ...counted('code', all.filter(({ isCode }) => isCode).length),
    ...counted('state', Math.max(pairing.restated.length, all.filter(({ isState }) => isState).length)),
    ...wordingEditsIn(all),
    ...questions.flatMap((paired) => questionEdits({ ...paired, before: comparedWith(paired.before, paired.after) })),
  ];
}
