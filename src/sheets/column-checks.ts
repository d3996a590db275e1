import { countedFromOne, looksCountedFromOne, readLabel } from '../model/label.ts';
import type { Problem } from '../model/message.ts';
import { didYouMean } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import type { Definition } from '../suite/suite.ts';
import { quote, shellWord } from '../text/strings.ts';
import { some } from '../text/words.ts';
import { holdsLabelsOf, likelyQuestion, stateCandidates } from './guesses.ts';
import type { Layout } from './layout.ts';
import { isPrefixed, LABEL_PREFIX, loosely } from './names.ts';
import { type Column, problemAt, type Sheet, valuesOf } from './sheet.ts';

const mapFlag = (target: string, { name }: Column): string => `--map ${shellWord(`${target}=${name}`)}`;

/** Leaving out a column of labels would lose them in silence, so it takes the user's word. */
function* strayLabels(sheet: Sheet, layout: Layout, { questions, leftOut }: Definition): Generator<Problem> {
  let open = questions.filter((question) => !layout.labels.has(question));
  for (const column of layout.unused) {
    const { name } = column;
    const ignore = `--ignore ${shellWord(name)}`;
    const id = isPrefixed(name, LABEL_PREFIX) ? name.slice(LABEL_PREFIX.length) : undefined;
    if (leftOut.includes(id ?? name)) continue;
    const question = likelyQuestion(sheet, { ...column, name: id ?? name }, open);
    if (question && sheet.unit === 'Row' && layout.labels.size === 0 && readLabel(question, name) !== undefined) {
      const cause = `The file seems to have no header: ${quote(name)}, in its first row, is a label.`;
      yield { cause, fix: 'Add a row that names the columns: state, and the id of each question.' };
    } else if (question) {
      open = open.filter((other) => other !== question);
      yield {
        cause: `The column ${quote(name)} looks like labels, but names no question.`,
        fix: `Add ${mapFlag(question.id, column)}, or ${ignore} to leave it out.`,
      };
    } else if (id !== undefined) {
      const ids = questions.map((known) => known.id);
      const cause = `The label ${quote(id)} ${ids.includes(id) ? 'is given twice' : 'names no question'}.`;
      yield { cause, fix: `${ids.includes(id) ? '' : `${didYouMean(id, ids)} `}To leave it out, add ${ignore}.` };
    }
  }
}

/** A state that holds its own label makes every version of a question look right. */
function* labelsInState(sheet: Sheet, { state, labels }: Layout, questions: readonly Question[]): Generator<Problem> {
  for (const { column } of state) {
    const named = questions.find((question) => !labels.has(question) && loosely(question.id) === loosely(column.name));
    if (named && holdsLabelsOf(named, valuesOf(sheet, column))) {
      const cause = `The column ${quote(column.name)} holds the labels of a question, so it cannot be in the state.`;
      yield { cause, fix: 'Take it out of --map.' };
    }
  }
}

export function columnProblems(sheet: Sheet, layout: Layout, definition: Definition): Problem[] {
  const problems = [...strayLabels(sheet, layout, definition), ...labelsInState(sheet, layout, definition.questions)];
  for (const [question, column] of layout.labels) {
    if (question.type === 'score' && looksCountedFromOne(question, valuesOf(sheet, column, Infinity))) {
      problems.push(countedFromOne(question));
    }
  }
  return problems.map((problem) => ({ file: sheet.file, ...problem }));
}

/** Those in columns that are not imported do no harm. */
export function errorCells(sheet: Sheet, { state, labels, fields }: Layout): Problem[] {
  const used = [...state.map(({ column }) => column), ...labels.values(), ...fields.values()];
  return (sheet.errors ?? []).flatMap(({ row, at, text }) => {
    const column = used.find((each) => each.at === at);
    if (!column) return [];
    const cause = `The cell in ${quote(column.name)} holds the spreadsheet error ${quote(text)}.`;
    return problemAt(sheet, row, { cause, fix: 'Mend its formula, type the value, or empty the cell.' });
  });
}

export function whichState(sheet: Sheet, { unused }: Layout, questions: readonly Question[]): Problem {
  const candidates = stateCandidates(sheet, unused, questions);
  const names = some(
    sheet.columns.map(({ name }) => quote(name)),
    12,
  );
  const fields = candidates.slice(0, 4).map((column) => mapFlag(`state.${column.name}`, column));
  const whole = candidates[0] ? mapFlag('state', candidates[0]) : '--map state=COLUMN';
  return {
    file: sheet.file,
    cause: `It is not clear which column is the state. The columns are ${names}.`,
    fix: `Add ${whole}${fields.length > 1 ? `, or for a state with several fields ${fields.join(' ')}` : ''}.`,
  };
}
