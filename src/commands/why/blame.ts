import { type Blame, isRestored } from '../../analysis/blame.ts';
import { isSetting } from '../../analysis/undo.ts';
import { isFirm } from '../../gate/changes.ts';
import type { Comparison } from '../../gate/compare.ts';
import { type Edit, questionEdits, suiteEdits } from '../../gate/edits.ts';
import { restated } from '../../gate/pairing.ts';
import { groupBy } from '../../text/lists.ts';
import type { Experiment, Laboratory } from './experiments.ts';

/** A firmly changed case, with every edit that bears on it. */
type Suspects = Omit<Experiment, 'undone'>;

export function suspectsOf({ pairing, questions }: Comparison): { edits: Edit[]; cases: Suspects[] } {
  const shared = suiteEdits(pairing);
  const own = questions.map(questionEdits);
  const moved = new Set(restated(pairing));
  const isJoint = pairing.today.wholeRequests;
  const cases = questions.flatMap((question, at) =>
    question.changes.filter(isFirm).map((change) => {
      const outside = shared.filter(
        (edit) => (isJoint || edit.question === null) && (edit.part !== 'state' || moved.has(change.pair.at)),
      );
      const others = isJoint
        ? own
            .toSpliced(at, 1)
            .flat()
            .filter((edit) => !isSetting(edit))
        : [];
      return { question, change, edits: [...own[at]!, ...others, ...outside] };
    }),
  );
  return { edits: [...shared, ...own.flat()], cases };
}

/** Whether each experiment brought its case back, by case; undefined where it could not be run. */
type Round = Map<Suspects, { edit: Edit; isBack: boolean | undefined }[]>;

function prepareRound(
  laboratory: Laboratory,
  cases: readonly Suspects[],
  undoneFor: (suspects: Suspects) => [Edit, Edit[]][],
): { requests: number; run(): Promise<Round> } {
  const trials = cases.flatMap((suspects) => undoneFor(suspects).map(([edit, undone]) => ({ suspects, edit, undone })));
  const { results, requests, run } = laboratory.prepare(
    trials.map(({ suspects, undone }) => ({ ...suspects, undone })),
  );
  return {
    requests,
    async run() {
      await run();
      const read = trials.map(({ suspects, edit }, at) => {
        const { variant, answer } = results[at]!;
        return { suspects, edit, isBack: answer && isRestored(suspects.question, suspects.change, variant, answer) };
      });
      return groupBy(read, ({ suspects }) => suspects);
    },
  };
}

/** The first round: each case with each of its edits undone. A case with one edit needs no experiment. */
export function undoEach(laboratory: Laboratory, cases: readonly Suspects[]): ReturnType<typeof prepareRound> {
  return prepareRound(
    laboratory,
    cases.filter(({ edits }) => edits.length > 1),
    ({ edits }) => edits.filter((edit) => laboratory.canUndo(edit)).map((edit) => [edit, [edit]]),
  );
}

export async function findBlame(laboratory: Laboratory, cases: Suspects[], undoneAlone: Round): Promise<Blame[]> {
  const culprits = (round: Round, suspects: Suspects, isBack: boolean): Edit[] =>
    (round.get(suspects) ?? []).filter((found) => found.isBack === isBack).map(({ edit }) => edit);
  // No single undoing helps where several edits each suffice, or where the cause cannot be undone. So try each alone.
  const stubborn = cases.filter(
    (suspects) => suspects.edits.length > 1 && culprits(undoneAlone, suspects, true).length === 0,
  );
  const keptAlone = await prepareRound(laboratory, stubborn, ({ edits }) =>
    edits.map((edit): [Edit, Edit[]] => [edit, edits.filter((other) => other !== edit && laboratory.canUndo(other))]),
  ).run();
  return cases.map((suspects): Blame => {
    const { question, change, edits } = suspects;
    const needed = edits.length === 1 ? [...edits] : culprits(undoneAlone, suspects, true);
    if (needed.length > 0) return { question, change, edits: needed, how: needed.length === 1 ? 'each' : 'together' };
    const enough = culprits(keptAlone, suspects, false);
    // What cannot be undone is in every experiment, so if it is enough, the other edits only seem to be.
    const fixed = enough.filter((edit) => !laboratory.canUndo(edit));
    if (fixed.length > 0) return { question, change, edits: fixed, how: fixed.length === 1 ? 'each' : 'unclear' };
    return enough.length > 0
      ? { question, change, edits: enough, how: 'each' }
      : { question, change, edits: [...edits], how: 'unclear' };
  });
}
