import { unwrapLabel } from '../model/given-label.ts';
import { countedFromOne, readLabel } from '../model/label.ts';
import { didYouMean, message, type Problem } from '../model/message.ts';
import { type Definition, givenField } from '../suite/suite.ts';
import { loosely } from '../text/fields.ts';
import { shortlist } from '../text/lists.ts';
import { quote, shellWord } from '../text/strings.ts';
import { isInside, lastName } from './derived.ts';
import { holdsLabelsOf, isLabelColumn, likelyQuestion, stateCandidates } from './guesses.ts';
import type { SheetLayout } from './layout.ts';
import { RowProblems } from './row-problems.ts';
import { type Column, isBlank, type Sheet, textOf, valuesOf } from './sheet.ts';

const mapFlag = (target: string, { name }: Column): string => `--map ${shellWord(`${target}=${name}`)}`;

/** Leaving out a column of labels would lose them in silence, so the user has to say what it is. */
function* strayLabels(sheet: Sheet, layout: SheetLayout, { leftOut }: Definition): Generator<Problem> {
  const { questions } = layout;
  const unlabelled = sheet.rows.filter((row) =>
    [...layout.labels.values()].every((column) => isBlank(textOf(row, column))),
  );
  let open = questions.filter((question) => !layout.labels.has(question));
  for (const column of layout.unused) {
    const { name } = column;
    const ignore = `--ignore ${shellWord(name)}`;
    const id = layout.labelKeys.get(column);
    if (leftOut.includes(id ?? name)) continue;
    const question = likelyQuestion(sheet, column, open);
    if (
      question &&
      sheet.unit === 'Row' &&
      layout.labels.size === 0 &&
      question.options.length > 0 &&
      readLabel(question, name) !== undefined
    ) {
      yield { cause: message('columns.noHeader', { name }), fix: message('columns.addHeader') };
    } else if (question) {
      open = open.filter((other) => other !== question);
      const fix = message('columns.mapOrIgnore', { map: mapFlag(question.id, column), ignore });
      yield { cause: message('columns.looksLikeLabels', { name }), fix };
    } else if (id !== undefined) {
      const ids = questions.map((known) => known.id);
      const fix = message('columns.ignore', { ignore });
      const guessed = message('common.problem', { cause: didYouMean(id, ids), fix });
      if (ids.includes(id)) yield { cause: message('columns.labelTwice', { question: id }), fix };
      else yield { cause: message('caseLine.unknownQuestion', { question: id }), fix: guessed };
    } else if (
      isLabelColumn(sheet, column) &&
      unlabelled.some((row) => !/^\s*(\[\]|\{\})?\s*$/.test(textOf(row, column)))
    ) {
      const fix = message('columns.mapOrIgnore', { map: mapFlag('QUESTION', column), ignore });
      yield { cause: message('columns.looksLikeLabels', { name }), fix };
    }
  }
}

/** A state that holds its own label makes every version of a question look right. */
function* labelsInState(sheet: Sheet, { state, labels, questions }: SheetLayout): Generator<Problem> {
  for (const { column } of state) {
    const named = questions.find(
      (question) => !labels.has(question) && loosely(question.id) === loosely(lastName(column)),
    );
    const holdsThem = [...labels.values()].some((inner) => isInside(inner, column));
    if (holdsThem || (named && holdsLabelsOf(named, valuesOf(sheet, column)))) {
      yield { cause: message('columns.labelsInState', { name: column.name }), fix: message('columns.takeOutOfMap') };
    }
  }
}

export function columnProblems(sheet: Sheet, layout: SheetLayout, definition: Definition): Problem[] {
  const problems = [...strayLabels(sheet, layout, definition), ...labelsInState(sheet, layout)];
  for (const [question, column] of layout.labels) {
    const values = Array.from(new Set(valuesOf(sheet, column, Infinity)), (value) => unwrapLabel(question, value));
    const problem = countedFromOne(question, values.flat());
    if (problem) problems.push(problem);
  }
  return problems.map((problem) => ({ file: sheet.file, ...problem }));
}

/** Cells such as #N/A. Those in columns that are not imported do no harm. */
export function errorCells(sheet: Sheet, { state, labels, fields }: SheetLayout): Problem[] {
  const used = [...state.map(({ column }) => column), ...labels.values(), ...fields.values()];
  const problems = new RowProblems(sheet);
  for (const { row, at, text } of sheet.errors ?? []) {
    const column = used.map((each) => each.parent ?? each).find((each) => each.at === at);
    if (!column) continue;
    const cause = message('sheet.errorCell', { name: column.name, text });
    problems.add(row, { cause, fix: message('sheet.mendFormula') });
  }
  return problems.list();
}

export function whichState(sheet: Sheet, { unused, questions }: SheetLayout, definition: Definition): Problem {
  const given = givenField(definition);
  const candidates = stateCandidates(sheet, unused, questions);
  const names = shortlist(
    sheet.columns.filter((column) => !column.parent || unused.includes(column)).map(({ name }) => quote(name)),
    12,
  );
  const fields = candidates.slice(0, 4).map((column) => mapFlag(`${given}.${lastName(column)}`, column));
  const whole = candidates[0] ? mapFlag(given, candidates[0]) : `--map ${given}=COLUMN`;
  return {
    file: sheet.file,
    cause: message('columns.whichIsState', { names }),
    fix: message('columns.mapState', { whole, fields }),
  };
}
