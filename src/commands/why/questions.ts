import { type Blame, type BlameSearch, isRestored, type Suspects } from '../../analysis/blame.ts';
import type { Asker } from '../../answers/asker.ts';
import { isFirm } from '../../gate/changes.ts';
import type { Comparison } from '../../gate/compare.ts';
import { type Edit, isCutOff } from '../../gate/edits.ts';
import { isRestated } from '../../gate/pairing.ts';
import { type Message, message } from '../../model/message.ts';
import { groupBy } from '../../text/lists.ts';
import { type ExperimentResult, ExperimentRunner, type PreparedExperiments } from './experiments.ts';

// Splits the blame for the changes in a suite of questions, by asking the changed cases again with edits undone.

/** Each firmly changed case, with the edits that bear on it. */
function suspectsOf({ pairing, questions, edits }: Comparison): Suspects[] {
  const shared = edits.filter(({ question, part }) => question === null || part === 'question');
  const inQuestions = edits.filter((edit) => !shared.includes(edit));
  const isJoint = pairing.candidate.wholeRequests;
  return questions.flatMap((compared) => {
    const own = inQuestions.filter(({ question }) => question === compared.after.id);
    const others = inQuestions.filter((edit) => isJoint && !own.includes(edit) && !isCutOff(edit));
    return compared.changes.filter(isFirm).map((change) => {
      const outside = shared.filter(
        ({ question, part }) =>
          (isJoint || question === null) && (part !== 'state' || isRestated(pairing, change.pair.item)),
      );
      return { compared, change, edits: [...own, ...others, ...outside] };
    });
  });
}

/** The first round: each case with each of its edits undone. A case with one edit needs no experiment. */
function undoEach(runner: ExperimentRunner, cases: readonly Suspects[]): PreparedExperiments {
  return runner.prepare(
    cases
      .filter(({ edits }) => edits.length > 1)
      .flatMap((suspects) =>
        suspects.edits.filter((edit) => runner.canUndo(edit)).map((edit) => ({ suspects, edit, undone: [edit] })),
      ),
  );
}

/** The second round: each case with one edit kept and the others undone. */
function keepEach(runner: ExperimentRunner, cases: readonly Suspects[]): PreparedExperiments {
  return runner.prepare(
    cases.flatMap((suspects) =>
      suspects.edits.map((edit) => {
        const undone = suspects.edits.filter((other) => other !== edit && runner.canUndo(other));
        return { suspects, edit, undone };
      }),
    ),
  );
}

/** For each case, the edits whose experiment brought it back, or with `isBack` false, left it changed. */
function editsThat(isBack: boolean, results: readonly ExperimentResult[]): (suspects: Suspects) => Edit[] {
  const found = results.filter(
    ({ suspects, variant, answer }) => answer && isRestored(suspects, variant, answer) === isBack,
  );
  const byCase = groupBy(found, ({ suspects }) => suspects);
  return (suspects) => byCase.get(suspects)?.map(({ edit }) => edit) ?? [];
}

async function findBlame(
  runner: ExperimentRunner,
  cases: readonly Suspects[],
  firstRound: readonly ExperimentResult[],
): Promise<Blame[]> {
  const neededFor = editsThat(true, firstRound);
  // No single undoing helps where several edits each suffice, or where the cause cannot be undone. So try each alone.
  const unexplained = cases.filter((suspects) => suspects.edits.length > 1 && neededFor(suspects).length === 0);
  const enoughFor = editsThat(false, await keepEach(runner, unexplained).run());
  return cases.map((suspects): Blame => {
    const needed = suspects.edits.length === 1 ? suspects.edits : neededFor(suspects);
    if (needed.length > 0) return { ...suspects, edits: needed, how: needed.length === 1 ? 'each' : 'together' };
    const enough = enoughFor(suspects);
    // What cannot be undone is in every experiment, so if it is enough, the other edits only seem to be.
    const fixed = enough.filter((edit) => !runner.canUndo(edit));
    if (fixed.length > 0) return { ...suspects, edits: fixed, how: fixed.length === 1 ? 'each' : 'unclear' };
    return enough.length > 0 ? { ...suspects, edits: enough, how: 'each' } : { ...suspects, how: 'unclear' };
  });
}

/** Recorded answers cannot be asked again, so with `isRecorded` only the answers that the two sides have are used. */
export function blameQuestions(asker: Asker, comparison: Comparison, isRecorded: boolean): BlameSearch {
  const suspects = suspectsOf(comparison);
  const runner = new ExperimentRunner(asker, comparison, !isRecorded);
  const firstRound = undoEach(runner, suspects);
  return {
    suspects,
    requests: firstRound.requests,
    async find() {
      const blames = await findBlame(runner, suspects, await firstRound.run());
      const notices: Message[] = [];
      if (isRecorded && blames.some(({ how }) => how === 'unclear')) notices.push(message('why.cannotAskRecording'));
      if (runner.withdrawnModel) notices.push(message('why.modelWithdrawn', { model: runner.withdrawnModel }));
      return { blames, gaps: runner.gaps, notices };
    },
  };
}
