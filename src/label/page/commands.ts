import type { Field } from '../../cases/state-form.ts';
import type { Option } from '../../model/question.ts';
import { indented } from '../../text/json-text.ts';
import type { Queue, Reply } from '../protocol.ts';
import { activeRow, forgetWaiting, NO_SEARCH, type Page, page, queue, send, type Tab, update } from './store.ts';
import { say } from './strings.ts';

/** Where the person was before an action. A skip has no token: it changed nothing on disk. */
interface Step extends Pick<Page, 'tab' | 'active' | 'typed'> {
  id: string | undefined;
  token: string | undefined;
}

const steps: Step[] = [];

/** The case to which the Write tab has sent the person, so that finishing it leads back there. */
let writtenId: string | undefined;

function remember({ token }: Reply): void {
  steps.push({ tab: page.tab, active: page.active, typed: page.typed, id: page.snapshot?.item?.id, token });
}

function seen(): { queue: Queue; id: string; version: string } {
  const { id, version } = page.snapshot!.item!;
  return { queue: queue(), id, version };
}

export function open(tab: Tab): void {
  writtenId = undefined;
  if (tab === 'write') update({ tab, notice: undefined });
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

export function choose(option: Option | null): void {
  const row = activeRow()?.row;
  if (!row) return;
  send({ kind: 'label', ...seen(), question: row.question, option }, (reply) => {
    remember(reply);
    const { recap } = reply;
    if (!recap) return {};
    return { recap, tab: recap.id === writtenId ? 'write' : page.tab };
  });
}

export function keep(): void {
  if (page.tab === 'review') choose(activeRow()?.row.label ?? null);
}

export function activate(at: number): void {
  if (page.snapshot?.item?.rows[at]) update({ active: at, ...NO_SEARCH });
}

export function skip(step: 1 | -1 = 1): void {
  if (!activeRow()) return;
  const { id } = seen();
  send({ kind: 'show', queue: queue(), id, step }, (reply) => {
    if (reply.snapshot.item?.id === id) return { notice: { text: say.onlyCase } };
    remember(reply);
    return {};
  });
}

export function discard(): void {
  if (!activeRow() || page.tab !== 'inbox') return;
  const { id, version } = seen();
  send({ kind: 'discard', queue: 'inbox', id, version }, (reply) => {
    remember(reply);
    return { recap: undefined, notice: { text: say.discarded(id) } };
  });
}

export function startNote(): void {
  if (activeRow()) update({ note: page.snapshot!.item!.note ?? '' });
}

export function saveNote(): void {
  const { note, active } = page;
  if (note === undefined) return;
  if (note.trim() === (page.snapshot!.item!.note ?? '')) update({ note: undefined });
  else {
    send({ kind: 'note', ...seen(), note }, (reply) => {
      remember(reply);
      return { note: undefined, active };
    });
  }
}

export function typedIn({ name, skeleton }: Field): string {
  return page.typed.get(name) ?? indented(skeleton ?? '');
}

export function write(): void {
  const { form } = page.snapshot!;
  send({ kind: 'write', queue: 'inbox', form, typed: form.map(typedIn) }, (reply) => {
    remember(reply);
    writtenId = reply.snapshot.item?.id;
    return { tab: 'inbox', typed: new Map(), recap: undefined, notice: { text: say.written(reply.masked ?? 0) } };
  });
}

export function undo(): void {
  const step = steps.pop();
  if (!step) {
    update({ notice: { text: say.nothingToUndo } });
    return;
  }
  const { tab, id, token, active, typed } = step;
  const from = tab === 'review' ? tab : 'inbox';
  send(
    token ? { kind: 'undo', queue: from, token } : { kind: 'show', queue: from, id },
    ({ snapshot: { item } }) => ({
      tab,
      recap: undefined,
      notice: { text: say.undone },
      ...(item?.id === id && item?.rows[active] && { active }),
      ...(tab === 'write' && { typed }),
    }),
    (refusal) => {
      if (refusal === 'problem' || refusal === 'unreachable') steps.push(step);
    },
  );
}
