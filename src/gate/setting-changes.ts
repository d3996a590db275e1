import { GONE, mistakeCost, statedCost } from '../metrics/cost.ts';
import { labelName } from '../model/question.ts';
import type { AnsweredCase } from '../model/run.ts';
import { some } from '../text/words.ts';
import type { PairedQuestion, Pairing } from './pairing.ts';

/** A difference in the settings that changes no decision, only how decisions are judged. */
export interface SettingChange {
  question: string | null;
  text: string;
  looser: boolean;
}

type Found = Omit<SettingChange, 'question'>;

function* moved(
  name: string,
  was: number | undefined,
  now: number | undefined,
  stricter: 'up' | 'down',
): Generator<Found> {
  if (was === now) return;
  const looser = was !== undefined && (now === undefined || (stricter === 'up' ? now < was : now > was));
  yield { text: `${name} ${was ?? 'none'} → ${now ?? 'none'}`, looser };
}

function* costChanges({ before, after, heir, pairs }: PairedQuestion): Generator<Found> {
  if (Object.keys({ ...before.rules.costs, ...after.rules.costs }).length === 0) return;
  // An option that was split off has to bring its cases' cost along.
  const splits = new Map(
    pairs
      .filter(({ relabelled, label }) => relabelled && !heir.includes(label))
      .map(({ beforeLabel, label }) => [`${beforeLabel} ${label}`, [beforeLabel, label] as const]),
  );
  for (const [from, label] of [...heir.entries(), ...splits.values()]) {
    const seen = new Set<string>();
    for (const [fromPick, pick] of heir.entries()) {
      if (label === GONE || pick === GONE || pick === label || fromPick === from) continue;
      if ((statedCost(before, from, fromPick) ?? statedCost(after, label, pick)) === undefined) continue;
      const [was, now] = [mistakeCost(before, from, fromPick), mistakeCost(after, label, pick)];
      if (!seen.has(`${was} ${now}`))
        yield* moved(`cost of missing ${labelName(after.type, after.options[label]!)}`, was, now, 'up');
      seen.add(`${was} ${now}`);
    }
  }
}

function* questionChanges(paired: PairedQuestion): Generator<Found> {
  const { before, after, same } = paired;
  const [was, now] = [before.rules, after.rules];
  if (before.id !== after.id) yield { text: `id ${before.id} → ${after.id}`, looser: false };
  yield* costChanges(paired);
  if (was.minConfidence !== undefined && now.escalationCost !== undefined) {
    yield* moved('escalationCost', was.escalationCost, now.escalationCost, 'up');
  }
  yield* moved('minAccuracy', was.limits.minAccuracy, now.limits.minAccuracy, 'up');
  yield* moved('maxOtherRate', was.limits.maxOtherRate, now.limits.maxOtherRate, 'down');
  yield* moved('maxEce', was.limits.maxEce, now.limits.maxEce, 'down');
  for (const [from, to] of same.entries()) {
    const name = after.options[to];
    const wasOther = was.other.includes(before.options[from]!);
    if (name !== undefined && wasOther !== now.other.includes(name)) {
      yield { text: `${name} ${wasOther ? 'no longer counts' : 'now counts'} as \`other\``, looser: wasOther };
    }
  }
}

export function settingChangesOf({ today, baseline, questions }: Pairing): SettingChange[] {
  const about = (question: string | null, found: Iterable<Found>): SettingChange[] =>
    Array.from(found, (change) => ({ question, ...change }));
  return [
    ...about(null, moved('tolerance', baseline.tolerance, today.tolerance, 'down')),
    ...questions.flatMap((paired) => about(paired.after.id, questionChanges(paired))),
  ];
}

/** A pin is also off when its case is removed, skipped or loses a label. */
export function pinsTakenOff({ today, baseline, questions }: Pairing): SettingChange[] {
  const pins = new Map(today.cases.filter(({ pinned, skip }) => pinned && !skip).map((item) => [item.id, item]));
  const holds = (old: AnsweredCase, item: AnsweredCase | undefined): boolean =>
    item !== undefined &&
    questions.every(
      ({ position, beforePosition }) => old.labels[beforePosition] === undefined || item.labels[position] !== undefined,
    );
  const off = baseline.cases
    .filter((old) => old.pinned && !old.skip && !holds(old, pins.get(old.id)))
    .map(({ id }) => id);
  return off.length === 0 ? [] : [{ question: null, text: `pin taken off ${some(off)}`, looser: true }];
}
