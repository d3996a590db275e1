import { disagreement, type FalseAlarms, falseAlarms, mayBeRepeated, spreadOf, tally } from '../analysis/noise.ts';
import { withCriteria } from '../analysis/undo.ts';
import { type Asker, type AskOptions, withAsker } from '../answers/asker.ts';
import { gapsAfter, mixedModels } from '../answers/gaps.ts';
import { type Prompt, promptsOf } from '../answers/plan.ts';
import { type Cell, eachCell, emptyRun } from '../answers/today.ts';
import { seededRandom, shuffled } from '../metrics/random.ts';
import { meanOf } from '../metrics/statistics.ts';
import { type Answer, REPEATS } from '../model/answer.ts';
import { decide } from '../model/decision.ts';
import { optionNamed } from '../model/label.ts';
import type { Option, Question, QuestionType } from '../model/question.ts';
import type { Reason } from '../model/reason.ts';
import { OFFLINE_MODEL, type Run } from '../model/run.ts';
import type { Usage } from '../service/client.ts';
import { openSuite } from './judge/judge-suite.ts';
import { OFFLINE_NOTICE } from './report/build.ts';
import { caseText } from './report/cases.ts';

export interface NoiseOptions extends Pick<AskOptions, 'model' | 'concurrency' | 'onProgress'> {
  /** How often the suite is asked. Default 5. */
  runs?: number;
  shuffle?: boolean;
  seed?: number;
}

export interface UnstableCase {
  id: string;
  label: string;
  text: string;
  decisions: { decision: string; times: number }[];
}

export interface Variation {
  /** The share of decisions that differ between two runs. */
  changed: number | null;
  /** Per run; none for a question with no labelled case. */
  accuracies: number[];
  unstable: UnstableCase[];
}

export interface QuestionNoise extends Variation {
  type: QuestionType;
  n: number;
  /** How far a probability ranged over the runs: for the median case, and at most. */
  medianSpread: number | null;
  largestSpread: number | null;
  /** With `shuffle`, for a Choice: the same, with the options in another order in each run. */
  shuffled?: Variation;
}

export interface Noise extends Usage {
  runs: number;
  model: string | null;
  questions: Record<string, QuestionNoise>;
  /** Null if answers are missing. */
  gate: FalseAlarms | null;
  missing: Reason[];
  notices: string[];
}

/** Asks without reading or writing the store, and keeps track of what went wrong. */
function sampler(asker: Asker): {
  models: Set<string>;
  missing: Reason[];
  draw(step: string, cells: readonly Cell[], prompts: readonly Prompt[], times: number): Promise<Answer[][]>;
} {
  const models = new Set<string>();
  const missing: Reason[] = [];
  return {
    models,
    missing,
    async draw(step, cells, prompts, times) {
      if (missing.length > 0) return [];
      const wants = cells.map(({ at, position }) => ({ prompt: prompts[position]!, item: asker.suite.cases[at]! }));
      const plan = asker.plan(wants, { step, model: asker.service.model, served: undefined, lane: null, times });
      const sent = await asker.send(plan);
      for (const model of sent.models) models.add(model);
      missing.push(...mixedModels(models), ...gapsAfter(plan, sent));
      return plan.slots.map(({ draws }) => draws);
    },
  };
}

function variationOf(
  { suite }: Asker,
  position: number,
  decided: ReadonlyMap<number, Option[]>,
  runs: number,
): Variation {
  const { options } = suite.questions[position]!;
  const all = [...decided];
  const unstable = all
    .filter(([, decisions]) => disagreement(decisions) > 0)
    .sort((a, b) => disagreement(b[1]) - disagreement(a[1]))
    .map(([at, decisions]) => {
      const item = suite.cases[at]!;
      return {
        id: item.id,
        label: options[item.labels[position]!]!,
        text: caseText(item),
        decisions: tally(decisions).map(([option, times]) => ({ decision: options[option]!, times })),
      };
    });
  const accuracies = Array.from(
    { length: all.length > 0 ? runs : 0 },
    (_, run) => meanOf(all, ([at, decisions]) => decisions[run] === suite.cases[at]!.labels[position])!,
  );
  return { changed: meanOf(all, ([, decisions]) => disagreement(decisions)), accuracies, unstable };
}

function noiseOf(asker: Asker, run: Run, position: number, runs: number): QuestionNoise {
  const { type, rules } = run.questions[position]!;
  const answered = run.cases.flatMap(({ answers }, at) =>
    answers[position] ? [{ at, draws: answers[position].slice(0, runs) }] : [],
  );
  const spreads = answered.map(({ draws }) => spreadOf(draws)).sort((a, b) => a - b);
  const decided = new Map(answered.map(({ at, draws }) => [at, draws.map((answer) => decide(rules, answer))]));
  return {
    type,
    n: answered.length,
    medianSpread: spreads[spreads.length >> 1] ?? null,
    largestSpread: spreads.at(-1) ?? null,
    ...variationOf(asker, position, decided, runs),
  };
}

async function measure(asker: Asker, { runs = 5, shuffle = false, seed = 1 }: NoiseOptions): Promise<Noise> {
  const run = emptyRun(asker.suite, asker.service);
  const { draw, models, missing } = sampler(asker);
  const cells: Cell[] = [];
  eachCell(asker.suite, (_, at, position) => cells.push({ at, position }));
  const prompts = promptsOf(run);
  const keep = (asked: readonly Cell[], drawn: Answer[][]): void =>
    drawn.forEach((draws, want) => {
      const { at, position } = asked[want]!;
      run.cases[at]!.answers[position] = [...(run.cases[at]!.answers[position] ?? []), ...draws];
    });
  keep(cells, await draw(`Asking ${runs} times`, cells, prompts, runs));
  const unsure =
    missing.length > 0
      ? []
      : cells.filter(({ at, position }) =>
          mayBeRepeated(run.questions[position]!.rules, run.cases[at]!.answers[position]!),
        );
  keep(unsure, await draw('Asking near-ties again', unsure, prompts, 2 * REPEATS));

  const choices = shuffle ? cells.filter(({ position }) => run.questions[position]!.type === 'choice') : [];
  const reordered = run.questions.map(() => new Map<number, Option[]>());
  const random = seededRandom(seed);
  for (let round = 1; round <= runs && choices.length > 0; round++) {
    const questions = run.questions.map((question): Question => {
      const entries = question.options.map((name, option) => ({ name, description: question.descriptions[option] }));
      return question.type === 'choice' ? withCriteria(question, shuffled(entries, random)) : question;
    });
    const drawn = await draw(`Asking in order ${round} of ${runs}`, choices, promptsOf({ ...run, questions }), 1);
    for (const [want, [answer]] of missing.length > 0 ? [] : drawn.entries()) {
      const { at, position } = choices[want]!;
      const decision = optionNamed(run.questions[position]!, questions[position]!.options[answer!.choice!]!)!;
      reordered[position]!.set(at, [...(reordered[position]!.get(at) ?? []), decision]);
    }
  }

  run.model = [...models][0] ?? null;
  const notices = [
    ...(run.model === OFFLINE_MODEL ? [OFFLINE_NOTICE] : []),
    ...(shuffle && choices.length === 0 ? ['There is no Choice to shuffle.'] : []),
  ];
  const noise: Noise = { runs, model: run.model, ...asker.usage, questions: {}, gate: null, missing, notices };
  if (missing.length > 0) return noise;
  for (const [position, { id }] of run.questions.entries()) {
    const orders =
      reordered[position]!.size > 0 ? { shuffled: variationOf(asker, position, reordered[position]!, runs) } : {};
    noise.questions[id] = { ...noiseOf(asker, run, position, runs), ...orders };
  }
  return { ...noise, gate: falseAlarms(run, runs) };
}

/** Asks the unchanged suite several times, to see how much of any change is chance. It stores nothing. */
export async function noise(dir: string, options: NoiseOptions = {}): Promise<Noise> {
  return withAsker(await openSuite(dir), options, 'experiment', (asker) => measure(asker, options));
}
