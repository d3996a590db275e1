import type { MaskCounts } from '../cases/mask.ts';
import { labelsText, Masker } from '../cases/new-case.ts';
import { type Pinned, type Pinning, pin } from '../cases/pin.ts';
import { readMappings } from '../logs/read/layout.ts';
import type { Question } from '../model/question.ts';
import { ifWritable } from '../suite/files.ts';
import { InputError } from '../suite/problems.ts';
import { mergeByUnion, withSuiteLock } from '../suite/rewrite.ts';
import { type Definition, loadDefinition } from '../suite/suite.ts';
import { quote } from '../text/strings.ts';
import { type GivenCase, loggedCase, pipedCase, readLabels, typedState } from './add/given-case.ts';

/** The case comes from `state`, `input` or `from`; with none of them, `id` names one in the set or the inbox. */
export interface AddOptions {
  /** Text, or an object or a list as JSON. */
  state?: string;
  /** A line of a suite, a line of a log, or a bare state. */
  input?: string;
  /** Logs in which to find `id`. */
  from?: readonly string[];
  actual?: readonly string[];
  map?: readonly string[];
  id?: string;
  /** Each as QUESTION=LABEL. */
  label?: readonly string[];
  actualIsLabel?: boolean;
  note?: string;
  tag?: readonly string[];
  mask?: boolean;
}

export interface Added {
  id: string;
  action: Pinned['action'];
  labels: Record<string, string>;
  unlabelled: string[];
  /** Set when the state has another shape than the rest of the set. */
  notice: string | null;
  /** Null when masking was off. */
  masked: MaskCounts | null;
}

function labelPair(flag: string, questions: readonly Question[]): [string, string] {
  const id = questions.find((question) => flag.startsWith(`${question.id}=`))?.id ?? /^[^=]+(?==)/.exec(flag)?.[0];
  if (id !== undefined) return [id, flag.slice(id.length + 1)];
  if (questions.length === 1) return [questions[0]!.id, flag];
  throw new InputError({ cause: `--label ${quote(flag)} names no question.`, fix: 'Write --label QUESTION=LABEL.' });
}

async function givenCase(suite: Definition, options: AddOptions): Promise<GivenCase | undefined> {
  const { state, input, from = [], id } = options;
  const mappings = readMappings(
    options.map ?? [],
    suite.questions.map((question) => question.id),
  );
  if (from.length > 0) {
    if (state !== undefined)
      throw new InputError({ cause: 'Both --state and --from give the state.', fix: 'Keep one.' });
    if (!id) throw new InputError({ cause: '--from needs the id of the call.', fix: 'Add --id ID.' });
    return loggedCase(id.trim(), { files: from, outcomeFiles: options.actual ?? [] }, suite, mappings);
  }
  if (state !== undefined) return { id, state: typedState(state), labels: [], actual: [], fields: [] };
  if (input?.trim()) return pipedCase(input, suite.questions, mappings);
  if (id?.trim()) return undefined;
  throw new InputError({ cause: 'No case is given.', fix: 'Use --state, or --from LOG --id ID, or pipe the case in.' });
}

function labelAdvice(given: GivenCase | undefined, questions: readonly Question[]): string {
  const advice = 'Give the right answer with --label QUESTION=LABEL.';
  if (!given?.actual.some((label) => label !== undefined)) return advice;
  return `${advice} The log's \`actual\` is ${labelsText(questions, given.actual)}; if a person decided that, add --actual-is-label.`;
}

/** Puts one bad case into the set, pinned. */
export async function add(folder: string, options: AddOptions): Promise<Added> {
  const { mask = true, actualIsLabel = false } = options;
  const suite = await loadDefinition(folder);
  const { dir, questions } = suite;
  const typed = readLabels(
    (options.label ?? []).map((flag) => labelPair(flag, questions)),
    questions,
  );
  const given = await givenCase(suite, options);
  const masker = new Masker(mask);
  const states = given ? [masker.json(given.state), given.state] : [];
  const id = options.id?.trim() || given?.id;
  const pinning: Pinning = {
    id: given ? masker.id(id, states[0]!) : id!,
    states,
    labels: typed.map((label, at) => label ?? given?.labels[at] ?? (actualIsLabel ? given?.actual[at] : undefined)),
    fields: Object.fromEntries(given?.fields.map(([key, value]) => [key, masker.json(value)]) ?? []),
    note: options.note && masker.text(options.note),
    tags: (options.tag ?? []).map((tag) => masker.text(tag)),
    labelAdvice: labelAdvice(given, questions),
  };
  const { action, made, notice } = await withSuiteLock(dir, () => {
    const pinned = pin(suite, pinning);
    ifWritable(() => mergeByUnion(dir));
    return pinned;
  });
  const labels = questions.map(({ id, options }, at) => [id, options[made.labels[at] ?? -1]] as const);
  return {
    id: made.id,
    action,
    labels: Object.fromEntries(labels.filter((pair): pair is [string, string] => pair[1] !== undefined)),
    unlabelled: labels.filter(([, label]) => label === undefined).map(([question]) => question),
    notice: notice ?? null,
    masked: mask ? masker.masked : null,
  };
}
