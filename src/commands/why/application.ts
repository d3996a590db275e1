import type { Blame, BlameSearch, Suspects } from '../../analysis/blame.ts';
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
import { criteriaOf, type Question } from '../../model/question.ts';
import { withCriteria } from '../../model/question-text.ts';
import type { Reason } from '../../model/reason.ts';
import { hasWording, type QuestionPair, type Trace } from '../../model/trace.ts';
import { observeAsked } from '../../model/traced-run.ts';
import { digestOf } from '../../text/digest.ts';
import { byId, groupBy, sumOf, unique } from '../../text/lists.ts';

// Splits the blame for an application's changes among its code, its wordings and the model. The check has already run
// today's code on the baseline's answers; what is left is to tell several wordings, and the model, apart.

interface TraceExperiment {
  pair: TracePair;
  differences: TraceDifferences;
  /** Of the questions that were reworded. */
  ids: string[];
}

interface TraceSuspects extends Suspects {
  /** Set where several edits could have made the change. */
  experiment?: TraceExperiment;
}

interface SuspectsJob extends TraceJob {
  suspects: TraceSuspects;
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
      // With another model or state, the old wording has to be asked again, and the baseline may not have kept it.
      const canUndo =
        !(differences.isModel || differences.isState) || differences.reworded.every(({ before }) => hasWording(before));
      return canUndo && ids.length > 0 && wordings.length + others.length > 1
        ? { ...suspects, experiment: { pair, differences, ids } }
        : suspects;
    }),
  );
}

/** Today's answers, but for these questions, which `other` answers. */
function swapping(runner: Runner, { after }: TracePair, ids: readonly string[], other: Answering): Answering {
  const today = asAnswered(after, { otherwise: runner.live() });
  return async (call, position) => {
    const asked = call.asked.filter(({ question }) => ids.includes(question.id));
    const [now, was] = await Promise.all([
      today(call, position),
      asked.length > 0 ? other({ ...call, asked }, position) : undefined,
    ]);
    if (hasFailed(now) || !was) return now;
    if (hasFailed(was)) return was;
    const swapped = new Map(was.asked.map(({ question, answers }) => [question.id, answers]));
    return {
      ...now,
      asked: now.asked.map((each) => ({ ...each, answers: swapped.get(each.question.id) ?? each.answers })),
    };
  };
}

/** Asks today's model about today's state, in the words that `reword` gives for each reworded question. */
function askingAs(
  runner: Runner,
  reworded: readonly QuestionPair[],
  reword: (pair: QuestionPair) => Question,
): Answering {
  return (call) => {
    const asked = call.asked.map((each) => {
      const pair = reworded.find(({ before, after }) => after.wording === each.wording && hasWording(before));
      const question = pair && { ...reword(pair), id: each.question.id };
      return question ? { question, wording: digestOf(question.text) } : each;
    });
    return runner.answers.answer({ ...call, asked }, () => true);
  };
}

/** With all else unchanged, the baseline has the answers to its own wording. */
function withOldWording(runner: Runner, { pair, differences }: TraceExperiment, ids: readonly string[]): Answering {
  const old =
    differences.isModel || differences.isState
      ? askingAs(runner, differences.reworded, ({ before }) => before.question)
      : asAnswered(pair.before, { otherwise: asAnswered(pair.after, { otherwise: runner.live() }) });
  return swapping(runner, pair, ids, old);
}

/** Today's question with the baseline's instructions, or its description of one option. */
function withPartUndone({ before: { question: old }, after: { question } }: QuestionPair, { option }: Edit): Question {
  if (!option) return withCriteria({ ...question, instructions: old.instructions }, criteriaOf(question));
  const description = old.descriptions.get(option.from ?? '');
  return withCriteria(
    question,
    criteriaOf(question).map((each) => (each.option === option.to ? { ...each, description } : each)),
  );
}

/** The question whose parts can be undone one by one, if these edits are several rewordings within one. */
function splitQuestion(edits: readonly Edit[]): string | undefined {
  const [id, ...others] = unique(edits.map(({ question }) => question));
  const isSplit =
    edits.length > 1 &&
    others.length === 0 &&
    edits.every(({ kind, before, after }) => kind === 'reworded' && before !== after);
  return isSplit ? (id ?? undefined) : undefined;
}

function blameOf(suspects: TraceSuspects, restoredBy: readonly { ids: readonly string[] }[]): Blame {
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

/** Runs the jobs, and gives for each case those that brought its old result back. */
async function restoring<J extends SuspectsJob>(
  runner: Runner,
  jobs: readonly J[],
  gaps: Reason[],
): Promise<(suspects: TraceSuspects) => J[]> {
  const results = [...(await runner.run(message('step.askingUndone'), jobs))];
  gaps.push(...gapsOf(results.flatMap(([{ id }, failure]) => (hasFailed(failure) ? [{ id, failure }] : []))));
  const found = results.flatMap(([job, trace]) => {
    const old = job.suspects.experiment?.pair.before;
    return !hasFailed(trace) && old && isRestored(job.suspects, trace, old) ? [job] : [];
  });
  const byCase = groupBy(found, (job) => job.suspects);
  return (suspects) => byCase.get(suspects) ?? [];
}

export function blameApplication(asker: Asker, comparison: Comparison): BlameSearch {
  const suspects = suspectsIn(comparison);
  const cases = byId(asker.suite.cases);
  const jobFor = (each: TraceSuspects, answering: Answering): SuspectsJob[] => {
    const item = cases.get(each.change.pair.item.id);
    return item ? [{ id: item.id, input: item.state, answering, suspects: each }] : [];
  };
  const tried = suspects.flatMap((each) => (each.experiment ? [{ each, ...each.experiment }] : []));
  const mostAsked = ({ each, differences, ids }: (typeof tried)[number]): number =>
    (differences.isModel || differences.isState ? ids.length : 0) + (splitQuestion(each.edits) ? each.edits.length : 0);
  const requests =
    (1 + REPEATS) * sumOf([...groupBy(tried, ({ pair }) => pair).values()], ([first]) => mostAsked(first));

  async function find(): ReturnType<BlameSearch['find']> {
    const gaps: Reason[] = [];
    if (tried.length === 0) return { blames: suspects.map((each) => blameOf(each, [])), gaps };
    const runner = await runnerOf(asker);
    const byQuestion = tried.flatMap(({ each, ...experiment }) =>
      [...experiment.ids.map((id) => [id]), ...(experiment.ids.length > 1 ? [experiment.ids] : [])].flatMap((ids) =>
        jobFor(each, withOldWording(runner, experiment, ids)).map((job) => ({ ...job, ids })),
      ),
    );
    const questionsFor = await restoring(runner, byQuestion, gaps);
    const rough = suspects.map((each) => ({ each, blame: blameOf(each, questionsFor(each)) }));
    const byPart = rough.flatMap(({ each, blame: { edits } }) => {
      const [id, { experiment }] = [splitQuestion(edits), each];
      if (id === undefined || !experiment || gaps.length > 0) return [];
      return edits.flatMap((edit) => {
        const undone = askingAs(runner, experiment.differences.reworded, (pair) => withPartUndone(pair, edit));
        return jobFor(each, swapping(runner, experiment.pair, [id], undone)).map((job) => ({ ...job, edit }));
      });
    });
    const partsFor = await restoring(runner, byPart, gaps);
    const blames = rough.map(({ each, blame }): Blame => {
      const edits = partsFor(each).map(({ edit }) => edit);
      return edits.length === 0 ? blame : { ...blame, edits, how: edits.length === 1 ? 'each' : 'together' };
    });
    return { blames, gaps };
  }
  return { suspects, requests, find };
}
