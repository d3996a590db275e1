import type { Acceptance, Ask, QuestionSettings, Report } from '../../src/index.ts';
import type { Random } from '../../src/metrics/random.ts';
import { type WireQuestion, wireAnswer } from '../../test/support/server.ts';
import { library } from './library.ts';
import { distribution, drawn, labelFor, restlessness } from './noisy-model.ts';

export interface SimulatedQuestion {
  type: 'noul' | 'choice' | 'score';
  options: number;
  sharpness: number;
  settings?: QuestionSettings;
}

/** What the model really thinks of one case under one wording. */
export interface Belief {
  truth: number[];
  label: number;
  noise: number;
}

export function beliefsOf({ options, sharpness }: SimulatedQuestion, size: number, random: Random): Belief[] {
  return Array.from({ length: size }, () => {
    const truth = distribution(options, sharpness, random);
    return { truth, label: labelFor(truth, random), noise: restlessness(random) };
  });
}

const namesOf = ({ type, options }: SimulatedQuestion): string[] =>
  Array.from({ length: options }, (_, at) => (type !== 'choice' ? `${at}` : at === options - 1 ? 'other' : `o${at}`));

function wireOf(question: SimulatedQuestion, instructions: string): WireQuestion {
  const names = namesOf(question);
  const criteria = { noul: undefined, choice: Object.fromEntries(names.map((name) => [name, null])), score: names };
  return { type: question.type, instructions, criteria: criteria[question.type] };
}

/** One question in one wording. */
export interface Wording {
  id: string;
  question: SimulatedQuestion;
  beliefs: Belief[];
}

/** A suite whose truth is known, behind the real `accept` and `check`. */
export class SimulatedSuite {
  readonly #texts = new Map<Wording, string>();
  readonly #wordings = new Map<unknown, Wording>();

  constructor(
    private readonly dir: string,
    private readonly random: Random,
  ) {}

  async check(wordings: readonly Wording[], fresh = false): Promise<Report> {
    return library.check(await this.#load(wordings), { ask: this.#ask, fresh });
  }

  /** A release that is stopped is forced through, as by a team that knows it to be harmless. */
  async accept(wordings: readonly Wording[]): Promise<Acceptance> {
    return library.accept(await this.#load(wordings), { ask: this.#ask, force: true, reason: 'simulated' });
  }

  readonly #ask: Ask = ({ model, state: [at], questions }) => {
    const answers = Object.entries(questions).map(([id, asked]) => {
      const wording = this.#wordings.get(asked.instructions);
      const belief = wording?.beliefs[at];
      if (!wording || !belief) throw new Error('This wording was never loaded.');
      const given = drawn(belief.truth, belief.noise, this.random);
      const byName = Object.fromEntries(namesOf(wording.question).map((name, option) => [name, given[option] ?? 0]));
      return [id, wireAnswer(asked, wording.question.type === 'noul' ? (byName[1] ?? 0) : byName)];
    });
    return { model, answers: Object.fromEntries(answers) };
  };

  #textOf(wording: Wording): string {
    const text = this.#texts.get(wording) ?? `wording ${this.#texts.size}`;
    this.#texts.set(wording, text);
    this.#wordings.set(text, wording);
    return text;
  }

  #load(wordings: readonly Wording[]): ReturnType<typeof library.loadSuite> {
    const byId = <T>(read: (wording: Wording) => T): Record<string, T> =>
      Object.fromEntries(wordings.map((wording) => [wording.id, read(wording)]));
    const labelOf = ({ question, beliefs }: Wording, at: number): string | undefined =>
      namesOf(question)[beliefs[at]?.label ?? 0];
    return library.loadSuite(this.dir, {
      questions: byId((wording) => wireOf(wording.question, this.#textOf(wording))),
      cases: (wordings[0]?.beliefs ?? []).map((_, id) => ({
        id,
        state: [id],
        labels: byId((each) => labelOf(each, id)),
      })),
      settings: { model: 'jev-1.13.0', reuse: 'questions', questions: byId(({ question }) => question.settings ?? {}) },
    });
  }
}
