import { maskText } from '../../cases/mask.ts';
import { didYouMean } from '../../model/message.ts';
import type { Question } from '../../model/question.ts';
import { isVersion } from '../../model/run.ts';
import { quote } from '../../text/strings.ts';
import { count, some } from '../../text/words.ts';
import { commonest, type QuestionFindings, type Tally } from '../read/findings.ts';
import type { Mapping } from '../read/layout.ts';
import type { Logs } from '../read/logs.ts';
import type { Agreement } from './reconcile.ts';

/** Something to know before trusting a sample. */
export interface Notice {
  kind: 'model' | 'questions' | 'options' | 'answers' | 'actual' | 'map';
  question?: string;
  message: string;
}

const named = (counts: Tally): string =>
  some(commonest(counts).map(([text, n]) => `${quote(maskText(text))} (${count(n, 'line')})`));

const sum = (counts: Tally): number => [...counts.values()].reduce((total, n) => total + n, 0);

/** A gateway adds its own prefix and a date to the name that was asked for. */
function isSameModel(logged: string, model: string): boolean {
  const bare = (name: string): string => name.trim().replace(/^.*\//, '');
  return bare(logged) === bare(model) || (isVersion(model) && /^[-.]\d+$/.test(bare(logged).replace(bare(model), '')));
}

function* modelNotices(models: Tally, model: string): Generator<Notice> {
  const others: Tally = new Map([...models].filter(([logged]) => !isSameModel(logged, model)));
  if (others.size === 0) return;
  const fix = 'Unless you are trying another model, set `model` to the version that production uses.';
  yield {
    kind: 'model',
    message: `Production was answered by ${named(others)}, and the suite asks ${quote(model)}. ${fix}`,
  };
}

function* questionNotices(question: Question, found: QuestionFindings): Generator<Notice> {
  const name = quote(question.id);
  const notice = (kind: Notice['kind'], message: string): Notice => ({ kind, question: question.id, message });
  const parts = question.type === 'score' ? 'levels' : 'options';
  if (found.unknownOptions.size > 0) {
    yield notice(
      'options',
      `Production's ${name} has ${parts} that the suite's lacks: ${named(found.unknownOptions)}.`,
    );
  }
  const unlisted = question.options.filter((option) => !found.listed.has(option));
  if (found.listed.size > 0 && unlisted.length > 0) {
    yield notice(
      'options',
      `The suite's ${name} has ${parts} that no logged answer lists: ${some(unlisted.map(quote))}.`,
    );
  }
  if (found.badAnswers.size > 0) {
    const why = maskText(commonest(found.badAnswers)[0]![0]);
    yield notice(
      'answers',
      `${count(sum(found.badAnswers), 'logged answer')} to ${name} could not be used, most often because ${why}.`,
    );
  }
  if (found.badActuals.size > 0) {
    yield notice(
      'actual',
      `Values of \`actual\` that are no label of ${name} were not used: ${named(found.badActuals)}.`,
    );
  }
}

export interface Comparing {
  questions: readonly Question[];
  leftOut: readonly string[];
  model: string;
  mappings: readonly Mapping[];
  agreements: readonly Agreement[];
}

/** How production, as its logs show it, differs from the suite; and what in them could not be used. */
export function differences(logs: Logs, { questions, leftOut, model, mappings, agreements }: Comparing): Notice[] {
  const { findings } = logs;
  const ids = questions.map(({ id }) => id);
  const covered = (counts: Tally): Tally => new Map([...counts].filter(([id]) => !leftOut.includes(id)));
  const notices = [...modelNotices(findings.models, model)];
  if (covered(findings.unknownAnswers).size > 0) {
    const message = `Production asks questions that the suite lacks: ${named(covered(findings.unknownAnswers))}.`;
    notices.push({ kind: 'questions', message });
  }
  const unanswered = ids.filter(
    (_, at) => agreements[at]!.answered === 0 && findings.questions[at]!.badAnswers.size === 0,
  );
  if (unanswered.length > 0) {
    const fix = unanswered.length === ids.length ? ' If the logs have answers, say where with --map answers=PATH.' : '';
    notices.push({ kind: 'questions', message: `No logged call answers ${some(unanswered.map(quote))}.${fix}` });
  }
  for (const [at, question] of questions.entries()) notices.push(...questionNotices(question, findings.questions[at]!));
  for (const { id, options } of logs.countedFromOne().map((at) => questions[at]!)) {
    const cause = `\`actual\` for ${quote(id)} looks counted from 1: it reaches ${options.length} and is never 0.`;
    const message = `${cause} None of it was used. Levels count from 0; subtract 1 from each.`;
    notices.push({ kind: 'actual', question: id, message });
  }
  const strays = covered(findings.unknownActuals);
  if (strays.size > 0) {
    const fix = `${didYouMean(commonest(strays)[0]![0], ids)} Say which is which with --map actual.QUESTION=PATH.`;
    notices.push({ kind: 'actual', message: `\`actual\` has keys that name no question: ${named(strays)}. ${fix}` });
  }
  for (const [at, { written }] of mappings.entries()) {
    if (!findings.usedMappings.has(at))
      notices.push({ kind: 'map', message: `No line has ${quote(written)}, which --map names.` });
  }
  return notices;
}
