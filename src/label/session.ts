import { randomUUID } from 'node:crypto';
import { type LabellingSuite, readStored, type SavedEdit, saveEdit, undoEdit, upToDate } from '../commands/label.ts';
import { type CaseAction, editOf, RefusedError, writtenCase } from './edits.ts';
import type { Action, ActionOf, ActionResult, Queue } from './protocol.ts';
import { finishedRecap, type LabelProgress, queueOf, reviewedRecap, snapshotOf } from './views.ts';

interface Undoable {
  saved: SavedEdit;
  /** The queue that the edit took its case out of, if it did. */
  left: Queue | undefined;
}

/** One run of `label`: carries out what the page asks, and remembers how to undo it. */
export class LabelSession {
  readonly progress: LabelProgress = { done: { inbox: 0, review: 0 }, finished: new Set() };
  private readonly undoable = new Map<string, Undoable>();

  constructor(private suite: LabellingSuite) {}

  async act(action: Action): Promise<ActionResult> {
    const suite = await upToDate(this.suite);
    this.suite = suite;
    if (action.kind === 'show') return { snapshot: snapshotOf(suite, await readStored(suite), this.progress, action) };
    if (action.kind === 'undo') return this.undo(suite, action);
    return action.kind === 'write' ? this.write(suite, action) : this.edit(suite, action);
  }

  private remember(undoable: Undoable): string {
    const token = randomUUID();
    this.undoable.set(token, undoable);
    if (undoable.left) this.progress.done[undoable.left]++;
    return token;
  }

  private async edit(suite: LabellingSuite, action: CaseAction): Promise<ActionResult> {
    const { queue, id } = action;
    const { saved, earlier, cases } = await saveEdit(suite, (found) => editOf(suite, found, action));
    const hasLeft = !queueOf(suite, cases, queue).some((item) => item.id === id);
    const order = queueOf(suite, earlier, queue);
    const next = hasLeft ? order[order.findIndex((item) => item.id === id) + 1]?.id : id;
    const { before, after } = saved;
    const token = this.remember({ saved, left: hasLeft ? queue : undefined });
    const result: ActionResult = { token, snapshot: snapshotOf(suite, cases, this.progress, { queue, id: next }) };
    if (before.inbox && !before.set && after.set) {
      this.progress.finished.add(id);
      result.recap = finishedRecap(suite, before.inbox, after.set);
    }
    if (before.set && action.kind === 'label') result.recap = reviewedRecap(suite, before.set, action);
    return result;
  }

  /** A written case joins the inbox, and is labelled like any other. */
  private async write(suite: LabellingSuite, action: ActionOf<'write'>): Promise<ActionResult> {
    const { edit, saved, cases } = await saveEdit(suite, (found) => writtenCase(suite, found, action));
    const token = this.remember({ saved, left: undefined });
    const snapshot = snapshotOf(suite, cases, this.progress, { queue: 'inbox', id: saved.id });
    return { token, masked: edit.masked, snapshot };
  }

  private async undo(suite: LabellingSuite, { queue, token }: ActionOf<'undo'>): Promise<ActionResult> {
    const found = this.undoable.get(token);
    if (!found) throw new RefusedError('cannotUndo');
    const cases = await undoEdit(suite, found.saved);
    this.undoable.delete(token);
    if (found.left === 'inbox') this.progress.finished.delete(found.saved.id);
    if (found.left) this.progress.done[found.left]--;
    return { snapshot: snapshotOf(suite, cases, this.progress, { queue, id: found.saved.id }) };
  }
}
