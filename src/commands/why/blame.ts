import { type Blame, isRestored, type Suspects } from '../../analysis/blame.ts';
import { isFirm } from '../../gate/changes.ts';
import type { Comparison } from '../../gate/compare.ts';
import { type Edit, isCutOff, questionEdits, suiteEdits } from '../../gate/edits.ts';
import { isRestated } from '../../gate/pairing.ts';
import { groupBy } from '../../text/lists.ts';
import type { ExperimentResult, ExperimentRunner, PreparedExperiments } from './experiments.ts';

/** Every edit, and each firmly changed case with the edits that bear on it. */
export function suspectsOf({ pairing, questions }: Comparison): { edits: Edit[]; cases: Suspects[] } {
  const shared = suiteEdits(pairing);
  const inQuestions = questions.flatMap(questionEdits);
  const isJoint = pairing.candidate.wholeRequests;
  const cases = questions.flatMap((compared) => {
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
  return { edits: [...shared, ...inQuestions], cases };
}

/** The first round: each case with each of its edits undone. A case with one edit needs no experiment. */
export function undoEach(runner: ExperimentRunner, cases: readonly Suspects[]): PreparedExperiments {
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

export async function findBlame(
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
