import type { Field } from '../../cases/state-form.ts';
import { indented } from '../../text/json-text.ts';
import type { ActionResult, CaseView, Queue } from '../protocol.ts';
import {
  activeRow,
  forgetWaiting,
  NO_MESSAGES,
  NO_SEARCH,
  type PageState,
  page,
  queue,
  send,
  shownCase,
  type Tab,
  update,
  words,
} from './store.ts';

/** Where the person was before an action. A skip has no token: it changed nothing on disk. */
interface UndoStep extends Pick<PageState, 'tab' | 'active' | 'typed'> {
  id: string | undefined;
  token: string | undefined;
}

const steps: UndoStep[] = [];

/** The case to which the Write tab has sent the person, so that finishing it leads back there. */
let writtenId: string | undefined;

function remember({ token }: ActionResult): void {
  steps.push({ tab: page.tab, active: page.active, typed: page.typed, id: page.snapshot?.item?.id, token });
}

function seen({ id, version }: CaseView): { queue: Queue; id: string; version: string } {
  return { queue: queue(), id, version };
}

export function open(tab: Tab): void {
  writtenId = undefined;
  if (tab === 'write') update({ tab, ...NO_MESSAGES });
  else send({ kind: 'show', queue: tab, id: tab === queue() ? page.snapshot?.item?.id : undefined }, () => ({ tab }));
}

/** Catches up with other tabs and editors, and keeps the person's place if the case is as it was. */
export function refresh(): void {
  const earlier = page.snapshot?.item;
  send({ kind: 'show', queue: queue(), id: earlier?.id }, ({ snapshot }) => {
    const { active, query, cursor } = page;
    if (snapshot.item?.version === earlier?.version) return { active, query, cursor };
    forgetWaiting();
    return {};
  });
}

export function choose(option: string | null): void {
  const [item, row] = [shownCase(), activeRow()];
  if (!item || !row) return;
  send({ kind: 'label', ...seen(item), question: row.question.id, option }, (reply) => {
    remember(reply);
    const { recap } = reply;
    return recap ? { recap, tab: recap.id === writtenId ? 'write' : page.tab } : {};
  });
}

export function keep(): void {
  if (page.tab === 'review') choose(activeRow()?.label ?? null);
}

const hasQuestion = (item: CaseView | undefined, id: string | undefined): boolean =>
  item?.rows.some(({ question }) => question.id === id) === true;

export function activate(id: string | undefined): void {
  if (hasQuestion(shownCase(), id)) update({ active: id, ...NO_SEARCH });
}

export function moveToQuestion(step: 1 | -1): void {
  const ids = shownCase()?.rows.map(({ question }) => question.id);
  activate(ids?.find((_, at) => ids[at - step] === page.active));
}

export function skip(step: 1 | -1 = 1): void {
  const id = shownCase()?.id;
  if (id === undefined) return;
  send({ kind: 'show', queue: queue(), id, step }, (reply) => {
    if (reply.snapshot.item?.id === id) return { notice: () => words('notice.onlyCase') };
    remember(reply);
    return {};
  });
}

export function discard(): void {
  const item = shownCase();
  if (!item || page.tab !== 'inbox') return;
  send({ kind: 'discard', ...seen(item), queue: 'inbox' }, (reply) => {
    remember(reply);
    return { recap: undefined, notice: () => words('notice.discarded', { id: item.id }) };
  });
}

export function startNote(): void {
  const item = shownCase();
  if (item) update({ note: item.note ?? '' });
}

export function saveNote(): void {
  const { note, active } = page;
  const item = page.snapshot?.item;
  if (!item || note === undefined) return;
  if (note.trim() === (item.note ?? '')) update({ note: undefined });
  else {
    send({ kind: 'note', ...seen(item), note }, (reply) => {
      remember(reply);
      return { note: undefined, active };
    });
  }
}

export function typedIn({ name, skeleton }: Field): string {
  return page.typed.get(name) ?? indented(skeleton ?? '');
}

export function write(): void {
  const form = page.snapshot?.form.map((field) => ({ ...field, typed: typedIn(field) }));
  if (!form) return;
  send({ kind: 'write', queue: 'inbox', form }, (reply) => {
    remember(reply);
    writtenId = reply.snapshot.item?.id;
    const notice = (): string => words('notice.written', { masked: reply.masked ?? 0 });
    return { tab: 'inbox', typed: new Map(), recap: undefined, notice };
  });
}

export function undo(): void {
  const step = steps.pop();
  if (!step) {
    update({ error: undefined, notice: () => words('notice.nothingToUndo') });
    return;
  }
  const { tab, id, token, active, typed } = step;
  const from = tab === 'review' ? tab : 'inbox';
  send(
    token ? { kind: 'undo', queue: from, token } : { kind: 'show', queue: from, id },
    ({ snapshot: { item } }) => ({
      tab,
      recap: undefined,
      notice: () => words('notice.undone'),
      ...(item?.id === id && hasQuestion(item, active) && { active }),
      ...(tab === 'write' && { typed }),
    }),
    ({ refusal }) => {
      if (refusal === 'problem' || refusal === 'unreachable') steps.push(step);
    },
  );
}
