import { randomUUID } from 'node:crypto';
import { type Change, type Desk, readDesk, saveEdit, undoChange, upToDate } from '../commands/label.ts';
import { type CaseAction, editOf, RefusedError, writtenCase } from './edits.ts';
import type { Action, Queue, Reply } from './protocol.ts';
import { finishedRecap, type Progress, queueOf, reviewedRecap, snapshotOf } from './views.ts';

interface Undoable {
  change: Change;
  /** The queue that the change took its case out of, if it did. */
  left: Queue | undefined;
}

/** One run of `label`: carries out what the page asks, and remembers how to undo it. */
export class Session {
  readonly progress: Progress = { done: { inbox: 0, review: 0 }, finished: new Set() };
  private readonly undoable = new Map<string, Undoable>();

  constructor(private desk: Desk) {}

  async act(action: Action): Promise<Reply> {
    const desk = await upToDate(this.desk);
    this.desk = desk;
    if (action.kind === 'show') return { snapshot: snapshotOf(desk, await readDesk(desk), this.progress, action) };
    if (action.kind === 'undo') return this.undo(desk, action);
    return action.kind === 'write' ? this.write(desk, action) : this.edit(desk, action);
  }

  private remember(undoable: Undoable): string {
    const token = randomUUID();
    this.undoable.set(token, undoable);
    if (undoable.left) this.progress.done[undoable.left]++;
    return token;
  }

  private async edit(desk: Desk, action: CaseAction): Promise<Reply> {
    const { queue, id } = action;
    const { change, earlier, contents } = await saveEdit(desk, (found) => editOf(desk, found, action));
    const hasLeft = !queueOf(desk, contents, queue).some((item) => item.id === id);
    const order = queueOf(desk, earlier, queue);
    const next = hasLeft ? order[order.findIndex((item) => item.id === id) + 1]?.id : id;
    const { before, after } = change;
    const token = this.remember({ change, left: hasLeft ? queue : undefined });
    const reply: Reply = { token, snapshot: snapshotOf(desk, contents, this.progress, { queue, id: next }) };
    if (before.inbox && !before.set && after.set) {
      this.progress.finished.add(id);
      reply.recap = finishedRecap(desk, before.inbox, after.set);
    }
    if (before.set && action.kind === 'label') {
      reply.recap = reviewedRecap(desk, before.set, action.question, action.option);
    }
    return reply;
  }

  /** A written case joins the inbox, and is labelled like any other. */
  private async write(desk: Desk, action: Extract<Action, { kind: 'write' }>): Promise<Reply> {
    const { plan, masked } = writtenCase(desk, action);
    const { change, contents } = await saveEdit(desk, plan);
    const token = this.remember({ change, left: undefined });
    return { token, masked, snapshot: snapshotOf(desk, contents, this.progress, { queue: 'inbox', id: change.id }) };
  }

  private async undo(desk: Desk, { queue, token }: Extract<Action, { kind: 'undo' }>): Promise<Reply> {
    const found = this.undoable.get(token);
    if (!found) throw new RefusedError('cannotUndo');
    const contents = await undoChange(desk, found.change);
    this.undoable.delete(token);
    if (found.left === 'inbox') this.progress.finished.delete(found.change.id);
    if (found.left) this.progress.done[found.left]--;
    return { snapshot: snapshotOf(desk, contents, this.progress, { queue, id: found.change.id }) };
  }
}
