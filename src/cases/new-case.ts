import { type Labels, labelValue } from '../model/label.ts';
import type { Question } from '../model/question.ts';
import { type CaseFields, caseLine } from '../suite/case-lines.ts';
import { idFromState } from '../text/digest.ts';
import { type JsonText, objectText } from '../text/json-text.ts';
import { groupBy } from '../text/lists.ts';
import type { StoredCase } from './case-file.ts';
import { addMasked, findDetails, type MaskCounts, maskState } from './mask.ts';

/** A case on its way in, before anything is written. */
export interface CaseDraft {
  /** The id that it would like. */
  id: string;
  /** The state as it came. */
  given: JsonText;
  /** The state as it will be written. */
  state: JsonText;
  masked: MaskCounts;
}

export interface NewCaseOptions {
  /** Default true. */
  mask?: boolean;
  /** Ids that no case has, and that none may be given. */
  reservedIds?: readonly string[];
}

/** A spreadsheet changes the line ends within a cell, so they cannot tell two states apart. */
const withPlainLineEnds = (state: JsonText): JsonText =>
  state.replace(/(\\\\)|(?:\\r)+\\n|\\r/g, (_, slash) => slash ?? '\\n');

export function labelsText(questions: readonly Question[], labels: Labels): JsonText {
  return objectText(
    questions.flatMap((question): [string, JsonText][] => {
      const label = labels.get(question.id);
      return label === undefined ? [] : [[question.id, JSON.stringify(labelValue(question, label))]];
    }),
  );
}

/**
 * The one way in for `add`, `import`, `sample` and the labelling page: `draft` a case, ask `sameAs` whether the suite
 * has it, and `write` its line if not.
 */
export class NewCases {
  /** What has been masked in everything that was written. */
  readonly masked: MaskCounts = {};
  readonly isMasking: boolean;
  private readonly ids: Set<string>;
  private byState: Map<JsonText, StoredCase[]> | undefined;

  /** `known` are the cases of the set and the inbox. */
  constructor(
    private readonly questions: readonly Question[],
    private readonly known: readonly StoredCase[],
    { mask = true, reservedIds = [] }: NewCaseOptions = {},
  ) {
    this.isMasking = mask;
    this.ids = new Set([...known.map(({ id }) => id), ...reservedIds]);
  }

  /**
   * Masks the state. An id that is missing, or is itself a personal detail, is derived from the masked state: two
   * branches then give a case the same id, and no id can be used to guess what was masked.
   */
  draft(given: JsonText, id?: string): CaseDraft {
    const { state, masked } = this.isMasking ? maskState(given) : { state: given, masked: {} };
    const isUsable = id !== undefined && !(this.isMasking && findDetails(JSON.stringify(id)).length > 0);
    return { id: isUsable ? id : idFromState(state), given, state, masked };
  }

  /** The known cases with this state, whatever their ids, and whether or not either side was masked. */
  sameAs({ given, state }: CaseDraft): StoredCase[] {
    if (this.known.length === 0) return [];
    this.byState ??= groupBy(this.known, (item) => withPlainLineEnds(item.state));
    const masked = (): JsonText => (this.isMasking ? state : maskState(given).state);
    return this.byState.get(withPlainLineEnds(given)) ?? this.byState.get(withPlainLineEnds(masked())) ?? [];
  }

  isInUse(id: string): boolean {
    return this.ids.has(id);
  }

  /** The case's line, with its other fields masked too. An id that is in use gets a number after it. */
  write(draft: CaseDraft, labels: Labels, fields: CaseFields): { id: string; line: JsonText } {
    let { id } = draft;
    for (let n = 2; this.isInUse(id); n++) id = `${draft.id}-${n}`;
    this.ids.add(id);
    addMasked(this.masked, draft.masked);
    const others = Object.entries(fields).map(([key, value]) => [key, value && this.maskJson(value)]);
    const own = { id: JSON.stringify(id), state: draft.state, labels: labelsText(this.questions, labels) };
    // Spread twice, so that the case's own fields come first and nothing replaces them.
    return { id, line: caseLine({ ...own, ...Object.fromEntries(others), ...own }) };
  }

  /** For anything else that goes into a committed file, such as a note for a known case. */
  maskJson(json: JsonText): JsonText {
    if (!this.isMasking) return json;
    const { state, masked } = maskState(json);
    addMasked(this.masked, masked);
    return state;
  }

  maskText(text: string): string {
    return JSON.parse(this.maskJson(JSON.stringify(text)));
  }
}
