import { unknownQuestion } from '../model/output.ts';
import type { Question } from '../model/question.ts';
import { type Definition, isApplication } from '../suite/suite.ts';
import { idsOf, unique } from '../text/lists.ts';

/** What can have a column of labels: the suite's outputs and questions, then those of `ids` that only its code knows. */
export function sheetQuestions(definition: Definition, ids: readonly string[]): Question[] {
  const { questions, leftOut } = definition;
  const known = new Set([...idsOf(questions), ...leftOut]);
  const others = isApplication(definition) ? unique(ids).filter((id) => !known.has(id)) : [];
  return [...questions, ...others.map(unknownQuestion)];
}
