import { join } from 'node:path';
import type { Labels } from '../commands/add/given-case.ts';
import type { Case } from '../model/case.ts';
import type { Option, Question } from '../model/question.ts';
import { caseLine, withFields, withLabels } from '../suite/case-lines.ts';
import { readCases } from '../suite/cases.ts';
import { CASES_FILE, INBOX_FILE } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';
import type { Definition } from '../suite/suite.ts';
import type { JsonText } from '../text/json-text.ts';
import { quote } from '../text/strings.ts';
import { CaseFile, type StoredCase } from './case-file.ts';
import { oddShape } from './state-form.ts';

const SHAPE_CASES = 200;

export interface Pinning {
  id: string;
  /** As it is to be written, and then as it was given. Empty to pin a case that is known by its id. */
  states: JsonText[];
  labels: Labels;
  /** For a case that is new. */
  fields: Record<string, JsonText>;
  note: string | undefined;
  tags: readonly string[];
  /** What to tell the user if the case ends up with no label. */
  labelAdvice: string;
}

export interface Pinned {
  /** `pinned`: the set had the case already. `moved`: the inbox had it. */
  action: 'added' | 'pinned' | 'moved' | 'unchanged';
  made: Case;
  notice: string | undefined;
}

/** A case with the same state is the same case, whatever its id, so that the set never holds it twice. */
function findCase(among: CaseFile, id: string, states: readonly JsonText[]): StoredCase | undefined {
  const cases = [...among.read().values()];
  const same = cases.filter(({ state }) => states.includes(state));
  const named = cases.find((each) => each.id === id);
  if (states.length === 0 || !named || same.includes(named)) return named ?? same[0];
  const fix = 'Give this one another --id; or, to pin that one, give its --id and no state.';
  throw new InputError({
    file: among.file,
    line: named.line,
    cause: `The id ${quote(id)} belongs to a case with another state.`,
    fix,
  });
}

function checkAgrees(old: Case, file: string, labels: Labels, questions: readonly Question[]): void {
  const place = { file, line: old.line };
  if (old.skip !== undefined) {
    throw new InputError({
      ...place,
      cause: `${quote(old.id)} is skipped, so a pin would do nothing.`,
      fix: 'Remove its "skip".',
    });
  }
  for (const [position, { id, options }] of questions.entries()) {
    const [was, now] = [old.labels[position], labels[position]];
    if (was === undefined || now === undefined || was === now) continue;
    const cause = `${quote(old.id)} is this same case, and its ${quote(id)} is ${quote(options[was]!)}, not ${quote(options[now]!)}.`;
    throw new InputError({ ...place, cause, fix: 'If that label is wrong, correct it there first.' });
  }
}

function newLine({ id, states: [state], fields }: Pinning): JsonText {
  if (state !== undefined)
    return caseLine({ id: JSON.stringify(id), state, labels: '{}', source: '"hard"', ...fields });
  const cause = `No case in the set or the inbox has the id ${quote(id)}.`;
  throw new InputError({ cause, fix: 'Add --from LOG or --state.' });
}

/** Adds to the labels, note and tags that a line has, and takes none away. */
function pinnedLine(line: JsonText, pinning: Pinning, { questions, leftOut }: Definition): [JsonText, Case] {
  const read = (text: JsonText): Case => readCases(text, { file: 'the new case', questions, leftOut })[0]!;
  const old = read(line);
  const labels = questions.flatMap((question, at): [Question, Option][] => {
    const label = pinning.labels[at];
    return label === undefined || label === old.labels[at] ? [] : [[question, label]];
  });
  const hasNewNote = pinning.note && !old.note?.includes(pinning.note);
  const pinned = withFields(withLabels(line, labels), {
    logged: undefined,
    ...(hasNewNote && { note: JSON.stringify(old.note ? `${old.note}\n${pinning.note}` : pinning.note) }),
    ...(pinning.tags.length > 0 && { tags: JSON.stringify([...new Set([...old.tags, ...pinning.tags])]) }),
    pinned: 'true',
  });
  const made = read(pinned);
  if (made.labels.some((label) => label !== undefined)) return [pinned, made];
  throw new InputError({ cause: 'The case has no label, so it would test nothing.', fix: pinning.labelAdvice });
}

/** Makes a case a pinned member of the set, wherever it was before. Call it inside `withSuiteLock`. */
export function pin(suite: Definition, given: Pinning): Pinned {
  const set = new CaseFile(join(suite.dir, CASES_FILE), suite);
  const inbox = new CaseFile(join(suite.dir, INBOX_FILE), suite);

  function find(among: CaseFile, { id, states, labels }: Pinning): StoredCase | undefined {
    const old = findCase(among, id, states);
    if (old) checkAgrees(old, among.file, labels, suite.questions);
    return old;
  }

  const waiting = find(inbox, given);
  const pinning = waiting
    ? { ...given, id: waiting.id, labels: given.labels.map((label, at) => label ?? waiting.labels[at]) }
    : given;
  const old = find(set, pinning);
  const [line, made] = pinnedLine((old ?? waiting)?.text ?? newLine(pinning), pinning, suite);
  const recent = old || waiting ? [] : [...set.read().values()].slice(-SHAPE_CASES);
  set.swap([{ id: made.id, from: old?.text, to: line }]);
  // Second, so that a kill in between leaves the case in both files and not in neither.
  if (waiting?.id === made.id) inbox.swap([{ id: made.id, from: waiting.text, to: undefined }]);
  return {
    made,
    notice: oddShape(
      made.state,
      recent.map(({ state }) => state),
    ),
    action: old ? (line === old.text ? 'unchanged' : 'pinned') : waiting ? 'moved' : 'added',
  };
}
