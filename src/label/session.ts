import { randomUUID } from 'node:crypto';
import {
  type LabellingSuite,
  readStored,
  type SavedEdit,
  type StoredCases,
  saveEdit,
  undoEdit,
  upToDate,
} from '../commands/label.ts';
import { caseView, correctedRecap, finishedRecap } from './case-view.ts';
import { type CaseAction, editOf, RefusedError, writtenCase } from './edits.ts';
import type { Action, ActionOf, ActionResult, PagePlace, Queue } from './protocol.ts';
import { queueOf, startingAt } from './queues.ts';
import { releaseCase } from './reservations.ts';
import { type LabelProgress, snapshotOf } from './snapshot.ts';

interface Undoable {
  saved: SavedEdit;
  /** The queue that the edit took its case out of, if it did. */
  left: Queue | undefined;
}

/** One run of `label`: carries out what the pages ask, and remembers how to undo it. */
export class LabelSession {
  readonly progress: LabelProgress = { done: { inbox: 0, review: 0 }, finished: new Set() };
  private readonly undoable = new Map<string, Undoable>();

  constructor(private suite: LabellingSuite) {}

  async act(action: Action): Promise<ActionResult> {
    const suite = await upToDate(this.suite);
    this.suite = suite;
    if (action.kind === 'show') return this.show(suite, await readStored(suite), action);
    if (action.kind === 'undo') return this.undo(suite, action);
    return action.kind === 'write' ? this.write(suite, action) : this.edit(suite, action);
  }

  /** A page was closed, so its case can go to another. */
  release(browser: string): void {
    releaseCase(this.suite.definition.dir, browser);
  }

  private show(suite: LabellingSuite, cases: StoredCases, place: PagePlace, named = place.id): ActionResult {
    const snapshot = snapshotOf(suite, cases, this.progress, place);
    if (named === undefined || snapshot.item?.id === named) return { snapshot };
    const left = cases.set.get(named) ?? cases.inbox.get(named);
    return { snapshot, left: left && caseView(suite, cases, left, 'all') };
  }

  private remember(undoable: Undoable): string {
    const token = randomUUID();
    this.undoable.set(token, undoable);
    if (undoable.left) this.progress.done[undoable.left]++;
    return token;
  }

  private async edit(suite: LabellingSuite, action: CaseAction): Promise<ActionResult> {
    const { tab, id } = action;
    const { saved, earlier, cases } = await saveEdit(suite, (found) => editOf(suite, found, action));
    const { before, after } = saved;
    const queue = tab === 'review' ? tab : 'inbox';
    const [first, next] = startingAt(queueOf(suite, earlier, queue), id);
    const hasLeft = first?.id === id && !queueOf(suite, cases, queue).some((item) => item.id === id);
    const token = this.remember({ saved, left: hasLeft ? queue : undefined });
    const place = hasLeft && tab === queue ? { ...action, id: next?.id } : action;
    const result: ActionResult = { token, ...this.show(suite, cases, place, id) };
    if (before.inbox && !before.set && after.set) {
      this.progress.finished.add(id);
      result.recap = finishedRecap(suite, before.inbox, after.set);
    }
    if (before.set && after.set && action.kind === 'label')
      result.recap = correctedRecap(suite, before.set, after.set, action.question);
    return result;
  }

  /** A written case joins the inbox, and is labelled like any other. */
  private async write(suite: LabellingSuite, action: ActionOf<'write'>): Promise<ActionResult> {
    const { edit, saved, cases } = await saveEdit(suite, (found) => writtenCase(suite, found, action));
    const token = this.remember({ saved, left: undefined });
    return { token, masked: edit.masked, ...this.show(suite, cases, { ...action, tab: 'inbox', id: saved.id }) };
  }

  private async undo(suite: LabellingSuite, action: ActionOf<'undo'>): Promise<ActionResult> {
    const found = this.undoable.get(action.token);
    if (!found) throw new RefusedError('cannotUndo');
    const cases = await undoEdit(suite, found.saved);
    this.undoable.delete(action.token);
    if (!found.saved.before.set) this.progress.finished.delete(found.saved.id);
    if (found.left) this.progress.done[found.left]--;
    return this.show(suite, cases, { ...action, id: found.saved.id });
  }
}
