// How often `replay`'s rules end in each verdict, on simulated traffic with the fitted noise. RUNS sets the runs a row.
import type { TrafficEffect } from '../src/analysis/replay/effect.ts';
import { percent, round } from '../src/text/numbers.ts';
import { median } from './support/process.ts';
import {
  flipping,
  hidden,
  lowering,
  neutral,
  type SimulatedEdit,
  simulateReplay,
  taking,
  unchanged,
} from './support/simulated-traffic.ts';

const RUNS = Number(process.env.RUNS ?? 300);
const OPTIONS = 4;

/** For firm changes: the shares of all calls that are broken and fixed, and that change from one mistake to another. */
type Flips = [broken: number, fixed: number, stillWrong?: number];

const EDITS: Record<string, SimulatedEdit | Flips> = {
  nothing: unchanged,
  'a neutral rewording': neutral,
  '2% broken, 2% fixed': [0.02, 0.02],
  '2% broken, 0.5% fixed': [0.02, 0.005],
  '0.5% broken, 2% fixed': [0.005, 0.02],
  '1% broken': [0.01, 0],
  '2.5% broken, 2.5% fixed': [0.025, 0.025],
  '2% broken, 1% fixed, 2% still wrong': [0.02, 0.01, 0.02],
  '10% broken, 5% fixed': [0.1, 0.05],
  "0.15 taken in one class's calls": taking(0.15),
  '0.15 taken from one option everywhere': lowering(0.15),
  'half of a 2% class broken, 4% fixed': hidden,
};

interface SimulatedRun {
  verdict: string;
  labels: number;
  /** After the first round. */
  effect: TrafficEffect | null;
  labelled: number;
}

/** How the first round's intervals did, and how many random labels would give one as narrow, for each of its own. */
function intervals(runs: readonly SimulatedRun[], [broken, fixed]: Flips): object {
  const truth = fixed - broken;
  const effects = runs.flatMap(({ effect }) => effect ?? []);
  const held = effects.filter(({ low, high }) => low <= truth && truth <= high).length;
  const halfWidth = median(effects.map(({ low, high }) => (high - low) / 2));
  const labels = median(runs.map(({ labelled }) => labelled));
  const asMany = (broken + fixed - truth ** 2) * (1.96 / halfWidth) ** 2;
  return { 'interval holds': percent(held / runs.length), 'worth, a label': round(asMany / labels, 1) };
}

const rows: Record<string, object> = {};
for (const [name, edit] of Object.entries(EDITS)) {
  const runs: SimulatedRun[] = [];
  for (let seed = 1; seed <= RUNS; seed++) {
    const { first, last, labels } = await simulateReplay(Array.isArray(edit) ? flipping(...edit) : edit, OPTIONS, seed);
    const { effect = null, labelled = 0 } = first.questions[0] ?? {};
    runs.push({ verdict: last.verdict, labels, effect, labelled });
  }
  const share = (verdict: string): string => percent(runs.filter((run) => run.verdict === verdict).length / RUNS);
  rows[name] = {
    ...Object.fromEntries(['worse', 'better', 'same', 'unclear'].map((verdict) => [verdict, share(verdict)])),
    'median labels': median(runs.map(({ labels }) => labels)),
    ...(Array.isArray(edit) && intervals(runs, edit)),
  };
}
console.table(rows);
