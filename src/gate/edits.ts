import { GONE } from '../metrics/cost.ts';
import type { Option, Question } from '../model/question.ts';
import { isVersion, type Run } from '../model/run.ts';
import { type JsonText, readable } from '../text/json-text.ts';
import { count } from '../text/words.ts';
import { type PairedQuestion, type Pairing, restated } from './pairing.ts';

/** One difference from the baseline that can change a decision. */
export interface Edit {
  /** Null for the model, the endpoint, the request and the states. */
  question: string | null;
  /**
   * `instructions`, `criteria.LABEL`, `order`, `layout`, `threshold`, `minConfidence`, `question`, `model`, `endpoint`,
   * `request` or `state`.
   */
  part: string;
  /** `unknown` is for a service that names no version: it may have changed. */
  kind: 'reworded' | 'added' | 'removed' | 'renamed' | 'reordered' | 'changed' | 'unknown';
  before: string | null;
  after: string | null;
}

/** An edit within a question, with the options that it is about: the baseline's `from` and today's `to`. */
export interface QuestionEdit extends Edit {
  from?: Option;
  to?: Option;
}

/** Structured wording is shown whole, since any key of it may be what changed. */
export const wording = (text: JsonText | undefined): string | null =>
  text === undefined ? null : text[0] === '"' ? readable(text) : text;

function partOf({ type, options }: Question, option: Option): string {
  return `criteria.${type === 'noul' ? String(option === 1) : options[option]}`;
}

/** For each of the baseline's options, today's: the same one, or a new one that took its place. */
export function successors({ same, heir }: PairedQuestion): Option[] {
  return heir.map((to, from) => (same[from] !== GONE || (!same.includes(to) && heir.indexOf(to) === from) ? to : GONE));
}

function* wordingEdits(paired: PairedQuestion): Generator<QuestionEdit> {
  const { before, after } = paired;
  const question = after.id;
  if (before.instructions !== after.instructions) {
    yield {
      question,
      part: 'instructions',
      kind: 'reworded',
      before: wording(before.instructions),
      after: wording(after.instructions),
    };
  }
  const next = successors(paired);
  for (const to of after.options.keys()) {
    const from = next.indexOf(to);
    const [part, was, now] = [partOf(after, to), wording(before.descriptions[from]), wording(after.descriptions[to])];
    if (from === GONE) yield { question, part, kind: 'added', before: null, after: now, to };
    else if (after.type === 'choice' && before.options[from] !== after.options[to]) {
      const named = (name: string | undefined, text: string | null): string =>
        was === now ? name! : `${name}: ${text ?? ''}`;
      yield {
        question,
        part,
        kind: 'renamed',
        before: named(before.options[from], was),
        after: named(after.options[to], now),
        from,
        to,
      };
    } else if (before.descriptions[from] !== after.descriptions[to])
      yield { question, part, kind: 'reworded', before: was, after: now, from, to };
  }
  for (const [from, to] of next.entries()) {
    if (to === GONE)
      yield {
        question,
        part: partOf(before, from),
        kind: 'removed',
        before: wording(before.descriptions[from]),
        after: null,
        from,
      };
  }
  const kept = next.filter((to) => to !== GONE);
  if (kept.some((to, at) => to < (kept[at - 1] ?? 0))) {
    const names = (order: Option[]): string => order.map((to) => after.options[to]).join(', ');
    yield {
      question,
      part: 'order',
      kind: 'reordered',
      before: names(kept),
      after: names(kept.toSorted((a, b) => a - b)),
    };
  }
}

export function questionEdits(paired: PairedQuestion): QuestionEdit[] {
  const { before, after } = paired;
  const question = after.id;
  const edits = before.text === after.text ? [] : [...wordingEdits(paired)];
  if (edits.length === 0 && before.text !== after.text)
    edits.push({ question, part: 'layout', kind: 'changed', before: null, after: null });
  for (const part of ['threshold', 'minConfidence'] as const) {
    const [was, now] = [before.rules[part], after.rules[part]];
    if (was !== now)
      edits.push({ question, part, kind: 'changed', before: String(was ?? 'none'), after: String(now ?? 'none') });
  }
  return edits;
}

const requestOf = ({ wholeRequests, questions }: Run): string =>
  wholeRequests ? `(${questions.map(({ id }) => id).join(', ')})` : 'each question alone';

/** The edits that are not within one question. */
export function suiteEdits(pairing: Pairing): Edit[] {
  const { today, baseline, questions, gone, added } = pairing;
  const edits: Edit[] = [];
  const note = (part: string, before: string | null, after: string | null, kind: Edit['kind'] = 'changed'): number =>
    edits.push({ question: null, part, kind, before, after });
  if (today.model !== null && today.model !== baseline.model) note('model', baseline.model, today.model);
  else if (today.model !== null && !isVersion(today.model)) note('model', today.model, today.model, 'unknown');
  if (today.endpoint !== baseline.endpoint) note('endpoint', baseline.endpoint, today.endpoint);
  const isReordered = questions.some(
    ({ beforePosition }, at) => beforePosition < (questions[at - 1]?.beforePosition ?? 0),
  );
  if (today.wholeRequests !== baseline.wholeRequests || (today.wholeRequests && isReordered))
    note('request', requestOf(baseline), requestOf(today));
  const states = restated(pairing).length;
  if (states > 0) note('state', null, count(states, 'case'));
  for (const { id, instructions } of gone)
    edits.push({ question: id, part: 'question', kind: 'removed', before: wording(instructions), after: null });
  for (const { id, instructions } of added)
    edits.push({ question: id, part: 'question', kind: 'added', before: null, after: wording(instructions) });
  return edits;
}

export function withoutOptions({ question, part, kind, before, after }: Edit): Edit {
  return { question, part, kind, before, after };
}

export function editsOf(pairing: Pairing): Edit[] {
  return [...suiteEdits(pairing), ...pairing.questions.flatMap(questionEdits).map(withoutOptions)];
}
