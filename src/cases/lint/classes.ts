import { FEWEST } from '../../logs/draw/draw.ts';
import type { Case } from '../../model/case.ts';
import { decide, settle } from '../../model/decision.ts';
import { optionNamed } from '../../model/label.ts';
import { labelName, type Option, type Question } from '../../model/question.ts';
import type { Baseline } from '../../model/release.ts';
import { quote } from '../../text/strings.ts';
import { count, some } from '../../text/words.ts';
import type { Flaw, Subject } from './rules.ts';

const nameOf = (question: Question, option: Option): string => labelName(question.type, question.options[option]!);

export function* coverage({ questions, judged }: Subject): Generator<Flaw> {
  if (judged.length === 0) return;
  for (const [position, question] of questions.entries()) {
    const sizes = question.options.map(() => 0);
    for (const { labels } of judged) if (labels[position] !== undefined) sizes[labels[position]]!++;
    const place: Flaw['place'] = { in: 'questions', path: [question.id] };
    const id = quote(question.id);
    if (sizes.every((n) => n === 0)) {
      const cause = `No case is labelled for ${id}, so any edit to it would pass.`;
      yield { rule: 'unlabelled-question', place, cause, fix: 'Fill in its column of `jevreg export`, and import it.' };
      continue;
    }
    const empty = sizes.flatMap((n, option) => (n === 0 ? nameOf(question, option) : []));
    const thin = sizes.flatMap((n, option) => (n > 0 && n < FEWEST ? `${nameOf(question, option)} (${n})` : []));
    const fix = `Give each class ${FEWEST} cases or more. Where traffic has none, write them in \`jevreg label\`.`;
    if (empty.length > 0)
      yield { rule: 'empty-class', place, cause: `${id} has no case of: ${some(empty, 255)}.`, fix };
    if (thin.length > 0) yield { rule: 'thin-class', place, cause: `${id} has few cases of: ${some(thin, 255)}.`, fix };
  }
}

interface Tally {
  answered: number;
  right: number;
}

/** Scores a baseline's decisions with today's labels, as the gate does. */
function addTallies(
  baseline: Baseline,
  question: Question,
  position: number,
  today: Map<string, Case>,
  tallies: Tally[],
): void {
  const at = [
    baseline.questions.findIndex(({ id }) => id === question.id),
    baseline.questions.findIndex(({ text }) => text === question.text),
  ].find((found) => found >= 0);
  if (at === undefined) return;
  const old = baseline.questions[at]!;
  for (const { id, answers } of baseline.cases) {
    const label = today.get(id)?.labels[position];
    const draws = answers[at];
    const oldLabel = label === undefined ? undefined : optionNamed(old, question.options[label]!);
    if (oldLabel === undefined || !draws) continue;
    tallies[label!]!.answered++;
    if (decide(old.rules, settle(draws)) === oldLabel) tallies[label!]!.right++;
  }
}

export function* protection({ questions, judged, baselines }: Subject): Generator<Flaw> {
  const today = new Map(judged.map((item) => [item.id, item]));
  for (const [position, question] of questions.entries()) {
    const tallies = question.options.map(() => ({ answered: 0, right: 0 }));
    // A run is judged against each baseline, so one that gets a case right is enough.
    for (const baseline of baselines) addTallies(baseline, question, position, today, tallies);
    for (const [option, { answered, right }] of tallies.entries()) {
      if (answered === 0 || right > 0) continue;
      const n = judged.filter(({ labels }) => labels[position] === option).length;
      yield {
        rule: 'unprotected-class',
        place: { in: 'questions', path: [question.id, 'criteria', question.options[option]!] },
        cause: `The baseline gets no case of ${nameOf(question, option)} in ${quote(question.id)} right (it has ${count(n, 'case')}), so the gate cannot see it get worse.`,
        fix: 'Check those labels, reword the description or add plainer cases, then `jevreg accept`.',
      };
    }
  }
}
