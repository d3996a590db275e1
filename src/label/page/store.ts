import { translatorOf } from '../../messages/entry.ts';
import { LABEL_PAGE } from '../../messages/label-page.ts';
import type { Language } from '../../model/message.ts';
import { preferredLanguage, rememberLanguage } from '../../render/html/language.ts';
import type {
  Action,
  ActionRefusal,
  ActionResult,
  CaseView,
  QuestionRow,
  Queue,
  Recap,
  Snapshot,
} from '../protocol.ts';

export type Tab = Queue | 'write';

export interface PageState {
  snapshot?: Snapshot;
  tab: Tab;
  /** The id of the question that keys go to. */
  active?: string;
  query: string;
  /** The marked search result; none until the person types or moves, so that a stray Enter chooses nothing. */
  cursor: number;
  /** The note while it is being written. */
  note?: string;
  /** The boxes of the Write tab, by name. */
  typed: ReadonlyMap<string | null, string>;
  recap?: Recap;
  /** Worded at every draw, so that it follows the language switch. */
  notice?: () => string;
  error?: ActionRefusal;
  isBusy: boolean;
  showsHelp: boolean;
}

export const NO_SEARCH = { query: '', cursor: -1 };
export const NO_MESSAGES = { notice: undefined, error: undefined };

export const page: PageState = { tab: 'inbox', ...NO_SEARCH, typed: new Map(), isBusy: false, showsHelp: false };

let draw = (): void => {};

export function drawWith(render: () => void): void {
  draw = render;
}

/** Draws at once, so that the focus has moved before the next key arrives. */
export function update(changes: Partial<PageState>): void {
  Object.assign(page, changes);
  draw();
}

/** Read it while drawing and keep no sentence, so that everything on screen follows the switch. */
export let words = translatorOf(LABEL_PAGE, preferredLanguage());

export function setLanguage(language: Language): void {
  words = translatorOf(LABEL_PAGE, language);
  rememberLanguage(language);
  draw();
}

export const queue = (): Queue => (page.tab === 'review' ? 'review' : 'inbox');

export const shownCase = (): CaseView | undefined => (page.tab === 'write' ? undefined : page.snapshot?.item);

export const activeRow = (): QuestionRow | undefined =>
  shownCase()?.rows.find(({ question }) => question.id === page.active);

/** What was pressed during a save. */
const waiting: { run(): void; id: string | undefined; isForAnyCase: boolean }[] = [];

/** Keys pressed during a save wait for it. They never reach the next case, which the person has not yet read. */
export function whenIdle(run: () => void, isForAnyCase = false): void {
  if (page.isBusy) waiting.push({ run, id: page.snapshot?.item?.id, isForAnyCase });
  else run();
}

export function forgetWaiting(): void {
  waiting.length = 0;
}

async function post(action: Action): Promise<ActionResult | ActionRefusal> {
  try {
    const headers = { 'content-type': 'application/json' };
    return await (await fetch('act', { method: 'POST', headers, body: JSON.stringify(action) })).json();
  } catch {
    return { refusal: 'unreachable' };
  }
}

/** The first open question from the one with the id `from`, or else from the top. */
function firstOpen({ item }: Snapshot, from: string | undefined): string | undefined {
  const rows = item?.rows ?? [];
  const at = rows.findIndex(({ question }) => question.id === from);
  return ([...rows.slice(Math.max(0, at)), ...rows].find(({ isOpen }) => isOpen) ?? rows[0])?.question.id;
}

function showing(snapshot: Snapshot): Partial<PageState> {
  const isSameCase = snapshot.item?.id === page.snapshot?.item?.id;
  const active = firstOpen(snapshot, isSameCase && page.tab !== 'review' ? page.active : undefined);
  return { snapshot, active, ...NO_SEARCH, note: isSameCase ? page.note : undefined };
}

/** The page moves on only when the server says that the action is on disk. */
export async function send(
  action: Action,
  onSaved: (reply: ActionResult) => Partial<PageState>,
  onRefused?: (reply: ActionRefusal) => void,
): Promise<void> {
  update({ isBusy: true });
  const reply = await post(action);
  if ('refusal' in reply) {
    const id = page.snapshot?.item?.id;
    const fresh = reply.refusal === 'stale' && (await post({ kind: 'show', queue: queue(), id }));
    onRefused?.(reply);
    forgetWaiting();
    update({
      ...(fresh && 'snapshot' in fresh && showing(fresh.snapshot)),
      notice: undefined,
      error: reply,
      isBusy: false,
    });
    return;
  }
  update({ ...showing(reply.snapshot), ...NO_MESSAGES, ...onSaved(reply), isBusy: false });
  while (!page.isBusy) {
    const pressed = waiting.shift();
    if (!pressed) return;
    if (pressed.isForAnyCase || pressed.id === page.snapshot?.item?.id) pressed.run();
  }
}
