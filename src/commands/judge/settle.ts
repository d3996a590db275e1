import type { Asker, Sent } from '../../answers/asker.ts';
import { gapsAfter, mixedModels } from '../../answers/gaps.ts';
import { type Plan, promptsOf } from '../../answers/plan.ts';
import type { Cell, Today } from '../../answers/today.ts';
import { isWithdrawn } from '../../answers/withdrawn.ts';
import { changeOf, isPinInDoubt, isReproduced, isUnsure } from '../../gate/changes.ts';
import {
  type BaselineAnswers,
  canAskBaseline,
  type Pair,
  type PairedQuestion,
  type Pairing,
  pairRuns,
} from '../../gate/pairing.ts';
import { type Answer, type Draws, REPEATS } from '../../model/answer.ts';
import type { Run } from '../../model/run.ts';

/**
 * A fault here leaves the run incomplete, because a missing repeat could hide a firm change. So does having no
 * service to ask, or an interrupted check would turn green offline. Only where all of today's answers are archived
 * does the gate go by what is stored, as it does for recorded answers.
 */
function noteGaps(today: Today, plan: Plan, sent: Sent, what: string): void {
  if (sent.stopped?.kind !== 'unavailable' || today.asked.length > 0)
    today.gaps.push(...mixedModels([plan.order.served!, ...sent.models]), ...gapsAfter(plan, sent, what));
  else
    today.notices.push(
      'The service could not be asked, so changed and new cases are judged on the stored answers alone.',
    );
}

/** Asks today's side again for those of its own answers that `isWanted`. Gives whether there were any. */
async function repeatToday(
  asker: Asker,
  today: Today,
  isWanted: (cell: Cell, first: Answer) => boolean,
): Promise<boolean> {
  if (today.gaps.length > 0) return false;
  const { run } = today;
  const cells = today.asked.filter((cell) => {
    const draws = run.cases[cell.at]!.answers[cell.position]!;
    return draws.length === 1 && isWanted(cell, draws[0]!);
  });
  if (cells.length === 0) return false;
  const prompts = promptsOf(run);
  const wants = cells.map(({ at, position }) => ({ prompt: prompts[position]!, item: asker.suite.cases[at]! }));
  const plan = asker.plan(wants, {
    step: 'Asking again',
    model: run.requestedModel,
    served: run.model!,
    lane: 'repeat',
    times: REPEATS,
  });
  noteGaps(today, plan, await asker.send(plan), 'repeat');
  cells.forEach(({ at, position }, want) => {
    const { answers } = run.cases[at]!;
    answers[position] = [answers[position]![0]!, ...plan.slots[want]!.draws];
  });
  return true;
}

type Asked = [PairedQuestion, at: number];

/** Puts the baseline's questions to today's cases, for as long as the service answers with the baseline's model. */
class BaselineSide {
  pairing: Pairing;
  readonly #answers: BaselineAnswers;
  readonly #asker: Asker;
  readonly #today: Today;
  #canBeAsked: boolean;
  #hasAnswered = false;

  constructor(asker: Asker, today: Today, baseline: Run) {
    this.#asker = asker;
    this.#today = today;
    this.pairing = pairRuns(today.run, baseline);
    this.#canBeAsked = canAskBaseline(this.pairing);
    const empty = (): Map<number, Draws>[] => today.run.questions.map(() => new Map());
    this.#answers = { first: empty(), repeats: empty() };
  }

  pairAgain(): void {
    this.pairing = pairRuns(this.#today.run, this.pairing.baseline, this.#answers);
  }

  /** Gives whether anything was learnt. */
  async ask(list: keyof BaselineAnswers, cells: Asked[]): Promise<boolean> {
    const { run, gaps, notices } = this.#today;
    if (!this.#canBeAsked || cells.length === 0 || gaps.length > 0) return false;
    const { baseline, earlier } = this.pairing;
    const served = baseline.model!;
    const isOtherModel = served !== run.model;
    const prompts = promptsOf(baseline);
    const wants = cells.map(([{ beforePosition }, at]) => ({
      prompt: prompts[beforePosition]!,
      item: this.#asker.suite.cases[at]!,
    }));
    const order = { step: "Asking the baseline's side", model: isOtherModel ? served : run.requestedModel, served };
    const plan = this.#asker.plan(
      wants,
      list === 'first' ? { ...order, lane: 'first' } : { ...order, lane: 'baseline', times: REPEATS },
    );
    const sent = await this.#asker.send(plan, isOtherModel);
    // A model that goes in mid-run is a fault like any other, and the next run settles it.
    if (isOtherModel && !this.#hasAnswered && (await isWithdrawn(this.#asker, plan, sent))) {
      notices.push(
        `The service no longer answers with ${served}, so the baseline is judged on its archived answers alone.`,
      );
      this.#canBeAsked = false;
      return false;
    }
    this.#hasAnswered ||= sent.models.has(served);
    noteGaps(this.#today, plan, sent, "answer under the baseline's questions");
    const retests = cells.map(([{ before, beforePosition }, at], want) => ({
      rules: before.rules,
      archived: earlier[at]?.answers[beforePosition],
      repeats: plan.slots[want]!.draws,
    }));
    if (!isReproduced(retests)) {
      notices.push(
        `${served} no longer answers the baseline's questions as it did, so the baseline is judged on its archived answers alone.`,
      );
      for (const repeats of this.#answers.repeats) repeats.clear();
      return true;
    }
    cells.forEach(([{ position }, at], want) => {
      const { draws } = plan.slots[want]!;
      if (draws.length >= (plan.order.times ?? 1)) this.#answers[list][position]!.set(at, draws);
    });
    return true;
  }
}

function changedPairs({ questions }: Pairing): [PairedQuestion, Pair][] {
  return questions.flatMap((question) => {
    if (question.isUntouched) return [];
    // Shared answers differ only by a threshold, which asking again cannot settle.
    const changed = question.pairs.filter((pair) => pair.before !== pair.after && changeOf(question, pair));
    return changed.map((pair): [PairedQuestion, Pair] => [question, pair]);
  });
}

/** Asks whatever settles the differences from one baseline. Gives whether anything was learnt. */
async function settleChanges(asker: Asker, today: Today, side: BaselineSide): Promise<boolean> {
  const { cases, questions } = today.run;
  const hasOldState = (at: number): boolean =>
    [undefined, cases[at]!.digest].includes(side.pairing.earlier[at]?.digest);
  const unpaired = side.pairing.questions.flatMap((question) =>
    question.unpaired.filter(hasOldState).map((at): Asked => [question, at]),
  );
  if (await side.ask('first', unpaired)) side.pairAgain();
  const changed = changedPairs(side.pairing);
  const keys = new Set(changed.map(([{ position }, { at }]) => at * questions.length + position));
  const hasRepeated = await repeatToday(asker, today, ({ at, position }) => keys.has(at * questions.length + position));
  const edited = changed.flatMap(([question, { at }]): Asked[] =>
    !question.isSameRequest && hasOldState(at) ? [[question, at]] : [],
  );
  return (await side.ask('repeats', edited)) || hasRepeated;
}

/**
 * Pairs today's run with each baseline, after asking whatever settles the differences. For a release the near-ties
 * are repeated too, so that one lucky draw does not become the standard; any other run uses such repeats if it has them.
 */
export async function pairAndSettle(
  asker: Asker,
  today: Today,
  baselines: readonly Run[],
  isRelease: boolean,
): Promise<Pairing[]> {
  const { run } = today;
  await repeatToday(asker, today, ({ at, position }, first) => isPinInDoubt(run, at, position, first));
  const sides = baselines.map((baseline) => new BaselineSide(asker, today, baseline));
  const settleAll = async (): Promise<void> => {
    for (const side of sides) if (await settleChanges(asker, today, side)) for (const each of sides) each.pairAgain();
  };
  await settleAll();
  const prompts = promptsOf(run);
  const isNearTie = ({ at, position }: Cell, first: Answer): boolean =>
    isUnsure(run.questions[position]!.rules, first) &&
    (isRelease || asker.repeatsOf(run.model!, prompts[position]!, run.cases[at]!.digest) >= REPEATS);
  if ((isRelease || sides.length > 0) && (await repeatToday(asker, today, isNearTie))) {
    for (const side of sides) side.pairAgain();
    await settleAll();
  }
  return sides.map(({ pairing }) => pairing);
}
