import { type Answer, readAnswer } from '../model/answer.ts';
import type { Problem } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { UNNAMED_MODEL } from '../service/wire.ts';
import { readText } from '../suite/files.ts';
import { eachJsonLine, readId } from '../suite/json-lines.ts';
import { InputError } from '../suite/problems.ts';
import { isObject, members, own } from '../text/json-text.ts';
import { quote } from '../text/strings.ts';

export interface RecordedCase {
  model: string;
  /** One per question; text says why there is no valid answer. */
  answers: (Answer | string)[];
  line: number;
}

export interface Recording {
  cases: Map<string, RecordedCase>;
  /** Questions whose recorded answers show that they were given to another wording. */
  mismatched: string[];
}

/** A Score's reply repeats its levels, and a Choice's lists every option. */
function isForThisWording(question: Question, given: Record<string, unknown>, named: Set<string>): boolean {
  if (named.size < question.options.length) for (const name in given.probabilities ?? {}) named.add(name);
  const { legend } = given;
  if (question.type !== 'score' || !isObject(legend)) return true;
  return question.descriptions.every((text, level) => text![0] !== '"' || JSON.stringify(legend[level]) === text);
}

/** Reads lines of `{id, model, answers}`, recorded elsewhere. */
export function readRecording(file: string, questions: readonly Question[]): Recording {
  const problems: Problem[] = [];
  const cases = new Map<string, RecordedCase>();
  const named = questions.map(() => new Set<string>());
  const mismatched = new Set<string>();
  eachJsonLine(readText(file), file, problems, ({ text, value, line }) => {
    const id = typeof value.id === 'string' ? value.id.trim() : readId(new Map(members(text)).get('id'));
    if (!id || !('answers' in value || 'error' in value)) {
      const cause = `This line has no ${id ? '"answers"' : '"id"'}.`;
      problems.push({ file, line, cause, fix: 'Write {"id": …, "model": …, "answers": {…}}.' });
      return;
    }
    if (cases.has(id)) {
      problems.push({
        file,
        line,
        cause: `The id ${quote(id)} is already used on line ${cases.get(id)!.line}.`,
        fix: 'Keep one.',
      });
    }
    const recorded = isObject(value.answers) ? value.answers : {};
    const answers = questions.map((question, position) => {
      const given = own(recorded, question.id);
      if (isObject(given) && !isForThisWording(question, given, named[position]!)) mismatched.add(question.id);
      return readAnswer(question, given);
    });
    cases.set(id, { model: typeof value.model === 'string' ? value.model : UNNAMED_MODEL, answers, line });
  });
  if (problems.length > 0) throw new InputError(problems);
  for (const [position, { id, type, options }] of questions.entries()) {
    const { size } = named[position]!;
    if (type !== 'noul' && size > 0 && size < options.length) mismatched.add(id);
  }
  return { cases, mismatched: [...mismatched] };
}
