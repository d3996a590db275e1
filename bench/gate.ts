import type { Report } from '../src/index.ts';
import { type Random, seededRandom } from '../src/metrics/random.ts';
import { meanOf } from '../src/metrics/statistics.ts';
import { percent } from '../src/text/numbers.ts';
import { drawn, jittered, top } from './support/noisy-model.ts';
import { inScratch } from './support/scratch.ts';
import {
  type Belief,
  beliefsOf,
  type SimulatedQuestion,
  SimulatedSuite,
  type Wording,
} from './support/simulated-suite.ts';

// How often the gate stops a change, on simulated suites whose truth is known. `accept` and `check` are the real ones.

/** SUITES=40 gives a rough answer sooner. */
const SUITES = Number(process.env.SUITES ?? 200);
const RERUNS = 5;

const NOUL: SimulatedQuestion = { type: 'noul', options: 2, sharpness: 6 };
const RATING: SimulatedQuestion = { type: 'score', options: 5, sharpness: 1.3 };
const USUAL = [NOUL, { type: 'choice', options: 6, sharpness: 6 }, RATING] satisfies SimulatedQuestion[];

const SETS: [name: string, size: number, questions: SimulatedQuestion[]][] = [
  ['usual', 100, USUAL],
  ['usual', 500, USUAL],
  ['small classes (20 options)', 100, [{ type: 'choice', options: 20, sharpness: 6 }]],
  ['77 options', 500, [{ type: 'choice', options: 77, sharpness: 6 }]],
  ['a threshold of 0.1', 500, [{ ...NOUL, settings: { threshold: 0.1 } }]],
  ['a class that costs 5', 500, [{ ...NOUL, settings: { costs: { 1: 5 } } }]],
];

/** Gives one question's new beliefs, or nothing if this suite has no room for such an edit. */
type Rewording = (wording: Wording, random: Random) => Belief[] | undefined;

function isRight({ settings }: SimulatedQuestion, { truth, label }: Belief): boolean {
  const threshold = settings?.threshold;
  return label === (threshold === undefined ? top(truth) : Number((truth[1] ?? 0) >= threshold));
}

/** Puts `count` wrong cases right, outside the class `spared`. */
function withGains(question: SimulatedQuestion, beliefs: Belief[], count: number, spared = -1): Belief[] | undefined {
  const wrong = beliefs.filter((belief) => belief.label !== spared && !isRight(question, belief)).slice(0, count);
  const sure = (belief: Belief): Belief => ({
    ...belief,
    truth: belief.truth.map((probability, option) => probability * 0.05 + (option === belief.label ? 0.95 : 0)),
  });
  return wrong.length < count ? undefined : beliefs.map((belief) => (wrong.includes(belief) ? sure(belief) : belief));
}

/** Moves `amount` of probability from one class to a rival on that class's cases, and must flip `least` of them. */
function planted(amount: number, least: number, isLevel = false): Rewording {
  return ({ question, beliefs }, random) => {
    const victim = Math.floor(random() * question.options);
    const rival = (victim + 1 + Math.floor(random() * (question.options - 1))) % question.options;
    let flipped = 0;
    const edited = beliefs.map((belief) => {
      if (belief.label !== victim) return belief;
      const moved = Math.min(amount, belief.truth[victim] ?? 0);
      const truth = belief.truth.map(
        (share, option) => share + (option === rival ? moved : option === victim ? -moved : 0),
      );
      if (isRight(question, belief) && !isRight(question, { ...belief, truth })) flipped++;
      return { ...belief, truth };
    });
    return flipped < least ? undefined : isLevel ? withGains(question, edited, flipped, victim) : edited;
  };
}

const harmless = ({ beliefs }: Wording): Belief[] => beliefs;
const neutral = ({ beliefs }: Wording, random: Random): Belief[] =>
  beliefs.map((belief) => ({ ...belief, truth: jittered(belief.truth, 0.15, random) }));

const REWORDINGS: Record<string, Rewording> = {
  'harmless: no probability really moves': harmless,
  'helpful: three cases fixed': ({ question, beliefs }) => withGains(question, beliefs, 3),
  'neutral: all move a little, in no direction': neutral,
  'planted: 0.3 from a class, three flips': planted(0.3, 3),
  'planted, with gains that keep accuracy level': planted(0.3, 3, true),
  'planted: 0.1 from a class, one flip': planted(0.1, 1),
};

type Recorder = (change: string, report: Report) => void;
type Play = (suite: SimulatedSuite, released: Wording[], random: Random, record: Recorder) => Promise<void>;

/** Checks an edit of each question by itself. */
async function editEach(
  suite: SimulatedSuite,
  released: Wording[],
  reword: (wording: Wording) => Belief[] | undefined,
): Promise<Report[]> {
  const reports: Report[] = [];
  for (const wording of released) {
    const beliefs = reword(wording);
    if (beliefs)
      reports.push(await suite.check(released.map((each) => (each === wording ? { ...each, beliefs } : each))));
  }
  return reports;
}

const singleEdits: Play = async (suite, released, random, record) => {
  for (let run = 0; run < RERUNS; run++) record('nothing changed, --fresh', await suite.check(released, true));
  for (const [change, rewording] of Object.entries(REWORDINGS)) {
    // Few planted edits flip enough cases, so several are drawn until one does.
    const reword = (wording: Wording): Belief[] | undefined => {
      let beliefs: Belief[] | undefined;
      for (let tries = 0; !beliefs && tries < 20; tries++) beliefs = rewording(wording, random);
      return beliefs;
    };
    for (const report of await editEach(suite, released, reword)) record(change, report);
  }
};

/** Releases `count` rewordings of every question, and then checks one more of each, `tries` times. */
function series(change: string, rewording: typeof neutral, count: number, tries: number): Play {
  return async (suite, first, random, record) => {
    let released = first;
    for (let release = 0; release < count; release++) {
      released = released.map((wording) => ({ ...wording, beliefs: rewording(wording, random) }));
      await suite.accept(released);
    }
    for (let round = 0; round < tries; round++)
      for (const report of await editEach(suite, released, (wording) => rewording(wording, random)))
        record(change, report);
  };
}

function dropOf({ questions }: Report): number {
  return Math.max(
    ...Object.values(questions).map(({ paired }) => (paired?.before.accuracy ?? 0) - (paired?.after.accuracy ?? 0)),
  );
}

async function simulate(
  set: string,
  size: number,
  questions: SimulatedQuestion[],
  suites: number,
  play: Play,
): Promise<void> {
  const results = new Map<string, { isStopped: boolean; drop: number }[]>();
  const record: Recorder = (change, report) => {
    if (report.verdict === 'incomplete') throw new Error(report.reasons[0]?.text);
    results.set(change, [
      ...(results.get(change) ?? []),
      { isStopped: report.verdict !== 'green', drop: dropOf(report) },
    ]);
  };
  for (let seed = 0; seed < suites; seed++) {
    await inScratch(async (dir) => {
      const random = seededRandom(size * 1000 + seed);
      const released = questions.map((question, at) => ({
        id: `q${at}`,
        question,
        beliefs: beliefsOf(question, size, random),
      }));
      const suite = new SimulatedSuite(dir, random);
      await suite.accept(released);
      await play(suite, released, random, record);
    });
  }
  console.table(
    Array.from(results, ([change, runs]) => ({
      set: `${set}, ${size}`,
      change,
      runs: runs.length,
      stopped: percent(meanOf(runs, ({ isStopped }) => isStopped)),
      'accuracy may not drop': percent(meanOf(runs, ({ drop }) => drop > 1e-9)),
      'two points': percent(meanOf(runs, ({ drop }) => drop > 0.02 + 1e-9)),
    })),
  );
}

/** The simulated noise on the rating question, to hold beside the real reruns. */
function noiseFit(): object {
  const random = seededRandom(1);
  const pairs = beliefsOf(RATING, 30_000, random).map(
    ({ truth, noise }) => [drawn(truth, noise, random), drawn(truth, noise, random)] as const,
  );
  const moves = pairs
    .map(([a, b]) => Math.max(...a.map((probability, option) => Math.abs(probability - (b[option] ?? 0)))))
    .sort((a, b) => a - b);
  const at = (share: number): string | undefined => moves[Math.floor(share * moves.length)]?.toFixed(2);
  return {
    'decisions changed': percent(meanOf(pairs, ([a, b]) => top(a) !== top(b))),
    'median move': at(0.5),
    '90%': at(0.9),
    '99%': at(0.99),
    '99.9%': at(0.999),
  };
}

console.table([noiseFit()]);
for (const [set, size, questions] of SETS) await simulate(set, size, questions, SUITES, singleEdits);
for (const size of [100, 500]) {
  await simulate('usual', size, USUAL, SUITES / 2, series('the tenth neutral edit in a row', neutral, 9, 2));
  await simulate('usual', size, USUAL, SUITES / 10, series('harmless, after 100 harmless releases', harmless, 100, 10));
}
