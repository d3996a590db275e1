import type { CaseDraft } from '../cases/new-case.ts';
import { readLabel, whyNoLabel } from '../model/label.ts';
import { message, type Problem } from '../model/message.ts';
import { readId } from '../suite/json-lines.ts';
import { idFromState } from '../text/digest.ts';
import type { JsonText } from '../text/json-text.ts';
import type { Importing } from './importing.ts';
import { idByState } from './matching.ts';
import { cellOf, isBlank, type Row, textOf } from './sheet.ts';
import { stateOf } from './states.ts';

/** What a sheet says about one case. */
export interface RowCase {
  row: Row;
  /** As the row gives it, or else that of the case with its state. */
  id: string;
  hasOwnId: boolean;
  /** A problem matters only for a new case, since the state of a known one is never replaced. */
  state: JsonText | Problem | undefined;
  labels: Map<string, string>;
  /** Set when the state can be read, unless the row's id alone has found its case. */
  draft: CaseDraft | undefined;
}

/** Past this many, a suggestion for every bad label only delays the message. */
const MOST_PROBLEMS = 1000;

function labelsOf(row: Row, { questions, layout, problems, complain }: Importing): Map<string, string> {
  const labels = new Map<string, string>();
  for (const question of questions) {
    const text = textOf(row, layout.labels.get(question));
    if (isBlank(text)) continue;
    const label = readLabel(question, text);
    if (label !== undefined) labels.set(question.id, label);
    else if (problems.length < MOST_PROBLEMS) complain(row, whyNoLabel(question, text));
  }
  return labels;
}

function readRow(row: Row, importing: Importing): RowCase | undefined {
  const { layout, set, inbox, newCases, complain } = importing;
  const labels = labelsOf(row, importing);
  const state = stateOf(row, layout.state);
  const idColumn = layout.fields.get('id');
  const ownId = idColumn?.isJson ? readId(cellOf(row, idColumn)) : textOf(row, idColumn).trim() || undefined;
  // A derived id finds its case even if the state was corrected since. jevreg 0.1 derived it before masking.
  const likelyId = ownId ?? (typeof state === 'string' ? idFromState(state) : undefined);
  const isKnown = likelyId !== undefined && (set.has(likelyId) || inbox.has(likelyId));
  const draft = typeof state === 'string' && !isKnown ? newCases.draft(state) : undefined;
  const id = draft && ownId === undefined ? idByState(row, draft, importing) : likelyId;
  if (id !== undefined) return { row, id, hasOwnId: ownId !== undefined, state, labels, draft };
  if (typeof state === 'object') complain(row, state);
  else if (labels.size > 0) complain(row, { cause: message('import.onlyLabels'), fix: message('import.fillInText') });
  return undefined;
}

function mergeInto(
  first: RowCase,
  { row, id, hasOwnId, state, labels }: RowCase,
  { sheet, complain }: Importing,
): void {
  const earlier = { unit: sheet.unit, number: first.row.number };
  const [question] = [...labels].find(([name, label]) => (first.labels.get(name) ?? label) !== label) ?? [];
  const hasOtherState = JSON.stringify(state) !== JSON.stringify(first.state);
  if (hasOwnId !== first.hasOwnId && hasOtherState) {
    complain(row, { cause: message('import.sameCase', earlier), fix: message('common.keepOne') });
  } else if (hasOwnId && hasOtherState) {
    complain(row, { cause: message('import.idUsedTwice', { id, ...earlier }), fix: message('newCase.giveNewId') });
  } else if (question !== undefined) {
    const cause = message('import.repeatDisagrees', { repeated: hasOwnId ? 'id' : 'state', question, ...earlier });
    complain(row, { cause, fix: message('import.decideWhich') });
  }
  first.labels = new Map([...labels, ...first.labels]);
}

/** Rows about the same case are merged into the first of them, and counted as `repeats`. */
export function readRowCases(importing: Importing): { rowCases: RowCase[]; repeats: number } {
  const byId = new Map<string, RowCase>();
  let repeats = 0;
  for (const row of importing.sheet.rows) {
    const rowCase = readRow(row, importing);
    if (!rowCase) continue;
    const first = byId.get(rowCase.id);
    if (first) {
      mergeInto(first, rowCase, importing);
      repeats++;
    } else byId.set(rowCase.id, rowCase);
  }
  return { rowCases: [...byId.values()], repeats };
}
