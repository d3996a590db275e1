import { isSameLabel, isSet, type Label, mapLabel } from '../model/label.ts';
import type { CaseResult, Memory, QuestionMemory, RememberedCase } from '../model/memory.ts';
import { classOf, isRight, isSettledRight, type Observation, probabilityOfRight } from '../model/observation.ts';
import { hasOption } from '../model/question.ts';
import type { Baseline } from '../model/release.ts';
import { observationsOf } from '../model/run.ts';
import { byId, groupBy, idsOf, isNonEmpty, sumOf, unique } from '../text/lists.ts';
import { round } from '../text/numbers.ts';
import { decisionsOf, probabilitiesOfRight } from './changes.ts';
import { type ChangedQuestion, type FollowedPart, memberParts } from './followed-parts.ts';
import { WOBBLE_MOVE } from './noise.ts';
import type { Pairing } from './pairing.ts';

// Follows each case from its class's best release to the candidate, so that a loss cannot pass in steps.

export type Past = Pick<Baseline, 'release' | 'memory'>;

/** A remembered case, brought up to the candidate. */
export interface FollowedCase extends RememberedCase {
  /** In the last release that answered it, and whether that differed firmly from `best`. */
  previous: CaseResult;
  wasFirm: boolean;
  /** In the candidate; for a case that is not asked, the same as `previous`. */
  now: CaseResult;
  /** Set for a case that is asked again after a break: the last release that answered it. */
  backFrom?: string;
  /** The case is asked under another label now, so this record waits and counts for nothing. */
  isRelabelled?: boolean;
}

export interface FollowedClass {
  question: string;
  label: string;
  /** Its best release since its last loss on record. */
  release: string;
  cases: FollowedCase[];
}

const result = (isRight: boolean, probability: number): CaseResult => ({ isRight, probability: round(probability, 4) });

const resultOf = (observation: Observation): CaseResult =>
  result(isSettledRight(observation), probabilityOfRight(observation.labels, observation.first.answer));

export const isSameResult = (a: CaseResult, b: CaseResult): boolean =>
  a.isRight === b.isRight && a.probability === b.probability;

/** Every case that the baseline asked or remembers for a question, each with how it last did. */
function knownCases(
  { earlier, remembered, labelOf }: FollowedPart,
  release: string,
  threshold?: number,
): RememberedCase[] {
  const waiting = remembered.filter(({ last }) => last);
  const behind = byId(remembered.filter(({ last }) => !last));
  const asked = earlier.map((observation): RememberedCase => {
    const { id, digest } = observation.item;
    const own = resultOf(observation);
    const { best = own, isFirm = false } = behind.get(id) ?? {};
    const last = { isRight: own.isRight, probability: own.probability, release, threshold };
    return {
      id,
      digest,
      label: labelOf(observation),
      class: classOf(observation),
      best,
      isFirm,
      last,
    };
  });
  return [...asked, ...waiting];
}

function followCases(
  past: Past,
  { observations, paired, labelOf }: FollowedPart,
  known: RememberedCase[],
  ids: ReadonlySet<string>,
): FollowedCase[] {
  const withId = groupBy(known, (each) => each.id);
  const byState = groupBy(
    known.filter((each) => !ids.has(each.id)),
    ({ digest }) => digest,
  );
  const pairs = new Map(paired?.pairs.map((pair) => [pair.item.id, pair]));
  const firm = new Set(paired?.changes.filter(({ decision }) => decision === 'firm').map(({ pair }) => pair.item.id));
  const [taken, relabelled] = [new Set<RememberedCase>(), new Set<RememberedCase>()];

  const asked = observations.map((observation): FollowedCase => {
    const { item, question, labels } = observation;
    const label = labelOf(observation);
    const records: RememberedCase[] = withId.get(item.id) ?? byState.get(item.digest) ?? [];
    const record = records.find((each) => !taken.has(each) && isSameLabel(each.label, label));
    for (const each of records) (each === record ? taken : relabelled).add(each);
    const now = resultOf(observation);
    const pair = pairs.get(item.id);
    const back = record?.last?.release === past.release && pair ? undefined : record?.last;
    let previous: CaseResult = back ?? now;
    if (!back && paired && pair && !pair.relabelled)
      previous = result(
        isRight(labels, decisionsOf(paired, pair, 'settled').was),
        probabilitiesOfRight(paired, pair).before,
      );
    const isFirmStep = back
      ? Math.abs(now.probability - back.probability) > WOBBLE_MOVE || back.threshold !== question.rules.threshold
      : firm.has(item.id);
    // Where the baseline was the best, new repeats of its side may have corrected what it archived.
    const best = record && (back || !record.last || !isSameResult(record.best, record.last)) ? record.best : previous;
    const wasFirm = (record?.isFirm ?? false) && best.isRight !== previous.isRight;
    const isFirm = best.isRight !== now.isRight && (previous.isRight === now.isRight ? wasFirm : isFirmStep);
    const { id, digest } = item;
    return {
      id,
      digest,
      label,
      class: classOf(observation),
      best,
      isFirm,
      previous,
      wasFirm,
      now,
      backFrom: back?.release,
    };
  });
  const waiting = known
    .filter((each) => !taken.has(each))
    .flatMap((each): FollowedCase[] => {
      const { last, best, isFirm } = each;
      if (!last || !(last.isRight || best.isRight)) return [];
      return [{ ...each, previous: last, wasFirm: isFirm, now: last, isRelabelled: relabelled.has(each) }];
    });
  return [...asked, ...waiting];
}

/** A label in today's options. One that lists several loses those that were removed or merged, as its case's did. */
function labelNow(label: Label, { before, match: { replacement } }: ChangedQuestion): Label {
  const renamed = mapLabel(label, (option) => replacement.get(option) ?? option);
  if (typeof label === 'string') return renamed;
  const listed = 'not' in label ? label.not : label;
  const kept = unique(listed.flatMap((option) => replacement.get(option) ?? (hasOption(before, option) ? [] : option)));
  if (!isNonEmpty(kept)) return renamed;
  if ('not' in label) return { not: kept };
  return kept.length === 1 ? kept[0] : kept;
}

function followQuestion(pairing: Pairing, past: Past, id: string, paired?: ChangedQuestion): FollowedClass[] {
  const before = paired?.before ?? pairing.gone.find((question) => question.id === id);
  const nameOf = (option: string): string => paired?.match.replacement.get(option) ?? option;
  const whole: FollowedPart = {
    earlier: before ? observationsOf(pairing.baseline, before.id) : [],
    remembered: past.memory.get(before?.id ?? id)?.cases ?? [],
    observations: observationsOf(pairing.candidate, id),
    paired,
    labelOf: (observation) => observation.item.labels.get(observation.question.id) ?? classOf(observation),
  };
  const question = pairing.candidate.questions.find((each) => each.id === id) ?? before;
  const ids = new Set(idsOf(pairing.candidate.cases));
  const followed = (question && isSet(question) ? memberParts(whole, pairing) : [whole]).flatMap((part) => {
    const known = knownCases(part, past.release, before?.rules.threshold).map((each) => ({
      ...each,
      label: paired ? labelNow(each.label, paired) : each.label,
      class: nameOf(each.class),
    }));
    return followCases(past, part, known, ids);
  });
  const best = new Map(past.memory.get(before?.id ?? id)?.best.map(([label, release]) => [nameOf(label), release]));
  return Array.from(
    groupBy(followed, (each) => each.class),
    ([label, cases]) => ({ question: id, label, release: best.get(label) ?? past.release, cases }),
  );
}

/** Every class of every question that is asked or remembered, unless `isWanted` passes the question over. */
export function followClasses(
  pairing: Pairing,
  questions: readonly ChangedQuestion[],
  past: Past,
  isWanted: (id: string, paired?: ChangedQuestion) => boolean = () => true,
): FollowedClass[] {
  const followed = new Set(questions.flatMap(({ before, after }) => [before.id, after.id]));
  const others = new Set([...[...pairing.gone, ...pairing.added].map(({ id }) => id), ...past.memory.keys()]);
  return [
    ...questions.flatMap((paired) =>
      isWanted(paired.after.id, paired) ? followQuestion(pairing, past, paired.after.id, paired) : [],
    ),
    ...[...others].flatMap((id) => (!followed.has(id) && isWanted(id) ? followQuestion(pairing, past, id) : [])),
  ];
}

/** How many right answers a class is behind its best release. */
export function netLossOf(cases: readonly FollowedCase[], side: 'previous' | 'now'): number {
  return sumOf(cases, (each) => (each.isRelabelled ? 0 : +each.best.isRight - +each[side].isRight));
}

function remembered(
  { id, digest, label, best, isFirm, now, last, ...each }: FollowedCase,
  isReset: boolean,
): RememberedCase[] {
  const kept = { id, digest, label, class: each.class, last };
  if (!isReset) return last || !isSameResult(best, now) ? [{ ...kept, best, isFirm }] : [];
  return last?.isRight ? [{ ...kept, best: result(true, last.probability), isFirm: false }] : [];
}

/**
 * What the next baseline has to remember. A class starts afresh if it is better than ever, or if its loss goes on
 * record. After a merge a class comes once from each parent, and the one that it is furthest behind is kept.
 */
export function nextMemory(
  classes: readonly FollowedClass[],
  isOnRecord: (followed: FollowedClass) => boolean,
): Memory {
  const memory = new Map<string, QuestionMemory>();
  for (const fromParents of groupBy(classes, ({ question, label }) => JSON.stringify([question, label])).values()) {
    const furthest = fromParents.reduce((a, b) => (netLossOf(b.cases, 'now') > netLossOf(a.cases, 'now') ? b : a));
    const { question, label, release, cases } = furthest;
    const ids = new Set(cases.map(({ id }) => id));
    const strays = fromParents.flatMap((other) => other.cases).filter(({ id }) => !ids.has(id) && ids.add(id));
    const isReset = isOnRecord(furthest) || netLossOf(cases, 'now') < 0;
    const own = memory.get(question) ?? { best: [], cases: [] };
    if (!isReset) own.best.push([label, release]);
    for (const each of [...cases, ...strays]) own.cases.push(...remembered(each, isReset));
    if (own.best.length + own.cases.length > 0) memory.set(question, own);
  }
  return memory;
}
