import {
  hasDeclaredValues,
  isOpenEnded,
  isSameLabel,
  isSet,
  type Label,
  mapLabel,
  rightOptions,
} from '../model/label.ts';
import { isSettledRight, type Observation, observe } from '../model/observation.ts';
import { ABSENT, isMasked, isOutput, membersOf, UNWANTED } from '../model/output.ts';
import { REMOVED } from '../model/question.ts';
import type { RuledQuestion } from '../model/rules.ts';
import { observationOf, observationsOf } from '../model/run.ts';
import type { Trace } from '../model/trace.ts';
import { askingsOf, observeAsked, observeOutput, optionsIn } from '../model/traced-run.ts';
import { memberPairs } from './members.ts';
import type { CrossingFacts } from './noise.ts';
import { matchByName, type OptionMatch, originOf, renamed } from './options.ts';
import type { Pair, PairedQuestion, PairedRuns } from './pairing.ts';
import { classMoves, type TracePair, traceFacts } from './trace-pairs.ts';

// Pairs one output, or one labelled question, where either side is an application.

/** Where options come from data, none is ever renamed: each name that either side has stands for itself. */
function byName(
  { candidate, baseline, tracePairs }: PairedRuns,
  before: RuledQuestion,
  after: RuledQuestion,
): OptionMatch {
  const names = new Set([...before.options, ...after.options, ABSENT, UNWANTED]);
  for (const { item, settled } of [...observationsOf(baseline, before.id), ...observationsOf(candidate, after.id)])
    for (const id of [before.id, after.id])
      for (const name of [settled.decision, ...optionsIn(item.labels.get(id))]) names.add(name);
  for (const pair of tracePairs.values()) {
    names.add(pair.before.outputs.get(before.id) ?? ABSENT);
    if (!pair.isIdentical)
      for (const { question } of askingsOf(pair.before, before.id))
        for (const option of question.options) names.add(option);
  }
  if (isSet(after)) for (const member of [...names].flatMap(membersOf)) names.add(member);
  return matchByName(names);
}

/** `read` gives the part of an output's value that is in question. */
function outputFacts(
  pair: TracePair | undefined,
  { before, after, match }: Pick<PairedQuestion, 'before' | 'after' | 'match'>,
  read: (value: string | undefined) => unknown = (value) => value,
): CrossingFacts | undefined {
  if (!pair) return undefined;
  const was = read(renamed(match.replacement, pair.before.outputs.get(before.id) ?? REMOVED));
  const now = read(pair.after.outputs.get(after.id));
  if (was === now) return undefined;
  return traceFacts(pair, {
    isAsBefore: ({ outputs }) => read(outputs.get(after.id)) === was,
    isAsAfter: (outputs) => read(outputs.get(after.id)) === now,
  });
}

/** A question that one side did not ask may lie past a near-tie in an earlier call. */
function absenceFacts(pair: TracePair | undefined, id: string): CrossingFacts | undefined {
  const asks = (trace: Trace): boolean => askingsOf(trace, id).length > 0;
  if (!pair || asks(pair.before) === asks(pair.after)) return undefined;
  return traceFacts(pair, { isAsBefore: (trace) => asks(trace) === asks(pair.before), isAsAfter: () => true });
}

export function pairTraced(
  runs: PairedRuns,
  before: RuledQuestion,
  after: RuledQuestion,
  matchValues: () => OptionMatch,
): PairedQuestion {
  const { candidate, baseline, earlier, tracePairs } = runs;
  const isFixed = hasDeclaredValues(after);
  const match = isFixed ? matchValues() : byName(runs, before, after);
  const inOldNames = (label: Label): Label =>
    isFixed && before.text !== after.text ? mapLabel(label, (option) => originOf(match, option)) : label;
  const pairs: Pair[] = [];
  const unpaired: PairedQuestion['unpaired'] = [];
  for (const observation of observationsOf(candidate, after.id)) {
    const { item } = observation;
    const [label, old, pair] = [item.labels.get(after.id), earlier.get(item.id), tracePairs.get(item.id)];
    const archived = old && observationOf(baseline, before.id, old.id);
    const value = pair?.before.outputs.get(before.id);
    const oldLabel = old?.labels.get(before.id);
    const isNewLabel = label !== undefined && !isSameLabel(oldLabel, inOldNames(label));
    // Where values were split or merged, only the old label says whether the baseline was right.
    const isRegrouped = isFixed && before.text !== after.text && isNewLabel && archived && isSettledRight(archived);
    let side: Observation | undefined;
    if (label === undefined || !old) side = undefined;
    else if (archived && (!isNewLabel || isRegrouped)) side = archived;
    else if (value !== undefined) side = observeOutput(old, inOldNames(label), before, value);
    else if (pair && !isOutput(after))
      side = observeAsked(old, label, { ...before, options: after.options, order: after.order }, pair.before);
    else side = archived && observe(old, archived.question, observation.labels, archived.answers);
    // A masked value may be the very one that a new label names, so it is neither right nor wrong.
    if (!side || label === undefined || (isNewLabel && isMasked(side.settled.decision))) {
      unpaired.push(item);
      continue;
    }
    pairs.push({
      item,
      labels: isOpenEnded(after)
        ? rightOptions(after, label, [side.settled.decision, observation.settled.decision])
        : observation.labels,
      before: side,
      after: observation,
      relabelled: isNewLabel && oldLabel !== undefined,
      beforeRepeated: side.answers.length > 1 && pair?.isSameRequest === false,
      facts: isOutput(after) ? outputFacts(pair, { before, after, match }) : absenceFacts(pair, after.id),
    });
  }
  const traced = (some: readonly Pair[]): TracePair[] => some.flatMap(({ item }) => tracePairs.get(item.id) ?? []);
  const isUntouched =
    before.rules.threshold === after.rules.threshold &&
    before.rules.minConfidence === after.rules.minConfidence &&
    pairs.every((pair) =>
      isOutput(after)
        ? pair.before.settled.decision === pair.after.settled.decision
        : pair.before.answers === pair.after.answers,
    );
  const isSameRequest =
    candidate.endpoint === baseline.endpoint &&
    tracePairs.size > 0 &&
    [...tracePairs.values()].every((pair) => pair.isSameRequest);
  const classPairs =
    isSet(after) && !isUntouched
      ? pairs.flatMap((whole) =>
          memberPairs(whole, (member) =>
            outputFacts(tracePairs.get(whole.item.id), { before, after, match }, (value) =>
              membersOf(value ?? '').includes(member),
            ),
          ),
        )
      : undefined;
  const movesOf: PairedQuestion['movesOf'] = isOutput(after)
    ? (members, lost) => classMoves(traced(members), traced(lost))
    : undefined;
  return { before, after, match, isSameRequest, isUntouched, pairs, classPairs, movesOf, unpaired };
}
