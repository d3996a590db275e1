import type { Progress } from '../loop/ask/asker.ts';
import { count, plain } from '../text/words.ts';

const BAR = 24;
const REDRAW_MS = 80;
const LINE_MS = 5000;

function timeLeft({ done, total }: Progress, elapsedMs: number): string {
  if (done === 0 || elapsedMs < 500) return '';
  const seconds = Math.ceil(((total - done) * elapsedMs) / done / 1000);
  return `, about ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

/** Runs `work` with its progress on stderr: a bar on a terminal, and a plain line now and then elsewhere. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  let startedAt = 0;
  let shownAt = 0;
  let lastTrouble: string | undefined;
  let isDrawn = false;

  function show(progress: Progress): void {
    const { stderr } = process;
    const { step, done, total, trouble } = progress;
    const now = performance.now();
    const isStart = done === 0 && trouble === undefined;
    if (isStart) startedAt = now;
    const isNews = trouble !== undefined && trouble !== lastTrouble;
    lastTrouble = trouble ?? lastTrouble;
    if (!isStart && now - shownAt < (stderr.isTTY || isNews ? REDRAW_MS : LINE_MS)) return;
    shownAt = now;
    const status = `${done}/${total}${timeLeft(progress, now - startedAt)}${trouble ? `; trying again: ${trouble}` : ''}`;
    if (!stderr.isTTY) {
      stderr.write(`${plain(`${step}: ${isStart ? count(total, 'request') : status}`)}\n`);
      return;
    }
    const filled = Math.round((done / total) * BAR);
    const line = plain(`${step} ${'█'.repeat(filled)}${'░'.repeat(BAR - filled)} ${status}`);
    stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
    isDrawn = true;
  }

  try {
    return await work(show);
  } finally {
    if (isDrawn) process.stderr.write('\r\x1b[K');
  }
}
