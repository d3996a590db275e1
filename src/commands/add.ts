import type { MaskCounts } from '../cases/mask.ts';
import { labelsText } from '../cases/new-case.ts';
import { type Pinned, type Pinning, pin } from '../cases/pin.ts';
import { readMappings } from '../logs/read/mappings.ts';
import { type LanguageOption, sharedWords } from '../messages/say.ts';
import { type Message, message } from '../model/message.ts';
import type { Question } from '../model/question.ts';
import { ifWritable } from '../suite/files.ts';
import { withSuiteLock } from '../suite/lock.ts';
import { InputError } from '../suite/problems.ts';
import { mergeByUnion } from '../suite/rewrite.ts';
import { type Definition, openDefinition } from '../suite/suite.ts';
import { type GivenCase, loggedCase, pipedCase, readLabels, typedState } from './add/given-case.ts';

/** The case comes from `state`, `input` or `from`; with none of them, `id` names one in the set or the inbox. */
export interface AddOptions extends LanguageOption {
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
  noticeMessage: Message | null;
  /** Null when masking was off. */
  masked: MaskCounts | null;
}

function labelPair(flag: string, questions: readonly Question[]): [string, string] {
  const id = questions.find((question) => flag.startsWith(`${question.id}=`))?.id ?? /^[^=]+(?==)/.exec(flag)?.[0];
  if (id !== undefined) return [id, flag.slice(id.length + 1)];
  const [only, another] = questions;
  if (only && !another) return [only.id, flag];
  throw new InputError({ cause: message('add.flagNamesNoQuestion', { flag }), fix: message('add.writeLabelFlag') });
}

/** The case that was given, or else the id of a known one. */
async function givenCase(suite: Definition, options: AddOptions): Promise<GivenCase | string> {
  const { state, input, from = [], id } = options;
  const mappings = readMappings(
    options.map ?? [],
    suite.questions.map((question) => question.id),
  );
  if (from.length > 0) {
    if (state !== undefined)
      throw new InputError({ cause: message('add.stateGivenTwice'), fix: message('common.keepOne') });
    if (!id) throw new InputError({ cause: message('add.fromNeedsId'), fix: message('add.giveId') });
    return loggedCase(id.trim(), { files: from, outcomeFiles: options.actual ?? [] }, suite, mappings);
  }
  if (state !== undefined) return { state: typedState(state) };
  if (input?.trim()) return pipedCase(input, suite.questions, mappings);
  if (id?.trim()) return id.trim();
  throw new InputError({ cause: message('add.noCase'), fix: message('add.giveACase') });
}

/** Puts one bad case into the set, pinned. */
export async function add(given: Definition | string, options: AddOptions): Promise<Added> {
  const { mask = true, actualIsLabel = false } = options;
  const suite = await openDefinition(given);
  const { dir, questions } = suite;
  const words = sharedWords(options, suite.settings);
  const typed = readLabels(
    (options.label ?? []).map((flag) => labelPair(flag, questions)),
    questions,
  );
  const found = await givenCase(suite, options);
  const { labels = [], actual = new Map(), fields = {} } = typeof found === 'string' ? {} : found;
  const pinning: Pinning = {
    target: typeof found === 'string' ? found : { state: found.state, id: options.id?.trim() || found.id },
    fields,
    name: words('add.theNewCase'),
    labels: new Map([...(actualIsLabel ? actual : []), ...labels, ...typed]),
    note: options.note,
    tags: options.tag ?? [],
    mask,
    labelAdvice:
      actual.size > 0
        ? message('add.giveLabelOrActual', { actual: labelsText(questions, actual) })
        : message('add.giveLabel'),
  };
  const { action, made, notice, masked } = await withSuiteLock(dir, () => {
    const pinned = pin(suite, pinning);
    ifWritable(() => mergeByUnion(dir));
    return pinned;
  });
  const ids = questions.map(({ id }) => id);
  return {
    id: made.id,
    action,
    labels: Object.fromEntries([...made.labels].sort(([a], [b]) => ids.indexOf(a) - ids.indexOf(b))),
    unlabelled: ids.filter((id) => !made.labels.has(id)),
    notice: notice ? words.say(notice) : null,
    noticeMessage: notice ?? null,
    masked: mask ? masked : null,
  };
}
