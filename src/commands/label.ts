import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CaseFile, StaleError, type StoredCase } from '../cases/case-file.ts';
import { forgetDiscarded, rememberDiscarded } from '../cases/discarded.ts';
import { finishedLine, type SortedInbox, sortInbox } from '../cases/inbox.ts';
import { confidentOpinions, type Opinions } from '../cases/suspects.ts';
import { BASELINES_DIR, latestBaselines } from '../suite/baselines.ts';
import { CASES_FILE, INBOX_FILE, scratchDir } from '../suite/files.ts';
import { mergeByUnion, withSuiteLock } from '../suite/rewrite.ts';
import { type Definition, loadDefinition } from '../suite/suite.ts';
import type { JsonText } from '../text/json-text.ts';

/** A suite, open for labelling. It holds nothing that is not on disk. */
export interface Desk {
  definition: Definition;
  inbox: CaseFile;
  set: CaseFile;
  opinions: Opinions;
  stamp: string;
}

/** What the two files hold at one moment. */
export interface Contents extends SortedInbox {
  inbox: ReadonlyMap<string, StoredCase>;
  set: ReadonlyMap<string, StoredCase>;
}

/** Where one case is, if anywhere. */
interface Place {
  inbox: StoredCase | undefined;
  set: StoredCase | undefined;
}

/** Enough to take a change back. */
export interface Change {
  id: string;
  before: Place;
  after: Place;
}

/** A new line for one case. */
export interface Edit {
  file: 'inbox' | 'set';
  id: string;
  /** Undefined discards the case. */
  to: JsonText | undefined;
}

/** Copies in `.jevreg/` of the lines that left the inbox, for when one is wanted back after the command has stopped. */
export const COPIES = { finished: 'finished.jsonl', discarded: 'discarded.jsonl' } as const;

function keepCopies(dir: string, kind: keyof typeof COPIES, lines: readonly JsonText[]): void {
  appendFileSync(join(scratchDir(dir), COPIES[kind]), lines.map((line) => `${line}\n`).join(''));
}

function stampOf({ dir, questionsFile, settingsFile }: Definition): string {
  const files = [questionsFile, settingsFile ?? questionsFile, join(dir, BASELINES_DIR)];
  return files.map((file) => statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
}

export async function openDesk(dir: string): Promise<Desk> {
  const definition = await loadDefinition(dir);
  return {
    definition,
    stamp: stampOf(definition),
    inbox: new CaseFile(join(definition.dir, INBOX_FILE), definition),
    set: new CaseFile(join(definition.dir, CASES_FILE), definition),
    opinions: confidentOpinions(latestBaselines(definition.dir), definition.questions),
  };
}

/** Labelling is when people find that an option is missing, so the questions may be edited at any time. */
export async function upToDate(desk: Desk): Promise<Desk> {
  return stampOf(desk.definition) === desk.stamp ? desk : openDesk(desk.definition.dir);
}

function contentsOf(desk: Desk, set = desk.set.read()): Contents {
  const inbox = desk.inbox.read();
  return { inbox, set, ...sortInbox(desk.inbox.file, inbox.values(), set, desk.definition.questions) };
}

const isSettled = ({ finished, moved }: Contents): boolean => finished.length + moved.length === 0;

const placeIn = ({ inbox, set }: Contents, id: string): Place => ({ inbox: inbox.get(id), set: set.get(id) });

/** A case enters the set before it leaves the inbox, so a kill leaves it in both, and the next call finishes the move. */
function moveFinished(desk: Desk, contents: Contents): Contents {
  if (isSettled(contents)) return contents;
  const { dir } = desk.definition;
  const { finished, moved } = contents;
  mergeByUnion(dir);
  const added = finished.map((item) => ({ id: item.id, from: undefined, to: finishedLine(item) }));
  desk.set.swap(added);
  keepCopies(
    dir,
    'finished',
    added.map(({ to }) => to),
  );
  desk.inbox.swap([...finished, ...moved].map(({ id, text }) => ({ id, from: text, to: undefined })));
  return contentsOf(desk);
}

/** Reads both files, after moving any finished case that is still in the inbox. */
export async function readDesk(desk: Desk): Promise<Contents> {
  const contents = contentsOf(desk);
  if (isSettled(contents)) return contents;
  return withSuiteLock(desk.definition.dir, () => moveFinished(desk, contentsOf(desk)));
}

/** Saves the edit that `plan` makes of the files as they are under the lock. */
export function saveEdit(
  desk: Desk,
  plan: (contents: Contents) => Edit,
): Promise<{ change: Change; earlier: Contents; contents: Contents }> {
  const { dir } = desk.definition;
  return withSuiteLock(dir, () => {
    const earlier = contentsOf(desk);
    const { file, id, to } = plan(earlier);
    const before = placeIn(earlier, id);
    const from = before[file]?.text;
    if (to === undefined) {
      keepCopies(dir, 'discarded', [from!]);
      rememberDiscarded(dir, before[file]!);
    }
    if (file === 'set') mergeByUnion(dir);
    desk[file].swap([{ id, from, to }]);
    const contents = moveFinished(desk, contentsOf(desk, file === 'inbox' ? earlier.set : undefined));
    return { change: { id, before, after: placeIn(contents, id) }, earlier, contents };
  });
}

/** Puts a case back as it was, unless it has changed since. */
export function undoChange(desk: Desk, { id, before, after }: Change): Promise<Contents> {
  return withSuiteLock(desk.definition.dir, () => {
    const now = placeIn(contentsOf(desk), id);
    if (now.inbox?.text !== after.inbox?.text || now.set?.text !== after.set?.text) throw new StaleError();
    // The inbox first, so that the case is in at least one file at every moment.
    for (const file of ['inbox', 'set'] as const) {
      const [from, to] = [after[file]?.text, before[file]?.text];
      if (from !== to) desk[file].swap([{ id, from, to, line: before[file]?.line }]);
    }
    if (before.inbox && !after.inbox && !after.set) forgetDiscarded(desk.definition.dir, before.inbox);
    return contentsOf(desk);
  });
}
