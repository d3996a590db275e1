import { type FileHandle, mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { RecorderWords } from './sent-request.ts';

/** Past this, a stalled disk costs lines of the log, not the service's memory. */
const MOST_WAITING = 64 * 1024 * 1024;

async function endsInMidLine(handle: FileHandle): Promise<boolean> {
  const { size } = await handle.stat();
  return size > 0 && (await handle.read(Buffer.alloc(1), 0, 1, size - 1)).buffer[0] !== 10;
}

/** Opens the file each time, so that it can be rotated, and writes once, so that processes can share it. */
async function append(file: string, lines: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  const handle = await open(file, 'a+', 0o600);
  try {
    const bytes = Buffer.from((await endsInMidLine(handle)) ? `\n${lines}` : lines);
    for (let done = 0; done < bytes.length; ) done += (await handle.write(bytes, done)).bytesWritten;
  } finally {
    await handle.close();
  }
}

/** Gives a function that appends a line in the background. Its promise settles when the write is over, and never rejects. */
export function createLogWriter(
  file: string,
  report: (error: unknown) => void,
  words: RecorderWords,
): (line: string) => Promise<void> {
  let waiting = '';
  let written = Promise.resolve();
  return async (line) => {
    if (waiting.length > MOST_WAITING) return report(new Error(words('recorder.diskTooSlow')));
    if (waiting === '') {
      written = written.then(() => {
        const lines = waiting;
        waiting = '';
        return append(file, lines).catch(report);
      });
    }
    waiting += `${line}\n`;
    return written;
  };
}
