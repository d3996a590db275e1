import type {
  Action,
  ActionRefusal,
  ActionResult,
  CaseView,
  QuestionRow,
  Queue,
  Recap,
  RefusalCode,
  Snapshot,
} from '../protocol.ts';

export type Tab = Queue | 'write';

export interface PageState {
  snapshot: Snapshot | undefined;
  tab: Tab;
  /** The id of the question that keys go to. */
  active: string | undefined;
  query: string;
  /** The marked search result; none until the person types or moves, so that a stray Enter chooses nothing. */
  cursor: number;
  /** The note while it is being written. */
  note: string | undefined;
  /** The boxes of the Write tab, by name. */
  typed: ReadonlyMap<string | null, string>;
  recap: Recap | undefined;
  /** Worded at every draw, so that it follows the language switch. */
  notice: (() => string) | undefined;
  error: ActionRefusal | undefined;
  isBusy: boolean;
  showsHelp: boolean;
}

export const NO_SEARCH = { query: '', cursor: -1 };
export const NO_MESSAGES = { notice: undefined, error: undefined };

export const page: PageState = {
  snapshot: undefined,
  tab: 'inbox',
  active: undefined,
  ...NO_SEARCH,
  note: undefined,
  typed: new Map(),
  recap: undefined,
  ...NO_MESSAGES,
  isBusy: false,
  showsHelp: false,
};

let draw = (): void => {};

export function drawWith(render: () => void): void {
  draw = render;
}

/** Draws at once, so that the focus has moved before the next key arrives. */
export function update(changes: Partial<PageState>): void {
  Object.assign(page, changes);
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
  const start = Math.max(
    0,
    rows.findIndex(({ question }) => question.id === from),
  );
  return ([...rows.slice(start), ...rows].find(({ isOpen }) => isOpen) ?? rows[0])?.question.id;
}

function showing(snapshot: Snapshot): Partial<PageState> {
  const isSameCase = snapshot.item?.id === page.snapshot?.item?.id;
  const active = firstOpen(snapshot, isSameCase && page.tab !== 'review' ? page.active : undefined);
  return { snapshot, active, ...NO_SEARCH, note: isSameCase ? page.note : undefined };
}

/** The page moves on only when the server says that the action is on disk. */
export async function send(
  action: Action,
  onSaved: (reply: ActionResult) => Partial<PageState> = () => ({}),
  onRefused: (refusal: RefusalCode) => void = () => {},
): Promise<void> {
  update({ isBusy: true });
  const reply = await post(action);
  if ('refusal' in reply) {
    const { refusal } = reply;
    const fresh = refusal === 'stale' && (await post({ kind: 'show', queue: queue(), id: page.snapshot?.item?.id }));
    onRefused(refusal);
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
