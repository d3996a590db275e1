import { sumOf } from '../text/lists.ts';
import { round } from '../text/numbers.ts';
import { type Change, changesOf, isFirm } from './changes.ts';
import { type SetChanges, setChangesOf } from './cover.ts';
import { type Edit, editsOf } from './edits.ts';
import type { PairedQuestion, Pairing } from './pairing.ts';
import { type SettingChange, settingChangesOf } from './setting-changes.ts';
import { type ClassTally, type Decline, declinesOf, type Sides, scoreSides, tallyClasses } from './worse.ts';

export interface ComparedQuestion extends PairedQuestion {
  changes: Change[];
  classes: ClassTally[];
  declines: Decline[];
  /** Undefined for an untouched question. */
  sides: Sides | undefined;
  costChange: number;
}

/** What differs from the baseline, apart from the answers. */
export interface Differences {
  edits: Edit[];
  settingChanges: SettingChange[];
  setChanges: SetChanges;
}

/** Everything that differs between two runs, not yet judged. */
export interface Comparison extends Differences {
  pairing: Pairing;
  questions: ComparedQuestion[];
  costChange: number;
}

/** Rounded, so that costs such as 0.3 cancel out exactly and in any order. */
export function firmCost(changes: readonly Change[]): number {
  return round(
    sumOf(changes.filter(isFirm), ({ cost }) => cost),
    6,
  );
}

function compareQuestion(paired: PairedQuestion, tolerance: number): ComparedQuestion {
  if (paired.isUntouched) return { ...paired, changes: [], classes: [], sides: undefined, declines: [], costChange: 0 };
  const changes = changesOf(paired);
  const classes = tallyClasses(paired, changes);
  const sides = scoreSides(paired);
  const declines = declinesOf(paired, changes, classes, sides, tolerance);
  return { ...paired, changes, classes, sides, declines, costChange: firmCost(changes) };
}

export function differencesOf(pairing: Pairing): Differences {
  return { edits: editsOf(pairing), settingChanges: settingChangesOf(pairing), setChanges: setChangesOf(pairing) };
}

/** Whether today's suite is the very version that the baseline holds. */
export function isSameVersion({ edits, settingChanges, setChanges }: Differences): boolean {
  return (
    edits.every(({ kind }) => kind === 'unknown') &&
    [settingChanges, ...Object.values(setChanges)].every(({ length }) => length === 0)
  );
}

export function comparePairing(pairing: Pairing): Comparison {
  const questions = pairing.questions.map((paired) => compareQuestion(paired, pairing.today.tolerance));
  return {
    pairing,
    questions,
    costChange: firmCost(questions.flatMap(({ changes }) => changes)),
    ...differencesOf(pairing),
  };
}
