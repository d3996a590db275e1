import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifWritable, scratchDir, scratchPath } from '../suite/files.ts';

// One command at a time asks for a suite, so that two neither pay for the same answers nor double the rate. Nothing
// else depends on it, so this is a marker file and not the suite's lock, whose library installs signal handlers.

const FILE = 'asking';
const BEAT_MS = 500;
/** A command that is suspended, or whose process id was taken over, stops counting after this. */
const LAPSE_MS = 3000;
const POLL_MS = 50;

function isClaimed(suiteDir: string): boolean {
  const file = scratchPath(suiteDir, FILE);
  try {
    const pid = Number(readFileSync(file, 'utf8'));
    if (pid > 0) process.kill(pid, 0);
    return Math.abs(Date.now() - statSync(file).mtimeMs) < LAPSE_MS;
  } catch {
    return false;
  }
}

/** Gives the function that ends the claim, or undefined if another command has it. */
export function claimAsking(suiteDir: string): (() => void) | undefined {
  const file = scratchPath(suiteDir, FILE);
  const mark = (flag: string): void => writeFileSync(join(scratchDir(suiteDir), FILE), `${process.pid}`, { flag });
  try {
    mark('wx');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST' && isClaimed(suiteDir)) return undefined;
    ifWritable(() => mark('w'));
  }
  const beat = setInterval(() => ifWritable(() => utimesSync(file, new Date(), new Date())), BEAT_MS).unref();
  return () => {
    clearInterval(beat);
    ifWritable(() => rmSync(file, { force: true }));
  };
}

export async function untilUnclaimed(suiteDir: string, signal: AbortSignal | undefined): Promise<void> {
  while (isClaimed(suiteDir)) {
    await sleep(POLL_MS);
    signal?.throwIfAborted();
  }
}
