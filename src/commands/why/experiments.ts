import type { Suspects } from '../../analysis/blame.ts';
import { type Variant, variantOf } from '../../analysis/undo.ts';
import type { Asker } from '../../answers/asker.ts';
import { gapsAfter, mixedModels } from '../../answers/gaps.ts';
import { type Plan, type Prompt, promptOf, type Query, type Step } from '../../answers/plan.ts';
import { isWithdrawn } from '../../answers/withdrawn.ts';
import { type ComparedQuestion, type Comparison, comparedQuestion } from '../../gate/compare.ts';
import type { Edit } from '../../gate/edits.ts';
import { canAskBaseline } from '../../gate/pairing.ts';
import type { Answer } from '../../model/answer.ts';
import { message } from '../../model/message.ts';
import type { Reason } from '../../model/reason.ts';
import { TYPES } from '../../model/types/index.ts';
import { byId, getOrCreate, groupBy, sumOf } from '../../text/lists.ts';

/** One changed case, asked with some of the edits that bear on it undone. */
export interface Experiment {
  suspects: Suspects;
  /** The edit that this experiment is to tell about. */
  edit: Edit;
  undone: readonly Edit[];
}

export interface ExperimentResult extends Experiment {
  variant: Variant;
  /** Undefined if it could not be asked. */
  answer: Answer | undefined;
}

export interface PreparedExperiments {
  requests: number;
  run(): Promise<ExperimentResult[]>;
}

interface OpenExperiment extends Query {
  result: ExperimentResult;
}

const isModel = ({ question, part, kind }: Edit): boolean =>
  question === null && part === 'model' && kind === 'changed';
const isWithin = ({ after }: ComparedQuestion, { question, part }: Edit): boolean =>
  question === after.id && part !== 'question';

/** What either side has already answered is not asked. */
function knownAnswer({ suspects, undone }: Experiment, { question: { text } }: Variant): Answer | undefined {
  const { compared, change, edits } = suspects;
  const outside = edits.filter((edit) => !isWithin(compared, edit));
  const isUndone = (edit: Edit): boolean => undone.includes(edit);
  if (text === compared.after.text && !outside.some(isUndone)) return change.pair.after.settled.answer;
  if (text === compared.before.text && outside.every(isUndone)) return change.pair.before.settled.answer;
  return undefined;
}

/** Asks changed cases with edits undone. */
export class ExperimentRunner {
  readonly gaps: Reason[] = [];
  /** The baseline's model, once the service turns out not to answer with it. */
  withdrawnModel: string | undefined;
  readonly #mayServeOldModel: boolean;
  readonly #variants = new Map<string, { variant: Variant; prompt: Prompt }>();

  constructor(
    private readonly asker: Asker,
    private readonly comparison: Comparison,
    private readonly canAsk: boolean,
  ) {
    this.#mayServeOldModel = canAskBaseline(comparison.pairing);
  }

  /** The endpoint, the states, a whole question and a withdrawn model cannot be taken back for an experiment. */
  canUndo(edit: Edit): boolean {
    if (edit.question !== null) return edit.part !== 'question';
    return isModel(edit) && this.#mayServeOldModel && this.withdrawnModel === undefined;
  }

  prepare(experiments: readonly Experiment[]): PreparedExperiments {
    const { candidate, baseline } = this.comparison.pairing;
    const cases = byId(this.asker.suite.cases);
    const open: OpenExperiment[] = [];
    const results = experiments.map((experiment) => {
      const { variant, prompt } = this.#variantOf(experiment);
      const result = { ...experiment, variant, answer: knownAnswer(experiment, variant) };
      const item = cases.get(experiment.suspects.change.pair.item.id);
      // Undoing one edit of several can leave a question with nothing in it.
      const isAskable = (prompt.askedWith ?? [variant.question]).every((each) => TYPES[each.type].isAskable(each));
      if (item && !result.answer && this.canAsk && isAskable) open.push({ result, prompt, item });
      return result;
    });
    const batches = Array.from(
      groupBy(open, ({ result }) => result.undone.some(isModel)),
      ([isOldModel, queries]) => {
        const served = (isOldModel ? baseline : candidate).model ?? candidate.requestedModel;
        const model = isOldModel ? served : candidate.requestedModel;
        const step: Step = { name: message('step.askingUndone'), model, served, cacheAs: 'first', times: 1 };
        const plan = this.asker.plan(queries, step);
        // Production sends one version of a question, so versions share a request only to stay within a full run.
        const isLarge = plan.requests.length > candidate.cases.length / 2;
        return { queries, isOldModel, plan: isLarge ? this.asker.plan(queries, { ...step, packed: true }) : plan };
      },
    );
    return {
      requests: sumOf(batches, ({ plan }) => plan.requests.length),
      run: async () => {
        for (const { plan, queries, isOldModel } of batches)
          if (this.gaps.length === 0) await this.#send(plan, queries, isOldModel);
        return results;
      },
    };
  }

  async #send(plan: Plan, queries: readonly OpenExperiment[], isOldModel: boolean): Promise<void> {
    const sent = await this.asker.send(plan, isOldModel);
    if (isOldModel && (await isWithdrawn(this.asker, plan, sent))) {
      this.withdrawnModel = plan.step.model;
      return;
    }
    this.gaps.push(...mixedModels([plan.step.served, ...sent.models]), ...gapsAfter(plan, sent));
    for (const query of queries) query.result.answer = plan.answersTo(query)[0];
  }

  #variantOf({ suspects: { compared, edits }, undone }: Experiment): { variant: Variant; prompt: Prompt } {
    const inQuestions = edits.filter((edit) => edit.question !== null);
    const key = `${inQuestions.map((edit) => Number(undone.includes(edit))).join('')} ${compared.after.id}`;
    return getOrCreate(this.#variants, key, () => {
      const { candidate } = this.comparison.pairing;
      const variantFor = (each: ComparedQuestion): Variant =>
        variantOf(
          each,
          edits.filter((edit) => isWithin(each, edit)),
          undone.filter((edit) => isWithin(each, edit)),
        );
      const questions = candidate.questions.map((question) => {
        const each = comparedQuestion(this.comparison, question.id);
        return each ? variantFor(each).question : question;
      });
      const variant = variantFor(compared);
      return { variant, prompt: promptOf(variant.question, { ...candidate, questions }) };
    });
  }
}
