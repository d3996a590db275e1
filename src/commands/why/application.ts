import type { Blame, Suspects } from '../../analysis/blame.ts';
import { asAnswered } from '../../answers/answering.ts';
import type { Asker } from '../../answers/asker.ts';
import { gapsOf } from '../../answers/gaps.ts';
import { type Answering, hasFailed, type Runner, runnerOf, type TraceJob } from '../../answers/runner.ts';
import { isFirm } from '../../gate/changes.ts';
import type { Comparison } from '../../gate/compare.ts';
import { type Edit, isCutOff } from '../../gate/edits.ts';
import { differencesOf, type TraceDifferences } from '../../gate/trace-edits.ts';
import type { TracePair } from '../../gate/trace-pairs.ts';
import { REPEATS } from '../../model/answer.ts';
import { isSet } from '../../model/label.ts';
import { message } from '../../model/message.ts';
import { classOf } from '../../model/observation.ts';
import { isOutput, membersOf } from '../../model/output.ts';
import type { Reason } from '../../model/reason.ts';
import { hasWording, type Trace } from '../../model/trace.ts';
import { observeAsked } from '../../model/traced-run.ts';
import type { JsonText } from '../../text/json-text.ts';
import { byId, groupBy, unique } from '../../text/lists.ts';

// Splits the blame for an application's changes among its code, its wordings and the model. The check has already run
// today's code on the baseline's answers; what is left is to tell several wordings, and the model, apart.

interface TraceSuspects extends Suspects {
  /** Set where an experiment is needed, with the ids of the questions that were reworded. */
  experiment?: { pair: TracePair; differences: TraceDifferences; ids: string[] };
}

interface UndoJob extends TraceJob {
  suspects: TraceSuspects;
  ids: readonly string[];
}

function isRestored({ compared: { before, after }, change }: Suspects, trace: Trace, old: Trace): boolean {
  const { item, after: observed } = change.pair;
  const label = item.labels.get(after.id);
  if (!isOutput(after))
    return (
      label !== undefined && observeAsked(item, label, after, trace).settled.decision !== observed.settled.decision
    );
  const [was = '', now = ''] = [old.outputs.get(before.id), trace.outputs.get(after.id)];
  const has = (value: string): boolean => membersOf(value).includes(classOf(change.pair));
  return isSet(after) ? has(was) === has(now) : now === change.was;
}

function suspectsIn({ pairing, questions, edits }: Comparison): TraceSuspects[] {
  const allDifferences = differencesOf(pairing);
  const general = (...parts: string[]): Edit[] =>
    edits.filter(({ question, part }) => question === null && parts.includes(part));
  return questions.flatMap((compared) =>
    compared.changes.filter(isFirm).map((change): TraceSuspects => {
      const { id } = change.pair.item;
      const [pair, differences] = [pairing.tracePairs.get(id), allDifferences.get(id)];
      const own = edits.filter(({ question }) => question === compared.after.id);
      const cutOffs = own.filter(isCutOff);
      if (!pair) return { compared, change, edits: [...own, ...general('run', 'model', 'endpoint', 'state')] };
      if (!differences) return { compared, change, edits: cutOffs };
      const { rerun } = pair;
      const isRestoredByAnswers = rerun !== undefined && isRestored({ compared, change, edits }, rerun, pair.before);
      if (differences.isCode && (!isRestoredByAnswers || rerun.borrowed.length > 0) && cutOffs.length === 0)
        return { compared, change, edits: general('code') };
      const ids = unique(differences.reworded.map(({ after }) => after.question.id));
      const others = general('endpoint', 'request', 'model', ...(differences.isState ? ['state'] : []));
      const wordings = edits.filter((edit) => edit.question !== null && ids.includes(edit.question) && !isCutOff(edit));
      const suspects = { compared, change, edits: [...cutOffs, ...wordings, ...others] };
      if (suspects.edits.length === 0 && differences.isCode) return { compared, change, edits: general('code') };
      return ids.length > 0 && ids.length + others.length > 1
        ? { ...suspects, experiment: { pair, differences, ids } }
        : suspects;
    }),
  );
}

/** Today's answers, but to the baseline's wording of these questions. With all else unchanged, the baseline has those. */
function withOldWording(
  runner: Runner,
  { pair, differences }: NonNullable<TraceSuspects['experiment']>,
  ids: readonly string[],
): Answering {
  const today = asAnswered(pair.after, { otherwise: runner.live() });
  const undone = differences.reworded.filter(({ after }) => ids.includes(after.question.id));
  const hasOtherEdits = differences.isModel || differences.isState;
  const old: Answering = hasOtherEdits
    ? (call) => {
        const asked = call.asked.map(
          (each) =>
            undone.find(({ before, after }) => after.wording === each.wording && hasWording(before))?.before ?? each,
        );
        return runner.answers.answer({ ...call, asked }, () => true);
      }
    : asAnswered(pair.before, { otherwise: today });
  return async (call, position) => {
    const asked = call.asked.filter(({ question }) => ids.includes(question.id));
    const [now, was] = await Promise.all([
      today(call, position),
      asked.length > 0 ? old({ ...call, asked }, position) : undefined,
    ]);
    if (hasFailed(now) || !was) return now;
    if (hasFailed(was)) return was;
    const swapped = byId(was.asked.map((each) => ({ id: each.question.id, answers: each.answers })));
    return {
      ...now,
      asked: now.asked.map((each) => ({ ...each, answers: swapped.get(each.question.id)?.answers ?? each.answers })),
    };
  };
}

function blameOf(suspects: TraceSuspects, restoredBy: readonly UndoJob[]): Blame {
  const { compared, change, edits, experiment } = suspects;
  const blamed = (some: Edit[], how: Blame['how']): Blame => ({
    compared,
    change,
    edits: some,
    how: some.length === 1 ? 'each' : how,
  });
  if (!experiment) return blamed(edits, 'unclear');
  const of = (ids: readonly string[]): Edit[] =>
    edits.filter(({ question }) => question !== null && ids.includes(question));
  const needed = restoredBy.flatMap(({ ids }) => (ids.length === 1 ? ids : []));
  if (needed.length > 0) return blamed(of(needed), of(needed).length === needed.length ? 'together' : 'unclear');
  const others = edits.filter(({ question }) => question === null);
  return restoredBy.length > 0
    ? blamed(of(experiment.ids), 'unclear')
    : blamed(others.length > 0 ? others : edits, 'unclear');
}

export interface ApplicationBlame {
  suspects: Suspects[];
  /** The most requests that the experiments take. */
  requests: number;
  find(): Promise<{ blames: Blame[]; gaps: Reason[] }>;
}

export async function blameApplication(asker: Asker, comparison: Comparison): Promise<ApplicationBlame> {
  const suspects = suspectsIn(comparison);
  const inputs = new Map<string, JsonText>(asker.suite.cases.map(({ id, state }) => [id, state]));
  const jobs: UndoJob[] = [];
  let requests = 0;
  for (const each of suspects) {
    const { experiment } = each;
    const input = experiment && inputs.get(experiment.pair.item.id);
    if (!experiment || input === undefined) continue;
    const runner = await runnerOf(asker);
    const sets = [...experiment.ids.map((id) => [id]), ...(experiment.ids.length > 1 ? [experiment.ids] : [])];
    jobs.push(
      ...sets.map((ids) => ({
        id: experiment.pair.item.id,
        input,
        answering: withOldWording(runner, experiment, ids),
        suspects: each,
        ids,
      })),
    );
    if (experiment.differences.isModel || experiment.differences.isState)
      requests += (1 + REPEATS) * experiment.ids.length;
  }
  async function find(): ReturnType<ApplicationBlame['find']> {
    const results = jobs.length > 0 ? [...(await (await runnerOf(asker)).run(message('step.askingUndone'), jobs))] : [];
    const failed = results.flatMap(([{ id }, failure]) => (hasFailed(failure) ? [{ id, failure }] : []));
    const restoring = results.flatMap(([job, trace]) => {
      const old = job.suspects.experiment?.pair.before;
      return !hasFailed(trace) && old && isRestored(job.suspects, trace, old) ? [job] : [];
    });
    const byCase = groupBy(restoring, (job) => job.suspects);
    return { blames: suspects.map((each) => blameOf(each, byCase.get(each) ?? [])), gaps: gapsOf(failed) };
  }
  return { suspects, requests, find };
}
