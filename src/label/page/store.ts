import type { Action, Failure, Queue, Recap, Reply, Row, ShownQuestion, Snapshot } from '../protocol.ts';
import { say } from './strings.ts';

export type Tab = Queue | 'write';

export interface Page {
  snapshot: Snapshot | undefined;
  tab: Tab;
  /** The row that keys go to. */
  active: number;
  query: string;
  /** The marked search result; none until the person types or moves, so that a stray Enter chooses nothing. */
  cursor: number;
  /** The note while it is being written. */
  note: string | undefined;
  /** The boxes of the Write tab, by name. */
  typed: ReadonlyMap<string | null, string>;
  recap: Recap | undefined;
  notice: { text: string; detail?: string; isError?: boolean } | undefined;
  isBusy: boolean;
  showsHelp: boolean;
}

export const NO_SEARCH = { query: '', cursor: -1 };

export const page: Page = {
  snapshot: undefined,
  tab: 'inbox',
  active: 0,
  ...NO_SEARCH,
  note: undefined,
  typed: new Map(),
  recap: undefined,
  notice: undefined,
  isBusy: false,
  showsHelp: false,
};

let draw = (): void => {};

export function drawWith(render: () => void): void {
  draw = render;
}

/** Draws at once, so that the focus has moved before the next key arrives. */
export function update(changes: Partial<Page>): void {
  Object.assign(page, changes);
  draw();
}

export const queue = (): Queue => (page.tab === 'review' ? 'review' : 'inbox');

export function activeRow(): { row: Row; question: ShownQuestion } | undefined {
  const row = page.tab === 'write' ? undefined : page.snapshot?.item?.rows[page.active];
  return row && { row, question: page.snapshot!.questions[row.question]! };
}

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

async function post(action: Action): Promise<Reply | Failure | { refusal: 'unreachable'; detail?: undefined }> {
  try {
    const headers = { 'content-type': 'application/json' };
    return await (await fetch('act', { method: 'POST', headers, body: JSON.stringify(action) })).json();
  } catch {
    return { refusal: 'unreachable' };
  }
}

function firstOpen({ item }: Snapshot, from = 0): number {
  const open = item?.rows.flatMap(({ isOpen }, at) => (isOpen ? [at] : [])) ?? [];
  return open.find((at) => at >= from) ?? open[0] ?? 0;
}

function showing(snapshot: Snapshot): Partial<Page> {
  const isSameCase = snapshot.item?.id === page.snapshot?.item?.id;
  const active = firstOpen(snapshot, isSameCase && page.tab !== 'review' ? page.active : 0);
  return { snapshot, active, ...NO_SEARCH, note: isSameCase ? page.note : undefined };
}

/** The page moves on only when the server says that the action is on disk. */
export async function send(
  action: Action,
  onSaved: (reply: Reply) => Partial<Page> = () => ({}),
  onRefused: (refusal: string) => void = () => {},
): Promise<void> {
  update({ isBusy: true });
  const reply = await post(action);
  if ('refusal' in reply) {
    const { refusal, detail } = reply;
    const fresh = refusal === 'stale' && (await post({ kind: 'show', queue: queue(), id: page.snapshot?.item?.id }));
    onRefused(refusal);
    forgetWaiting();
    const notice = { text: say.refusals[refusal], detail, isError: true };
    update({ ...(fresh && 'snapshot' in fresh && showing(fresh.snapshot)), notice, isBusy: false });
    return;
  }
  update({ ...showing(reply.snapshot), notice: undefined, ...onSaved(reply), isBusy: false });
  while (!page.isBusy && waiting.length > 0) {
    const { run, id, isForAnyCase } = waiting.shift()!;
    if (isForAnyCase || id === page.snapshot?.item?.id) run();
  }
}
