import type { Progress } from '../answers/asker.ts';
import { fit } from '../render/layout.ts';
import { plain } from '../text/strings.ts';
import { count } from '../text/words.ts';

const BAR = 24;
const REDRAW_MS = 80;
const LINE_MS = 5000;
/** A log gets this many kinds of trouble the moment they come up. */
const MOST_TROUBLES = 5;

function timeLeft({ done, total }: Progress, elapsedMs: number): string {
  if (done === 0 || done === total || elapsedMs < 500) return '';
  const seconds = Math.ceil(((total - done) * elapsedMs) / done / 1000);
  return `, about ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

function bar({ done, total }: Progress): string {
  const filled = Math.round((done / total) * BAR);
  return '█'.repeat(filled) + '░'.repeat(BAR - filled);
}

/** Runs `work` with its progress on stderr: a bar on a terminal, and a plain line now and then elsewhere. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const troubles = new Set<string>();
  let startedAt = 0;
  let shownAt = 0;
  let isDrawn = false;

  function show(progress: Progress): void {
    const { stderr } = process;
    const isTerminal = stderr.isTTY && process.env.TERM !== 'dumb';
    const { step, done, total, trouble } = progress;
    const now = performance.now();
    const isStart = done === 0 && trouble === undefined;
    if (isStart) startedAt = now;
    const isNews = trouble !== undefined && troubles.size < MOST_TROUBLES && !troubles.has(trouble);
    if (isNews) troubles.add(trouble);
    if (!isStart && !isNews && now - shownAt < (isTerminal ? REDRAW_MS : LINE_MS)) return;
    shownAt = now;
    const status = `${done}/${total}${trouble ? `; trying again: ${trouble}` : timeLeft(progress, now - startedAt)}`;
    if (isTerminal) {
      const line = total === 0 ? step : trouble ? `${step} ${status}` : `${step} ${bar(progress)} ${status}`;
      stderr.write(`\r${fit(line, (stderr.columns || 80) - 1)}\x1b[K`);
      isDrawn = true;
    } else stderr.write(`${plain(total === 0 ? step : `${step}: ${isStart ? count(total, 'request') : status}`)}\n`);
  }

  try {
    return await work(show);
  } finally {
    if (isDrawn) process.stderr.write('\r\x1b[K');
  }
}
