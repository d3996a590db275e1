import type { Ask, Report } from '../src/index.ts';
import { type Random, seededRandom } from '../src/metrics/random.ts';
import { meanOf } from '../src/metrics/statistics.ts';
import { percent } from '../src/text/numbers.ts';
import { type WireQuestion, wireAnswer } from '../test/support/server.ts';
import { library } from './support/library.ts';
import { distribution, drawn, jittered, labelFor, restlessness, top } from './support/noisy-model.ts';
import { inScratch } from './support/scratch.ts';

// How often the gate stops a change, on simulated suites whose truth is known. `accept` and `check` are the real ones.

const ROUTES = ['a', 'b', 'c', 'd', 'e', 'other'];
const KINDS = {
  urgent: { options: 2, sharpness: 6, question: { type: 'noul' } },
  route: {
    options: 6,
    sharpness: 6,
    question: { type: 'choice', criteria: Object.fromEntries(ROUTES.map((name) => [name, null])) },
  },
  quality: { options: 5, sharpness: 1.3, question: { type: 'score', criteria: ['0', '1', '2', '3', '4'] } },
} satisfies Record<string, { options: number; sharpness: number; question: WireQuestion }>;
type Id = keyof typeof KINDS;
const IDS = Object.keys(KINDS) as Id[];
const MOVED = 0.3;
const SUITES = 200;
const RERUNS = 10;

interface Cell {
  truth: number[];
  label: number;
  noise: number;
}

/** Gives one question's new truth for each case, or nothing if this suite has no room for such an edit. */
type Edit = (cells: readonly Cell[], random: Random) => number[][] | undefined;

const isRight = (truth: readonly number[], { label }: Cell): boolean => top(truth) === label;
const moved = (truth: readonly number[], from: number, to: number): number[] => {
  const amount = Math.min(MOVED, truth[from]!);
  return truth.map((probability, option) => probability + (option === to ? amount : option === from ? -amount : 0));
};

/** Puts `count` wrong cases right, outside the class `spared`. */
function withGains(cells: readonly Cell[], truths: number[][], count: number, spared: number): number[][] | undefined {
  const wrong = [...cells.keys()]
    .filter((at) => cells[at]!.label !== spared && !isRight(truths[at]!, cells[at]!))
    .slice(0, count);
  const sure = (at: number): number[] =>
    truths[at]!.map((probability, option) => probability * 0.2 + (option === cells[at]!.label ? 0.8 : 0));
  return wrong.length < count ? undefined : truths.map((truth, at) => (wrong.includes(at) ? sure(at) : truth));
}

function planted(isLevel: boolean): Edit {
  return (cells, random) => {
    const options = cells[0]!.truth.length;
    const victim = Math.floor(random() * options);
    const rival = (victim + 1 + Math.floor(random() * (options - 1))) % options;
    const truths = cells.map(({ truth, label }) => (label === victim ? moved(truth, victim, rival) : truth));
    const flipped = cells.filter((cell, at) => isRight(cell.truth, cell) && !isRight(truths[at]!, cell)).length;
    return flipped < 3 ? undefined : isLevel ? withGains(cells, truths, flipped, victim) : truths;
  };
}

const EDITS: Record<string, Edit | undefined> = {
  'nothing changed, --fresh': undefined,
  'harmless: no probability really moves': (cells) => cells.map(({ truth }) => truth),
  'helpful: three cases fixed': (cells) =>
    withGains(
      cells,
      cells.map(({ truth }) => truth),
      3,
      -1,
    ),
  'neutral: all move a little, in no direction': (cells, random) =>
    cells.map(({ truth }) => jittered(truth, 0.15, random)),
  'planted: a class loses 0.3 to a rival': planted(false),
  'planted, with gains that keep accuracy level': planted(true),
};

function worldOf(size: number, random: Random): Record<Id, Cell[]> {
  const cellsOf = (id: Id): Cell[] =>
    Array.from({ length: size }, () => {
      const truth = distribution(KINDS[id].options, KINDS[id].sharpness, random);
      return { truth, label: labelFor(truth, random), noise: restlessness(random) };
    });
  return { urgent: cellsOf('urgent'), route: cellsOf('route'), quality: cellsOf('quality') };
}

async function playWorld(
  dir: string,
  size: number,
  seed: number,
  reruns: number,
  record: (name: string, report: Report) => void,
): Promise<void> {
  const random = seededRandom(seed);
  const world = worldOf(size, random);
  const wordings = new Map<unknown, number[][]>();
  const ask: Ask = ({ model, state: [at], questions }) => {
    const answers = Object.entries(questions).map(([id, question]) => {
      const { truth, noise } = world[id as Id][at]!;
      const given = drawn(wordings.get(question.instructions)?.[at] ?? truth, noise, random);
      return [
        id,
        wireAnswer(
          question,
          id === 'urgent'
            ? given[1]!
            : Object.fromEntries(Object.keys(question.criteria).map((name, option) => [name, given[option]!])),
        ),
      ];
    });
    return { model, answers: Object.fromEntries(answers) };
  };
  const cases = world.route.map(({ label }, id) => ({
    id,
    state: [id],
    labels: { urgent: world.urgent[id]!.label, route: ROUTES[label]!, quality: world.quality[id]!.label },
  }));
  const suiteWith = (edited?: Id, wording?: string): ReturnType<typeof library.loadSuite> => {
    const questions: Record<string, WireQuestion> = Object.fromEntries(
      IDS.map((id) => [id, { ...KINDS[id].question, instructions: id === edited ? wording : id }]),
    );
    return library.loadSuite(dir, { questions, cases, settings: { model: 'jev-1.13.0', reuse: 'questions' } });
  };
  await library.accept(await suiteWith(), { ask });
  for (const [name, edit] of Object.entries(EDITS)) {
    if (!edit)
      for (let run = 0; run < reruns; run++) record(name, await library.check(await suiteWith(), { ask, fresh: true }));
    for (const id of edit ? IDS : []) {
      const truths = edit!(world[id], random);
      if (!truths) continue;
      wordings.set(`${id} ${name}`, truths);
      record(name, await library.check(await suiteWith(id, `${id} ${name}`), { ask }));
    }
  }
}

function dropOf({ questions }: Report): number {
  return Math.max(...Object.values(questions).map(({ paired }) => paired!.before.accuracy! - paired!.after.accuracy!));
}

/** The simulated noise on the rating question, to hold beside the real reruns. */
function noiseFit(): object {
  const random = seededRandom(1);
  const pairs = worldOf(30_000, random).quality.map(
    ({ truth, noise }) => [drawn(truth, noise, random), drawn(truth, noise, random)] as const,
  );
  const moves = pairs
    .map(([a, b]) => Math.max(...a.map((probability, option) => Math.abs(probability - b[option]!))))
    .sort((a, b) => a - b);
  const at = (share: number): string => moves[Math.floor(share * moves.length)]!.toFixed(2);
  return {
    'decisions changed': percent(meanOf(pairs, ([a, b]) => top(a) !== top(b))),
    'median move': at(0.5),
    '90%': at(0.9),
    '99%': at(0.99),
    '99.9%': at(0.999),
  };
}

console.table([noiseFit()]);
for (const size of [100, 500]) {
  const results = new Map(Object.keys(EDITS).map((name) => [name, [] as { verdict: string; drop: number }[]]));
  for (let seed = 0; seed < SUITES; seed++) {
    await inScratch((dir) =>
      playWorld(dir, size, size * 1000 + seed, RERUNS, (name, report) =>
        results.get(name)!.push({ verdict: report.verdict, drop: dropOf(report) }),
      ),
    );
  }
  console.table(
    Array.from(results, ([change, runs]) => ({
      cases: size,
      change,
      runs: runs.length,
      stopped: percent(meanOf(runs, ({ verdict }) => verdict !== 'green')),
      red: percent(meanOf(runs, ({ verdict }) => verdict === 'red')),
      'accuracy may not drop': percent(meanOf(runs, ({ drop }) => drop > 1e-9)),
      'two points': percent(meanOf(runs, ({ drop }) => drop > 0.02 + 1e-9)),
    })),
  );
}
