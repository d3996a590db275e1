import { isAskable, type Variant, variantOf } from '../../analysis/undo.ts';
import type { Asker } from '../../answers/asker.ts';
import { gapsAfter, mixedModels } from '../../answers/gaps.ts';
import { type Order, type Plan, type Prompt, promptsOf } from '../../answers/plan.ts';
import { isWithdrawn } from '../../answers/withdrawn.ts';
import type { Change } from '../../gate/changes.ts';
import type { ComparedQuestion, Comparison } from '../../gate/compare.ts';
import type { Edit } from '../../gate/edits.ts';
import { canAskBaseline } from '../../gate/pairing.ts';
import type { Answer } from '../../model/answer.ts';
import { settle } from '../../model/decision.ts';
import type { Reason } from '../../model/reason.ts';
import { groupBy } from '../../text/lists.ts';

/** One changed case, with some of the edits that bear on it undone. */
export interface Experiment {
  question: ComparedQuestion;
  change: Change;
  /** Every edit that bears on the case, and those that this experiment takes back. */
  edits: readonly Edit[];
  undone: readonly Edit[];
}

export interface Result {
  variant: Variant;
  /** Undefined if it could not be asked. */
  answer: Answer | undefined;
}

interface Batch {
  plan: Plan;
  results: Result[];
}

const isModel = ({ question, part, kind }: Edit): boolean =>
  question === null && part === 'model' && kind === 'changed';

const isWithin = ({ after }: ComparedQuestion, { question, part }: Edit): boolean =>
  question === after.id && part !== 'question';

/** Asks changed cases with edits undone. What either side has already answered is not asked. */
export class Laboratory {
  readonly gaps: Reason[] = [];
  /** Set once the service turns out not to answer with the baseline's model. */
  isOldModelGone = false;
  readonly #asker: Asker;
  readonly #comparison: Comparison;
  readonly #canAsk: boolean;
  readonly #mayServeOldModel: boolean;
  readonly #variants = new Map<string, { variant: Variant; prompt: Prompt }>();

  constructor(asker: Asker, comparison: Comparison, canAsk: boolean) {
    this.#asker = asker;
    this.#comparison = comparison;
    this.#canAsk = canAsk;
    this.#mayServeOldModel = canAskBaseline(comparison.pairing);
  }

  /** The endpoint, the states, a whole question and a withdrawn model cannot be taken back for an experiment. */
  canUndo(edit: Edit): boolean {
    if (edit.question !== null) return edit.part !== 'question';
    return isModel(edit) && this.#mayServeOldModel && !this.isOldModelGone;
  }

  /** The results that are known at once, and a `run` that fills in the rest with this many `requests`. */
  prepare(experiments: readonly Experiment[]): { results: Result[]; requests: number; run(): Promise<void> } {
    const { today, baseline } = this.#comparison.pairing;
    const open: { result: Result; prompt: Prompt; at: number; isOldModel: boolean }[] = [];
    const results = experiments.map((experiment) => {
      const { variant, prompt } = this.#variantOf(experiment);
      const result = { variant, answer: knownAnswer(experiment, variant) };
      const isOldModel = experiment.undone.some(isModel);
      if (!result.answer && this.#canAsk && (prompt.company ?? [variant.question]).every(isAskable)) {
        open.push({ result, prompt, at: experiment.change.pair.at, isOldModel });
      }
      return result;
    });
    const batches = Array.from(
      groupBy(open, ({ isOldModel }) => isOldModel),
      ([isOldModel, group]): Batch => {
        const wants = group.map(({ prompt, at }) => ({ prompt, item: this.#asker.suite.cases[at]! }));
        const served = (isOldModel ? baseline : today).model!;
        const order: Order = {
          step: 'Asking with edits undone',
          model: isOldModel ? served : today.requestedModel,
          served,
          lane: 'first',
        };
        const plan = this.#asker.plan(wants, order);
        // One version of a question a request is closest to production, so versions share one only to stay within a full run.
        const isLarge = plan.requests.length > today.cases.length / 2;
        return {
          plan: isLarge ? this.#asker.plan(wants, { ...order, packed: true }) : plan,
          results: group.map(({ result }) => result),
        };
      },
    );
    return {
      results,
      requests: batches.reduce((sum, { plan }) => sum + plan.requests.length, 0),
      run: async () => {
        for (const batch of batches) if (this.gaps.length === 0) await this.#send(batch);
      },
    };
  }

  async #send({ plan, results }: Batch): Promise<void> {
    const { served } = plan.order;
    const isOldModel = served !== this.#comparison.pairing.today.model;
    const sent = await this.#asker.send(plan, isOldModel);
    if (isOldModel && (await isWithdrawn(this.#asker, plan, sent))) {
      this.isOldModelGone = true;
      return;
    }
    this.gaps.push(...mixedModels([served!, ...sent.models]), ...gapsAfter(plan, sent));
    for (const [want, result] of results.entries()) result.answer = plan.slots[want]!.draws[0];
  }

  #variantOf({ question, edits, undone }: Experiment): { variant: Variant; prompt: Prompt } {
    const inQuestions = edits.filter((edit) => edit.question !== null);
    const key = `${question.position} ${inQuestions.map((edit) => Number(undone.includes(edit))).join('')}`;
    if (!this.#variants.has(key)) {
      const { today } = this.#comparison.pairing;
      const variantFor = (each: ComparedQuestion): Variant =>
        variantOf(
          each,
          edits.filter((edit) => isWithin(each, edit)),
          undone.filter((edit) => isWithin(each, edit)),
        );
      const questions = [...today.questions];
      for (const each of this.#comparison.questions) questions[each.position] = variantFor(each).question;
      const prompt = promptsOf({ ...today, questions })[question.position]!;
      this.#variants.set(key, { variant: variantFor(question), prompt });
    }
    return this.#variants.get(key)!;
  }
}

function knownAnswer(
  { question, change, edits, undone }: Experiment,
  { question: { text } }: Variant,
): Answer | undefined {
  const outside = edits.filter((edit) => !isWithin(question, edit));
  if (text === question.after.text && !outside.some((edit) => undone.includes(edit))) return settle(change.pair.after);
  if (text === question.before.text && outside.every((edit) => undone.includes(edit)))
    return settle(change.pair.before);
  return undefined;
}
