import { type Change, changesOf, firmCost } from './changes.ts';
import { type SetChanges, setChangesOf } from './cover.ts';
import { type Edit, editsOf } from './edits.ts';
import type { PairedQuestion, Pairing } from './pairing.ts';
import { type SettingChange, settingChangesOf } from './setting-changes.ts';
import { type ClassTally, caseDeclines, type Decline, figureDeclines, tallyClasses } from './worse.ts';

export interface ComparedQuestion extends PairedQuestion {
  changes: Change[];
  classes: ClassTally[];
  declines: Decline[];
  costChange: number;
}

/** What differs from the baseline, apart from the answers. */
export interface VersionDiff {
  edits: Edit[];
  settingChanges: SettingChange[];
  setChanges: SetChanges;
}

/** Everything that differs between two runs, not yet judged. */
export interface Comparison extends VersionDiff {
  pairing: Pairing;
  questions: ComparedQuestion[];
  costChange: number;
}

function compareQuestion(paired: PairedQuestion, tolerance: number): ComparedQuestion {
  if (paired.isUntouched) return { ...paired, changes: [], classes: [], declines: [], costChange: 0 };
  const changes = changesOf(paired);
  const classes = tallyClasses(paired.pairs, changes);
  const declines = [...caseDeclines(paired.after, changes, classes, tolerance), ...figureDeclines(paired)];
  return { ...paired, changes, classes, declines, costChange: firmCost(changes) };
}

export function versionDiffOf(pairing: Pairing): VersionDiff {
  return { edits: editsOf(pairing), settingChanges: settingChangesOf(pairing), setChanges: setChangesOf(pairing) };
}

/** Whether the candidate is the very version that the baseline holds. */
export function isSameVersion({ edits, settingChanges, setChanges }: VersionDiff): boolean {
  return (
    edits.every(({ kind }) => kind === 'unknown') &&
    [settingChanges, ...Object.values(setChanges)].every(({ length }) => length === 0)
  );
}

export function comparePairing(pairing: Pairing): Comparison {
  const questions = pairing.questions.map((paired) => compareQuestion(paired, pairing.candidate.tolerance));
  const costChange = firmCost(questions.flatMap(({ changes }) => changes));
  return { pairing, questions, costChange, ...versionDiffOf(pairing) };
}

export function allChanges(comparison: Comparison | undefined): Change[] {
  return comparison?.questions.flatMap(({ changes }) => changes) ?? [];
}

export function comparedQuestion(comparison: Comparison | undefined, id: string): ComparedQuestion | undefined {
  return comparison?.questions.find(({ after }) => after.id === id);
}
