import { matchQuestions } from '../../gate/pairing.ts';
import type { Case } from '../../model/case.ts';
import { message } from '../../model/message.ts';
import { isRight } from '../../model/observation.ts';
import { hasOption, type Question } from '../../model/question.ts';
import { observationOf } from '../../model/run.ts';
import { groupBy } from '../../text/lists.ts';
import { FEWEST } from '../mix.ts';
import type { Flaw, LintSubject } from './rules.ts';

/** Every option of a question, with the cases that are labelled with it. */
function classesOf({ id, options }: Question, cases: readonly Case[]): { label: string; cases: Case[] }[] {
  const byLabel = groupBy(cases, ({ labels }) => labels.get(id));
  return options.map((label) => ({ label, cases: byLabel.get(label) ?? [] }));
}

export function* coverage({ questions, judged }: LintSubject): Generator<Flaw> {
  if (judged.length === 0) return;
  for (const question of questions) {
    const sizes = classesOf(question, judged).map(({ label, cases }) => ({ label, n: cases.length }));
    const place: Flaw['place'] = { in: 'questions', path: [question.id] };
    const about = { question: question.id, type: question.type };
    if (sizes.every(({ n }) => n === 0)) {
      const cause = message('lint.unlabelledQuestion', about);
      yield { rule: 'unlabelled-question', place, cause, fix: message('lint.fillInColumn') };
      continue;
    }
    const labels = sizes.filter(({ n }) => n === 0).map(({ label }) => label);
    const classes = sizes.filter(({ n }) => n > 0 && n < FEWEST);
    const fix = message('lint.fillClasses', { fewest: FEWEST });
    if (labels.length > 0)
      yield { rule: 'empty-class', place, cause: message('lint.emptyClasses', { ...about, labels }), fix };
    if (classes.length > 0)
      yield { rule: 'thin-class', place, cause: message('lint.thinClasses', { ...about, classes }), fix };
  }
}

/** Finds the classes that no baseline gets right. Like the gate, it scores old decisions with the current labels. */
export function* protection({ questions, judged, baselines }: LintSubject): Generator<Flaw> {
  const matched = baselines.map((baseline) => ({ baseline, earlier: matchQuestions(questions, baseline.questions) }));
  for (const question of questions) {
    for (const { label, cases } of classesOf(question, judged)) {
      const results = matched.flatMap(({ baseline, earlier }) => {
        const old = earlier.get(question.id);
        if (!old || !hasOption(old, label)) return [];
        const observations = cases.flatMap(({ id }) => observationOf(baseline, old.id, id) ?? []);
        return observations.map(({ settled }) => isRight([label], settled.decision));
      });
      // A run is judged against each baseline, so one that gets a case right is enough.
      if (results.length === 0 || results.includes(true)) continue;
      yield {
        rule: 'unprotected-class',
        place: { in: 'questions', path: [question.id, 'criteria', label] },
        cause: message('lint.unprotectedClass', { question: question.id, type: question.type, label, n: cases.length }),
        fix: message('lint.protectClass'),
      };
    }
  }
}
